"""Running a project's commands for a landing or a removal, where no turn can ask about them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from roost.host import processes
from roost.host.shell import run_shell
from roost.host.tasks import to_the_end
from roost.model import limits
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.text import printable
from roost.model.worktrees import CommandName, ProjectCommand, Worktree
from roost.runtime.parts import Parts


class CommandFailed(RoostError):
    """Its diagnostic is the end of the output."""

    def __init__(self, message: str, diagnostic: str, exit_code: int) -> None:
        super().__init__(message, diagnostic)
        self.exit_code = exit_code


async def approved_command(parts: Parts, chat: Chat, name: CommandName) -> ProjectCommand | None:
    """Refuses one that is not approved."""
    command = await parts.projects.command(chat.home, name)
    if command and not parts.projects.is_approved(chat.project, command):
        raise RoostError(f"The `{name}` command is new or changed, and has not been approved.", command.text)
    return command


class Commands:
    def __init__(self, parts: Parts, worktree: Worktree, on_output: Callable[[str], None]) -> None:
        self._launcher = parts.launcher
        self._worktree = worktree
        self._on_output = on_output
        self.marker = parts.launcher.run_marker(worktree.path)

    async def run(self, command: ProjectCommand) -> None:
        last = ""

        def take(text: str) -> None:
            nonlocal last
            last = (last + text)[-limits.DIAGNOSTIC_BYTES :]
            self._on_output(text)

        self._on_output(heading := f"$ {command.text.strip()}\n")
        folder, variables = self._worktree.counterpart(command.folder), self._worktree.variables | self.marker
        # The subfolder of a monorepo may be one that is not committed yet.
        await asyncio.to_thread(Path(folder).mkdir, parents=True, exist_ok=True)
        if exit_code := await run_shell(self._launcher, command.text, folder, variables, take):
            message = f"The project's {command.name} command failed with exit status {exit_code}."
            raise CommandFailed(message, heading + printable(last), exit_code)


@asynccontextmanager
async def commands_in(
    parts: Parts, worktree: Worktree, on_output: Callable[[str], None] = lambda _: None
) -> AsyncIterator[Commands]:
    """Afterwards, nothing that they started is alive."""
    commands = Commands(parts, worktree, on_output)
    try:
        yield commands
    finally:
        await to_the_end(asyncio.to_thread(processes.end_marked, commands.marker))


async def tear_down(parts: Parts, chat: Chat, worktree: Worktree) -> bool:
    """False if the project has no approved command for it."""
    teardown = await parts.projects.command(chat.home, CommandName.TEARDOWN)
    if not teardown or not parts.projects.is_approved(chat.project, teardown):
        return False
    async with commands_in(parts, worktree) as commands:
        await commands.run(teardown)
    return True
