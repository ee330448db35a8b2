"""A disk that is really full, a folder that is really read-only, and starts that race."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from roost.host import processes
from tests.support.agents.scripted import ScriptedAgent, play, say, wait_for
from tests.support.outside import CommandLine, eventually
from tests.support.sandbox import Sandbox
from tests.support.waiting import unavailable


@pytest.fixture
def mounting():
    """The start of a command that runs with mounts of its own."""
    if sys.platform != "linux":
        pytest.skip("It needs a mount namespace.")
    command = [shutil.which("bwrap") or unavailable("bubblewrap is not installed."), "--dev-bind", "/", "/"]
    if subprocess.run([*command, "true"], capture_output=True, check=False).returncode:
        pytest.skip("No mount namespace can be made here.")
    return command


def fill(folder):
    with suppress(OSError), (folder / "ballast").open("ab", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))


def live_on_a_small_disk(root):
    sandbox = Sandbox(Path(root))
    ScriptedAgent(sandbox, "claude")
    cli, data, gate = CommandLine(sandbox), sandbox.folders.data, sandbox.root / "gate"
    server = cli.start("serve")
    try:
        eventually(sandbox.folders.socket.exists)
        cli("trust", sandbox.project)
        chat = cli.json("ask", play(say("before"), wait_for(gate), say("during")), "--detach")["chat"]
        eventually(lambda: "\n\nbefore" in cli("export", chat).stdout)
        fill(data)
        gate.touch()
        eventually(lambda: cli.chat(chat)["status"] == "completed")
        assert "disk is full" in cli("ask", "Refused", status=1).stderr
        assert "No space" in cli("agents", "add", "mine", "--acp", "true", status=1).stderr
        (data / "ballast").unlink()
        assert cli.json("ask", "Accepted", "--chat", chat)["status"] == "completed"
        cli("stop")
        assert "Traceback" not in server.communicate(timeout=30)[1]
        fill(data)
        refused = cli("chats", status=1).stderr
        assert "Traceback" not in refused and ("disk is full" in refused or "No space" in refused), refused
        (data / "ballast").unlink()
        assert [each["id"] for each in cli.json("chats")] == [chat]
        assert "\n\nduring" in cli("export", chat).stdout
    finally:
        cli("stop")


@pytest.mark.slow
def test_a_full_disk_is_named_and_loses_nothing(sandbox, mounting):
    small = ["--size", str(8 << 20), "--tmpfs", str(sandbox.folders.data)]
    scene = [sys.executable, "-m", "tests.end_to_end.test_hard_places", str(sandbox.root)]
    place = {"cwd": Path(__file__).parents[2], "env": sandbox.environment}
    done = subprocess.run([*mounting, *small, *scene], capture_output=True, text=True, check=False, **place)
    assert done.returncode == 0, done.stderr
    eventually(lambda: not processes.marked({"HOME": str(sandbox.home)}))  # `stop` returns before the exit


def test_a_read_only_data_folder_is_named_and_left_as_it_is(sandbox, mounting, screen, cli):
    cli("trust", sandbox.project)
    cli("stop")
    data, locked = str(sandbox.folders.data), CommandLine(sandbox)
    locked.program = [*mounting, "--ro-bind", data, data, *cli.program]
    for verb in ("serve", "chats"):
        said = locked(verb, status=1).stderr
        assert data in said and "Read-only" in said and "Traceback" not in said
    window = locked.start()  # as from a menu, where nobody reads standard error
    screen.focus()
    eventually(lambda: screen.xdotool("key", "ctrl+q") or window.poll() is not None)  # once its page is there
    assert "Traceback" not in window.communicate()[1]
    assert cli.json("remember", "It still works")


def test_commands_that_start_roost_at_once_share_one(sandbox, scripted_claude, cli):
    cli("trust", sandbox.project)
    cli("stop")
    racers = [cli.start("ask", f"Question {number}", "--read-only", "--json") for number in range(4)]
    replies = [json.loads(each.communicate(timeout=90)[0])["text"] for each in racers]
    assert replies == [f"You said: Question {number}" for number in range(4)] and len(cli.json("chats")) == 4


if __name__ == "__main__":
    live_on_a_small_disk(sys.argv[1])
