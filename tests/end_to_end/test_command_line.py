import json
import os
import pty
import signal
import sqlite3
from contextlib import closing

import psutil
import pytest

from roost.host import processes
from tests.support import history
from tests.support.agents import scripted
from tests.support.agents.scripted import ask_commands, play, say, say_and_hang
from tests.support.agents.steps import Run, Say
from tests.support.outside import eventually


def test_a_script_drives_a_real_agent_from_trust_to_delete(sandbox, real_agent, cli):
    sandbox.git("init", "-q", "-b", "trunk")
    assert "not a trusted project. Trust it with: roost trust .\n" in cli("ask", "hello", status=1).stderr
    cli("trust", ".")
    real_agent.model.script([Run("touch made")], [Say("Made ", "it.")])
    asking = cli.start("ask", "Make a file", "--agent", real_agent.id, "--json")
    (decision,) = eventually(lambda: cli.json("inbox"))
    assert "touch made" in decision["title"] and not (sandbox.project / "made").exists()
    assert "An answer is awaited in 1 chat. See: roost inbox" in cli("chats").stderr
    cli("answer", decision["id"], "allow")
    result = json.loads(asking.communicate()[0])
    assert result == {
        "chat": decision["chat"],
        "status": "completed",
        "agent": real_agent.id,
        "model": real_agent.model.requests[0].model,
        "text": "Made it.",
        "folder": str(sandbox.project),
        "branch": "trunk",
        "reason": "chosen by you",
    }
    assert asking.returncode == 0 and (sandbox.project / "made").exists()

    cli("stop")
    real_agent.model.script([Say("Still ", "here.")])
    assert cli("ask", "-", "--chat", result["chat"], typed="\ufeffAnd\r\nnow?").stdout == "Still here.\n"
    assert (
        "Make a file" in real_agent.model.requests[-1].text
        and "And\nnow?" in real_agent.model.requests[-1].text
    )
    exported = cli("export", result["chat"]).stdout
    assert exported.startswith("# Make a file\n") and "`touch made`: done" in exported
    assert len(cli.json("export", result["chat"])["turns"]) == 2
    assert [match["chat"] for match in cli.json("search", "still")] == [result["chat"]]
    assert "--yes" in cli("delete", result["chat"], status=1).stderr
    cli("delete", result["chat"], "--yes")
    assert cli.json("chats") == [] and (sandbox.project / "made").exists()


def test_exit_statuses_tell_success_failure_and_bad_usage_apart(scripted_claude, cli):
    assert cli("ask", play(ask_commands(1)), "--yes", "--approve", "all").stdout == "Allowed 1 of 1.\n"
    failed = cli.json("ask", play(say("partial"), scripted.exit_now(1)), status=1)
    assert (failed["status"], failed["text"]) == ("failed", "partial")
    assert cli.json("cancel", "nothing", status=1) == {"error": "There is no chat nothing."}
    for usage in (["chatz"], ["ask"], ["answer", "1", "maybe"], ["ask", "x", "--approve", "some"]):
        assert cli(*usage, status=2).stdout == ""


def test_a_detached_turn_can_be_queued_behind_cancelled_and_repeated(scripted_claude, cli):
    first = cli.json("ask", play(say_and_hang("busy")), "--detach", "--yes", "--request-id", "one")
    second = cli.json("ask", "next", "--detach", "--request-id", "two")
    assert (first["status"], first["agent"], second["status"]) == ("running", "claude", "queued")
    assert "Stop it first" in cli("delete", first["chat"], "--yes", status=1).stderr
    cli("cancel", first["chat"])
    assert cli.chat(first["chat"])["status"] == "interrupted"
    assert cli("ask", "next", "--request-id", "two").stdout == "You said: next\n"
    assert len(cli.json("chats")) == 2


def test_an_approval_is_answered_at_the_terminal_and_ctrl_c_stops_the_turn(scripted_claude, cli):
    keyboard, terminal = pty.openpty()
    asking = cli.start(
        "ask", play(ask_commands(1), say_and_hang("\x1b[2Jbusy")), "--yes", stdin=terminal, stdout=terminal
    )
    said = ""
    while not said.endswith("Allow? [y/N] "):
        said += asking.stderr.read(1)
    os.write(keyboard, b"y\n")
    shown = b""
    while b"busy" not in shown:
        shown += os.read(keyboard, 100)
    assert "Run echo 0" in said and b"Allowed 1 of 1." in shown and b"\x1b" not in shown
    asking.send_signal(signal.SIGINT)
    assert asking.wait() == 1 and cli.json("chats")[0]["status"] == "interrupted"
    os.close(keyboard)
    os.close(terminal)


