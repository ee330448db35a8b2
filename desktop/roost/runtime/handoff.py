"""Passing a file or a chat to the user's own editor or terminal."""

import asyncio
from pathlib import Path

from roost.host import desktop
from roost.model.agents import Capability
from roost.model.chats import Billing
from roost.model.errors import RoostError
from roost.model.operations.system import OpenInEditor, OpenInTerminal
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.scheduler import Scheduler


class Handoff:
    def __init__(self, parts: Parts, scheduler: Scheduler) -> None:
        self._parts = parts
        self._scheduler = scheduler

    @handles
    async def _edit(self, edit: OpenInEditor) -> None:
        parts = self._parts
        file = await asyncio.to_thread(_file_inside, parts.chats[edit.chat].folder, edit.path)
        settings, environment = await parts.preferences.reload(), await parts.launcher.environment()
        await asyncio.to_thread(desktop.open_in_editor, settings.editor, file, max(edit.line, 1), environment)

    @handles
    async def _terminal(self, terminal: OpenInTerminal) -> None:
        parts = self._parts
        _, folder = await parts.projects.require(terminal.folder)
        agent = parts.roster[terminal.agent]
        if Capability.TERMINAL not in agent.info.capabilities:
            raise RoostError(f"{agent.info.name} has no terminal program of its own.")
        bookmark = parts.chats.stopped(terminal.chat).bookmark if terminal.chat else None
        if bookmark and bookmark.point:
            raise RoostError(
                "Send one message first: the agent has no record yet of this chat as it now stands."
            )
        if terminal.chat:
            await self._scheduler.release(terminal.chat)  # a conversation has one writer
        settings, environment = await parts.preferences.reload(), await parts.launcher.environment()
        program = parts.roster.program(agent.info.id)
        arguments = agent.terminal_arguments(bookmark.session if bookmark else None, terminal.command)
        commands = [["cd", folder], [await program.locate(), *arguments]]
        probe = parts.roster.status(agent.info.id).probe
        if probe and probe.billing is Billing.SUBSCRIPTION and agent.info.key_variables:
            commands.insert(0, ["unset", *agent.info.key_variables])
        await asyncio.to_thread(
            desktop.open_in_terminal, settings.terminal, commands, parts.folders.data, environment
        )


def _file_inside(folder: str, path: str) -> Path:
    file = Path(folder, path).resolve()
    if not file.is_relative_to(folder):
        raise RoostError(f"{path} is outside this chat's folder.")
    if not file.exists():
        raise RoostError(f"{path} does not exist.")
    return file
