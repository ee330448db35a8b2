import shutil

import pytest

from roost.host import processes
from roost.host.wakefulness import INHIBITOR
from roost.model.errors import Problem
from roost.model.operations.chatting import StopChat
from roost.model.operations.system import ChangeSetting
from tests.support.agents.scripted import hang, play
from tests.support.outside import CommandLine, eventually
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def holders(sandbox, scripted_claude):
    """Puts a stand-in in place of the system's program, and gives those that it has started and that live."""
    pids = sandbox.root / "holders"
    pids.touch()
    sandbox.script(
        INHIBITOR[0], f'echo $$ >> {pids}; while [ "${{1#-}}" != "$1" ]; do shift; done; exec "$@"'
    )
    for name in ("git", "cat"):
        sandbox.alias(name, shutil.which(name))
    sandbox.environment["PATH"] = str(sandbox.bin)
    sandbox.folders.settings.write_text("keep_awake = true")
    return lambda: [
        pid
        for pid in map(int, pids.read_text().split())
        if any(map(processes.is_alive, processes.tree_of(pid)))
    ]


def complaints(roost):
    return [event for event in roost.events if isinstance(event, Problem)]


async def test_one_hold_lasts_until_the_last_chat_is_idle(holders, roost):
    first = await roost.ask(play(hang()))
    held = await until(holders)
    second = await roost.ask(play(hang()), read_only=True)
    await roost.is_doing(second, "thinking")
    await roost.run(StopChat(first.chat))
    assert holders() == held
    await roost.run(StopChat(second.chat))
    await until(lambda: not holders())
    assert not complaints(roost)


async def test_it_follows_the_setting_during_a_turn(holders, roost):
    await roost.ask(play(hang()))
    await until(holders)
    await roost.run(ChangeSetting("keep_awake", False))
    await until(lambda: not holders())
    await roost.run(ChangeSetting("keep_awake", True))
    await until(holders)


@pytest.mark.parametrize("cause", ["was not found", "Access denied"])
async def test_a_failure_is_announced_once(sandbox, roost, cause):
    program = sandbox.script(INHIBITOR[0], "echo Access denied >&2; exit 1")
    if cause == "was not found":
        program.unlink()
    turn = await roost.ask(play(hang()))
    await until(lambda: complaints(roost))
    await roost.run(StopChat(turn.chat))
    await roost.ended(await roost.ask("hello"))
    (problem,) = complaints(roost)
    assert "cannot keep the computer awake" in problem.message and cause in repr(problem)


@pytest.mark.slow
def test_the_hold_ends_when_roost_is_killed(sandbox, holders):
    cli = CommandLine(sandbox)
    try:
        cli("trust", sandbox.project)
        cli("ask", play(hang()), "--detach")
        eventually(holders)
        cli.owner().kill()
        eventually(lambda: not holders())
        cli("chats")  # the next start ends what the last has left
    finally:
        cli.close()
