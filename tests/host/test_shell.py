import asyncio
from contextlib import suppress

import pytest

from roost.host import processes
from roost.host.shell import run_shell
from roost.model.errors import RoostError
from tests.support.waiting import until


@pytest.fixture
def shell(sandbox, loop):
    launcher = sandbox.launcher()

    async def run(command, folder=sandbox.project):
        status = await run_shell(launcher, command, str(folder), {"GIVEN": "a b"}, run.pieces.append)
        return status, "".join(run.pieces)

    run.pieces = []
    yield run
    loop.run_until_complete(launcher.close())


async def test_lines_run_in_order_in_the_folder_until_one_fails(sandbox, shell):
    command = '# a note\n\npwd\necho "$GIVEN" >&2\ncat\nprintf open\nsh -c "exit 3"\necho never'
    assert await shell(command) == (3, f"{sandbox.project}\na b\nopen\nExit status 3\n")


@pytest.mark.parametrize("command", ["echo (", "true\nif then", "echo 'open"])
async def test_a_syntax_error_is_shown(shell, command):
    status, output = await shell(command)
    assert status == 2 and ("syntax error" in output.lower() or "unexpected" in output)


async def test_colours_and_a_letter_split_between_writes_arrive_whole(shell):
    status, output = await shell(r"printf '\033[31m\303'; sleep 0.1; printf '\251\033[0m\377\303'")
    assert (status, output) == (0, "\x1b[31mé\x1b[0m\ufffd\ufffd\n")


@pytest.mark.parametrize("left", ["sleep 600", "yes"])
async def test_a_child_that_keeps_the_pipe_does_not_hold_it_up(shell, left):
    status, output = await asyncio.wait_for(shell(f"echo done; {left} &"), 60)
    assert status == 0 and output.startswith("done\n")


async def test_a_flood_arrives_whole(shell):
    status, output = await shell("yes | head -c 30000000")
    assert (status, len(output)) == (0, 30_000_000)


async def test_cancelling_ends_its_processes(sandbox, shell):
    running = asyncio.ensure_future(shell("trap '' TERM; sleep 600 & echo up; sleep 600"))
    await until(lambda: shell.pieces)
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
    assert not processes.jobs({"HOME": str(sandbox.home)})


async def test_a_missing_folder_is_named(sandbox, shell):
    with pytest.raises(RoostError, match="gone cannot be opened"):
        await shell("true", sandbox.root / "gone")
