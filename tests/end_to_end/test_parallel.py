from pathlib import Path

from tests.support.agents.scripted import hang, play, say, wait_for
from tests.support.outside import eventually
from tests.support.tasks import commit, write


def test_a_second_writer_gets_a_worktree_only_once_that_is_confirmed(
    sandbox, repository, scripted_claude, cli
):
    write(repository, {".roost.toml": 'setup = "touch set-up.log"'})
    assert "touch set-up.log" in cli("trust", ".").stderr
    assert cli.json("ask", play(hang()), "--detach")["branch"] == "main"
    unconfirmed = cli.json("ask", "Fix the totals", "--detach")
    assert (unconfirmed["status"], unconfirmed["folder"]) == ("queued", str(repository))
    result = cli.json("ask", "Fix the rounding", "--yes")
    assert (result["status"], result["branch"]) == ("completed", "fix/rounding")
    assert result["chat"] in [chat["id"] for chat in cli.json("chats", "--project", repository)]

    write(result["folder"], {"work.txt": "precious"})
    assert "work.txt" in cli("delete", result["chat"], "--yes", status=1).stderr
    commit(sandbox, {"work.txt": "precious"}, result["folder"])
    assert "set-up.log" in cli("delete", result["chat"], "--yes").stderr
    assert not Path(result["folder"]).exists() and sandbox.git("show", "fix/rounding:work.txt") == "precious"


def test_the_queue_outlives_a_kill_and_a_script_does_not_hang_on_a_block(
    sandbox, repository, scripted_claude, cli
):
    cli("trust", ".")
    prompt = f"Add search\n{play(wait_for(sandbox.root / 'go'), say('Found.'))}"
    parent = cli.json("ask", prompt, "--worktree", "--branch", "search", "--detach")
    child = cli.json("ask", "Document search", "--after", parent["chat"], "--detach")
    assert (parent["branch"], child["status"], child["branch"]) == (
        "search",
        "queued",
        "feature/document-search",
    )
    eventually(lambda: cli.chat(parent["chat"])["worktree"]["state"] == "ready")
    cli.owner().kill()

    blocked = cli.json("ask", "Sum up", "--read-only", "--after", parent["chat"], status=1)
    assert (blocked["status"], blocked["error"]) == ("interrupted", "Blocked: “Add search” was stopped.")
    assert cli.chat(child["chat"])["wait"]["reason"] == "blocked"
    write(parent["folder"], {"search.py": ""})
    (sandbox.root / "go").touch()
    cli("retry", child["chat"])
    eventually(lambda: cli.chat(child["chat"])["status"] == "completed")
    assert Path(child["folder"], "search.py").exists() and "Found." in cli("export", child["chat"]).stdout