def test_after_a_kill_the_next_start_ends_the_leftovers_and_keeps_the_partial_text(
    sandbox, scripted_agent, cli
):
    steps = (scripted.spawn_detached(), scripted.start_command("make"), say_and_hang("half a thought"))
    chat = cli.json("ask", play(*steps), "--detach", "--yes")["chat"]
    waiting = cli.json(
        "ask", play(ask_commands(1)), "--detach", "--yes", "--project", sandbox.folder("other")
    )["chat"]
    queued = cli.json("ask", "never started", "--detach")["chat"]
    eventually(lambda: cli.json("inbox"))

    def is_saved():
        with closing(sqlite3.connect(sandbox.folders.database)) as db:
            return db.execute("SELECT 1 FROM items WHERE text = 'half a thought'").fetchone()

    eventually(is_saved)
    owner = cli.owner()
    leftovers = [psutil.Process(scripted_agent.detached[0]), *owner.children()]
    for process in leftovers:
        process.suspend()  # or they would notice, and leave by themselves
    owner.kill()
    assert {each["id"]: each["status"] for each in cli.json("chats")} == dict.fromkeys(
        (chat, waiting, queued), "interrupted"
    )
    assert not any(map(processes.is_alive, leftovers)) and cli.json("inbox") == []
    items = cli.json("export", chat)["turns"][0]["items"][1:]
    assert [(item["text"], item["status"]) for item in items] == [
        ("make", "uncertain"),
        ("half a thought", "interrupted"),
    ]
    assert "## You (not sent)\n\nnever started" in cli("export", queued).stdout


def test_verbs_that_race_share_one_runtime_which_leaves_once_it_is_idle(sandbox, cli):
    racing = [cli.start("chats", "--json") for _ in range(3)]
    assert [each.communicate()[0] for each in racing] == ["[]\n"] * 3
    owner = cli.owner()
    eventually(lambda: not processes.is_alive(owner))
    assert not sandbox.folders.socket.exists()


def test_serve_stays_in_the_foreground_alone_and_a_signal_stops_its_agents(scripted_claude, cli):
    cli("trust", ".")  # whose runtime lingers
    serving = cli.start("serve")
    assert "listening" in serving.stderr.readline()
    assert "already running" in cli("serve", status=1).stderr
    assert "no desktop" in cli("open", cli.json("ask", "hi", "--yes")["chat"], status=1).stderr
    cli("ask", play(scripted.spawn_detached(), scripted.hang()), "--detach")
    detached = psutil.Process(eventually(lambda: scripted_claude.detached)[0])
    serving.terminate()
    assert serving.wait() == 0 and not processes.is_alive(detached)


@pytest.mark.parametrize(("file", "cause"), [("roost.db", "is damaged"), ("settings.toml", "line 1")])
def test_a_broken_file_is_explained_and_left_alone(sandbox, cli, file, cause):
    (path := sandbox.folders.data / file).write_text("nonsense " * 200)
    assert cause in cli("ask", "hello", "--yes", status=1).stderr
    assert cause in cli.json("doctor", status=1)["problems"][0]["message"]
    assert path.read_text() == "nonsense " * 200


def test_the_advice_for_a_question_names_the_reply_that_it_needs(scripted_claude, cli):
    asking = cli.start("ask", play(scripted.question()), "--yes")
    advice = next(line for line in asking.stderr if "roost answer" in line)
    cli(*advice.partition(": roost ")[2].split())
    asking.communicate(timeout=60)
    assert asking.returncode == 0


def test_doctor_tells_of_damage_that_a_running_roost_has_met(sandbox, cli):
    chat = history.write_chat(sandbox, history.ordinary_turns(3000))
    server = cli.start("serve")
    assert "listening" in server.stderr.readline()
    with sandbox.folders.database.open("r+b") as file:
        file.seek(size := sandbox.folders.database.stat().st_size // 8192 * 4096)
        file.write(b"\xff" * size)
    assert "is damaged" in cli("export", chat.id, status=1).stderr
    assert "is damaged" in cli("doctor", status=1).stderr


def test_doctor_says_what_it_found_and_what_to_do(sandbox, claude, cli):
    said = cli("doctor").stdout
    assert f"Claude Code: ready\n  {sandbox.bin}/claude\n  version 2." in said
    assert f"  {sandbox.git('version').removeprefix('git version ')}" in said
    assert "Codex: missing" in said and "Install it with: npm install -g @openai/codex" in said
    assert claude.model.requests == []
    assert "dummy" not in said + sandbox.folders.log.read_text()


def test_an_acp_agent_is_added_listed_changed_asked_and_removed(sandbox, scripted_acp, cli):
    sandbox.folders.settings.unlink()
    scripted_acp.offer("controls")
    cli("agents", "add", "Mine", "--acp", f"'{sandbox.bin}/acp'", "--env", "A=b=c")
    listed = {agent["id"]: agent for agent in cli.json("agents")}
    assert [agent["ready"] for agent in listed.values()] == [False, False, True]
    assert (listed["mine"]["models"], listed["mine"]["usage"]) == (["north/swift", "south/swift"], [])
    cli("agents", "add", "mine", "--never-asks")
    assert "Never asks permission." in cli("agents").stdout and "b=c" in sandbox.folders.settings.read_text()
    asked = cli("ask", "hello", "--agent", "mine", "--model", "south/swift", "--yes")
    assert asked.stdout == "You said: hello\n" and "never asks permission" in asked.stderr
    for bad, cause in (
        (["x"], "`acp` command"),
        (["codex", "--acp=x"], "is taken"),
        (["a b", "--acp=x"], "not an id"),
        (["x", "--acp='x"], "quotation"),
    ):
        assert cause in cli("agents", "add", *bad, status=1).stderr
    cli("agents", "remove", "mine")
    assert [agent["id"] for agent in cli.json("agents")] == ["codex", "claude"]
