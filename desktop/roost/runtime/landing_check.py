"""Checking a landing's result in its repository's scratch worktree."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.landing import LandingStage
from roost.model.worktrees import CommandName
from roost.runtime.output_log import OutputLog
from roost.runtime.parts import Parts
from roost.runtime.project_commands import CommandFailed, approved_command, commands_in, tear_down
from roost.workspace.git import Git
from roost.workspace.project_file import unknown_keys
from roost.workspace.scratch import Scratch
from roost.workspace.status import listed


class CheckFailed(RoostError):
    pass


async def check_result(
    parts: Parts, chat: Chat, commit: str, log: OutputLog, enter: Callable[[LandingStage], None]
) -> None:
    if unknown := await asyncio.to_thread(unknown_keys, Path(chat.home)):
        log.tell(f"The project's .roost.toml has keys that Roost does not know: {listed(unknown)}.")
    if not (check := await approved_command(parts, chat, CommandName.CHECK)):
        log.tell("Nothing is checked, because the project's .roost.toml has no `check` command.")
        return
    setup = await approved_command(parts, chat, CommandName.SETUP)
    scratch = _scratch_of(parts, chat)
    async with scratch.lock:
        enter(LandingStage.SETTING_UP)
        if not (await scratch.open() and await scratch.fits() and await scratch.move_to(commit)):
            await _wind_up(parts, chat, scratch)
            await scratch.make(
                commit, [each.worktree.port for each in parts.chats if each.worktree], log.tell
            )
        async with commands_in(parts, scratch.worktree, log.write) as commands:
            if setup and scratch.setup != setup.text:
                await scratch.record_setup(None)
                await commands.run(setup)
                await scratch.record_setup(setup.text)
            enter(LandingStage.CHECKING)
            try:
                await commands.run(check)
            except CommandFailed as error:
                await scratch.record_setup(None)  # an outdated one may be the cause
                raise CheckFailed(error.problem.message, error.problem.diagnostic) from error


async def clear_scratch(parts: Parts, chat: Chat) -> None:
    """Of the chat's repository, if it is unfinished or no worktree is left to land."""
    scratch = _scratch_of(parts, chat)
    source = scratch.worktree.source

    def is_needed() -> bool:
        return any(
            each.is_landing or each.worktree.is_there
            for each in parts.chats
            if each.worktree and each.worktree.source == source
        )

    if scratch.lock.locked() and is_needed():
        return
    async with scratch.lock:
        if not await scratch.open() or not is_needed():
            await _wind_up(parts, chat, scratch)
            await scratch.discard()


async def _wind_up(parts: Parts, chat: Chat, scratch: Scratch) -> None:
    if scratch.was_finished:
        with suppress(RoostError):  # nobody's work is in it, so it goes either way
            await tear_down(parts, chat, scratch.worktree)


def _scratch_of(parts: Parts, chat: Chat) -> Scratch:
    assert chat.worktree
    return Scratch(Git(parts.launcher, chat.worktree.source), parts.folders.data, chat.worktree)
