"""Fast-forwarding a checkout with a Git that outlives Roost: cut in half, it would leave a mixture."""

import asyncio
import tempfile
from collections.abc import Callable

from roost.host import processes
from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model import limits
from roost.model.errors import RoostError
from roost.workspace.git import NO_PROMPTS, Git

_WATCH_SECONDS = 0.02


async def fast_forward_whole(launcher: Launcher, git: Git, commit: str, chat: str) -> str:
    """Gives what Git and its hooks said. Cancelling only ends the wait."""
    local = (await git.must("Git does not start.", "rev-parse", "--local-env-vars")).text.split()
    inherited = await launcher.environment()
    environment = {name: inherited[name] for name in inherited if name not in local or "CONFIG" in name}
    command = [
        *(await Program(launcher, "git").locate(), "-C", str(git.folder), "-c", _label(chat)),
        *("-c", "maintenance.auto=false", "merge", "--quiet", "--ff-only", "--no-squash"),
        *("--no-overwrite-ignore", "--no-autostash", commit),
    ]
    with tempfile.TemporaryFile() as said:  # a pipe that lost its reader would end Git
        try:
            process = await asyncio.to_thread(
                processes.start_detached, command, environment | NO_PROMPTS, said
            )
        except OSError as error:
            raise RoostError("Git cannot be started.", str(error)) from error
        await _while(lambda: process.returncode is None)
        said.seek(max(0, said.tell() - limits.DIAGNOSTIC_BYTES))
        return said.read().decode(errors="replace")


async def outwait(chat: str) -> None:
    """Any that an earlier Roost began for this chat."""
    left = await asyncio.to_thread(processes.matching, lambda process: _label(chat) in process.cmdline())
    await _while(lambda: any(map(processes.is_alive, left)))


async def _while(is_running: Callable[[], bool]) -> None:
    while await asyncio.to_thread(is_running):  # noqa: ASYNC110 (a waiting thread would hold up Quit)
        await asyncio.sleep(_WATCH_SECONDS)


def _label(chat: str) -> str:
    """On the command line, which a daemon that a hook leaves behind does not inherit."""
    return f"roost.landing={chat}"
