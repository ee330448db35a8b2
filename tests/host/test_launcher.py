import asyncio
import subprocess
from contextlib import suppress

import psutil
import pytest

from roost.host import processes
from roost.host.child import start_child
from roost.host.program import Program
from roost.model import limits
from roost.model.errors import AgentUnresponsive, ProgramMissing, RoostError
from roost.model.settings import AgentSettings
from tests.support.waiting import until


@pytest.fixture
def launcher(sandbox, loop):
    made = sandbox.launcher()
    yield made
    loop.run_until_complete(made.close())


def install(sandbox, folder, body="echo found"):
    return sandbox.script(sandbox.home / folder / "codex", body)


@pytest.mark.parametrize("folder", [".local/bin", ".nvm/versions/node/v22.1.0/bin", ".linuxbrew/bin"])
async def test_finds_a_program_in_a_usual_place_with_a_bare_path(sandbox, launcher, folder):
    program = install(sandbox, folder)
    assert await Program(launcher, "codex").locate() == str(program)


async def test_prefers_the_newest_node(sandbox, launcher):
    install(sandbox, ".nvm/versions/node/v9.9.0/bin")
    newest = install(sandbox, ".nvm/versions/node/v22.1.0/bin")
    assert await Program(launcher, "codex").locate() == str(newest)


async def test_takes_path_and_variables_from_a_chatty_login_shell(sandbox):
    install(sandbox, "my tools", 'echo "$FROM_PROFILE"')
    profile = 'echo Welcome; export PATH="$HOME/my tools:$PATH" FROM_PROFILE="a=b"; exec /bin/sh -c "$4"'
    sandbox.environment["SHELL"] = str(sandbox.script("shell", profile))
    launcher = sandbox.launcher()
    assert (await Program(launcher, "codex").run()).text == "a=b"
    await launcher.close()


async def test_goes_on_without_a_login_shell_that_hangs(sandbox, monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SHELL_SECONDS", 0.2)
    program = install(sandbox, ".local/bin")
    sandbox.environment["SHELL"] = str(sandbox.script("shell", "sleep 600"))
    launcher = sandbox.launcher()
    assert await Program(launcher, "codex").locate() == str(program)
    await launcher.close()


async def test_a_path_in_settings_wins_and_is_never_replaced_by_a_guess(sandbox, launcher):
    install(sandbox, ".local/bin")
    chosen = install(sandbox, "мои программы")
    program = Program(launcher, "codex", AgentSettings(program=" ~/мои программы/codex "))
    assert await program.locate() == str(chosen)
    chosen.unlink()
    with pytest.raises(ProgramMissing, match="Settings name"):
        await program.locate()


async def test_a_project_cannot_supply_the_program_through_a_relative_path_entry(sandbox, monkeypatch):
    sandbox.script(sandbox.project / "codex", "echo from the project")
    sandbox.environment["PATH"] = ".:" + sandbox.environment["PATH"]
    monkeypatch.chdir(sandbox.project)
    launcher = sandbox.launcher()
    with pytest.raises(ProgramMissing, match="was not found"):
        await Program(launcher, "codex").locate()
    await launcher.close()


async def test_a_file_that_cannot_run_gives_the_cause(sandbox, launcher):
    sandbox.script("codex", "").write_bytes(b"\x00 not a program")
    with pytest.raises(RoostError, match="cannot be started") as refusal:
        await Program(launcher, "codex").run()
    assert "Exec format error" in refusal.value.problem.diagnostic


async def test_a_hanging_program_is_ended_and_its_words_are_kept(sandbox, launcher, monkeypatch):
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 0.5)
    sandbox.script("codex", "echo stuck on a lock >&2; exec sleep 600")
    with pytest.raises(AgentUnresponsive) as refusal:
        await Program(launcher, "codex").run()
    assert refusal.value.problem.diagnostic == "stuck on a lock"


async def test_messages_end_with_the_program_although_a_grandchild_holds_its_pipes(sandbox, launcher):
    sandbox.script("codex", """sleep 600 & echo '{"a": 1}'; echo oops; exit 3""")
    child = await Program(launcher, "codex").start()
    assert [message async for message in child.messages()] == [{"a": 1}]
    assert await child.diagnostic() == "oops\nExit status 3"
    await child.end()


@pytest.mark.slow
async def test_the_marker_ends_one_chats_stubborn_processes_and_no_others(sandbox, launcher):
    sandbox.script("codex", "trap '' TERM; (sleep 600 &); echo {}; sleep 600")
    children = [await Program(launcher, "codex").start(add=launcher.chat_marker(chat)) for chat in "ab"]
    await until(lambda: all(len(processes.marked(launcher.chat_marker(chat))) >= 2 for chat in "ab"))
    await asyncio.to_thread(processes.end_marked, launcher.chat_marker("a"))
    assert not processes.marked(launcher.chat_marker("a"))
    assert children[1].exit_code is None
    for child in children:
        await child.end()


def test_the_ledger_spares_a_pid_that_another_process_has_taken(sandbox):
    folder = sandbox.folders.data / "processes"
    ledger = processes.Ledger(folder)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=sandbox.environment) as running:
        ledger.add(running.pid)
        assert ledger.take_all() == [psutil.Process(running.pid)]
        (folder / str(running.pid)).write_text(str(psutil.Process(running.pid).create_time() - 60))
        assert ledger.take_all() == []


async def test_a_start_that_is_cancelled_at_any_step_leaves_nothing(sandbox):
    program = sandbox.script("codex", "sleep 600")
    for steps in range(1, 12):
        starting = asyncio.create_task(start_child([str(program)], "/", sandbox.environment))
        for _ in range(steps):
            await asyncio.sleep(0)
        starting.cancel()
        with suppress(asyncio.CancelledError):
            await (await starting).end()
    await until(lambda: not any(map(processes.is_alive, processes.marked({"HOME": str(sandbox.home)}))))


@pytest.mark.parametrize("first", [1, 2, 3, 12])
async def test_repeated_cancelling_leaves_no_process_and_no_task(sandbox, first):
    async def use():
        await (await start_child([str(program)], "/", sandbox.environment)).end()

    program, before = sandbox.script("codex", "sleep 600"), asyncio.all_tasks()
    for gap in range(1, 8):
        using = asyncio.create_task(use())
        for steps in (first, gap):
            for _ in range(steps):
                await asyncio.sleep(0)
            using.cancel()
        await asyncio.wait([using])
        assert using.cancelled() and asyncio.all_tasks() == before
    await until(lambda: not any(map(processes.is_alive, processes.marked({"HOME": str(sandbox.home)}))))
