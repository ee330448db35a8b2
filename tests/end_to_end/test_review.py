import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from roost.model import limits
from tests.support.agents.steps import Run, Say
from tests.support.landing import Gate, hook
from tests.support.tasks import commit, write
from tests.support.waiting import until


def works(cli, agent, command, *options):
    agent.model.script([Run(command)], [Say("Done.")])
    return cli.json("ask", "Change things", "--approve", "all", *options)


def test_a_turn_is_undone_and_redone_around_the_users_edits(repository, real_agent, cli):
    cli("trust", ".")
    chat = works(cli, real_agent, "printf 'ONE\\ntwo\\nthree\\n' > README.md; touch made")["chat"]
    assert [(file["path"], file["kind"]) for file in cli.json("changes", chat)] == [
        ("README.md", "update"),
        ("made", "add"),
    ]
    write(repository, {"README.md": "UNO\ntwo\nthree\n"})
    assert "README.md" in cli("undo", chat, "--yes", status=1).stderr and (repository / "made").exists()
    write(repository, {"README.md": "ONE\ntwo\nthree\nmine\n"})
    assert cli.json("undo", chat) == {
        "chat": chat,
        "restored": ["README.md"],
        "deleted": ["made"],
        "kept": [],
    }
    assert (repository / "README.md").read_text() == "one\ntwo\nthree\nmine\n"
    cli("undo", chat, "--redo")
    assert (repository / "README.md").read_text() == "ONE\ntwo\nthree\nmine\n" and (
        repository / "made"
    ).exists()


def test_a_change_that_no_action_names_needs_a_confirmation(sandbox, repository, claude, cli):
    sandbox.script("generate", "echo 1 > generated")
    cli("trust", ".")
    chat = works(cli, claude, "generate; touch named")["chat"]
    assert "possibly yours:\n  generated\n" in cli("undo", chat, status=1).stderr
    assert cli.json("undo", chat, "--keep-mine")["kept"] == ["generated"]
    assert (repository / "generated").exists() and not (repository / "named").exists()
    cli("undo", chat, "--yes")
    assert sandbox.git("status", "--porcelain") == ""


def test_keeping_mine_never_undoes_half_of_a_move(repository, claude, cli):
    write(repository, {"notes": "my thesis\n"})
    cli("trust", ".")
    chat = works(cli, claude, "cp notes copy && git clean -fq notes; touch made other")["chat"]
    assert cli.json("undo", chat, "--file", "./made")["deleted"] == ["made"]
    write(repository, {"made": "mine\n"})
    assert "Nothing was redone" in cli("undo", chat, "--redo", status=1).stderr
    (repository / "made").unlink()
    done = cli.json("undo", chat, "--keep-mine")
    assert (done["deleted"], done["kept"]) == (["other"], ["notes", "copy"])
    assert "copy may hold the only copy" in cli("undo", chat, "--keep-mine", status=1).stderr
    assert (repository / "copy").read_text() == "my thesis\n"


def test_changes_names_what_checkpoints_leave_out(repository, claude, cli):
    (repository / "big").touch()
    os.truncate(repository / "big", limits.CHECKPOINT_FILE_BYTES + 1)
    cli("trust", ".")
    chat = works(cli, claude, "rm big")["chat"]
    for options in ((), ("--turn", "1")):
        said = cli("changes", chat, "--json", *options)
        assert said.stdout == "[]\n" and "not listed:\n  big\n" in said.stderr


def test_a_landing_tells_a_hooks_words_and_can_be_cancelled(sandbox, repository, claude, cli):
    cli("trust", ".")
    chat = works(cli, claude, "touch made", "--worktree")["chat"]
    hook(sandbox, "pre-commit", "echo line too long; exit 1")
    assert "line too long" in cli.json("land", chat, status=1)["diagnostic"]
    gate = Gate(sandbox)
    hook(sandbox, "pre-commit", gate.command)
    with ThreadPoolExecutor() as pool:
        landing = pool.submit(cli.json, "land", chat, status=1)
        try:
            asyncio.run(until(gate.arrivals))
            cli("cancel", chat)
        finally:
            gate.open()
        assert landing.result()["status"] == "cancelled" and not (repository / "made").exists()


def test_one_of_two_conflicting_chats_lands_and_the_other_is_mended(sandbox, repository, claude, cli):
    cli("trust", ".")
    commit(sandbox, {".roost.toml": 'check = "echo checking; ! grep -q broken README.md"'})
    first, second = (
        works(cli, claude, f"echo {word} > README.md", "--worktree") for word in ("left", "right")
    )
    (conflict,) = cli.json("conflicts")
    assert (set(conflict["chats"]), conflict["paths"]) == ({first["chat"], second["chat"]}, ["README.md"])

    write(repository, {"notes.txt": "mine"})
    assert "--yes" in cli("land", first["chat"], status=1).stderr
    assert "checking\n" in cli("land", first["chat"], "--yes").stderr
    assert (repository / "README.md").read_text() == "left\n"
    assert cli.json("conflicts") == [{"chats": [second["chat"]], "paths": ["README.md"], "target": "main"}]
    refused = cli.json("land", second["chat"], status=1)
    assert (refused["status"], refused["paths"]) == ("conflict", ["README.md"])

    claude.model.script([Say("Mending.")])
    cli("mend", second["chat"])
    works(cli, claude, "echo broken > README.md", "--chat", second["chat"])
    assert cli.json("land", second["chat"], status=1)["status"] == "check-failed"
    Path(second["folder"], "README.md").write_text("both\n")
    assert cli.json("land", second["chat"])["commit"] == sandbox.git("rev-parse", "main").strip()
    assert sandbox.git("status", "--porcelain") == "?? notes.txt\n" and cli.json("conflicts") == []
