"""Passing a file, a folder or a chat to the user's own editor or terminal."""

import asyncio
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path

from roost.host import desktop
from roost.host.environment import shell_of
from roost.host.program import Program
from roost.model.agents import Capability
from roost.model.chats import Billing, Chat
from roost.model.editor_calls import RunScript, ShowFile, ShowFolder
from roost.model.errors import RoostError
from roost.model.operations.system import (
    OpenInEditor,
    OpenInTerminal,
    OpenProjectFile,
    OpenShell,
    OpenWorkspace,
)
from roost.model.worktrees import WorktreeState
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.workspace.checkouts import existing_folder
from roost.workspace.edits import confined


class Handoff:
    def __init__(self, parts: Parts, conversations: Conversations) -> None:
        self._parts = parts
        self._conversations = conversations

    @handles
    async def _edit(self, edit: OpenInEditor) -> None:
        chat = self._parts.chats[edit.chat]
        await self._show_file(edit.path, edit.line, chat.folder, chat.home)

    @handles
    async def _edit_in_project(self, edit: OpenProjectFile) -> None:
        project, folder = await self._parts.projects.require(edit.folder, or_its_worktree=True)
        await self._show_file(edit.path, edit.line, folder, project.folder)

    async def _show_file(self, path: str, line: int, folder: str, home: str) -> None:
        parts, line = self._parts, max(line, 1)
        file = await asyncio.to_thread(file_inside, folder, path)
        if await parts.editors.try_call(ShowFile(str(file), line), folder, home):
            return
        settings, environment = await parts.preferences.reload(), await parts.launcher.environment()
        await asyncio.to_thread(desktop.open_in_editor, settings.editor, file, line, environment)

    @handles
    async def _workspace(self, workspace: OpenWorkspace) -> None:
        parts, chat = self._parts, self._parts.chats[workspace.chat]
        folder = await present_folder(parts, chat)
        if await parts.editors.try_call(ShowFolder(folder), folder, chat.home):
            return
        settings, environment = await parts.preferences.reload(), await parts.launcher.environment()
        await asyncio.to_thread(desktop.open_folder, settings.editor, folder, environment)

    @handles
    async def _shell(self, shell: OpenShell) -> None:
        interactive = ["exec", shell_of(await self._parts.launcher.environment()), "-i"]
        chat = self._parts.chats[shell.chat]
        await run_near(self._parts, [*await self._entering(chat), interactive], chat.folder, chat.home)

    @handles
    async def _terminal(self, terminal: OpenInTerminal) -> None:
        parts = self._parts
        if terminal.chat and parts.chats[terminal.chat].is_private:
            raise RoostError("A private chat cannot go on in a terminal, where the agent would save it.")
        if there := next(
            (chat for chat in parts.chats if chat.worktree and chat.folder == terminal.folder), None
        ):
            await parts.projects.require_for(there)
            commands, near = await self._entering(there), [there.folder, there.home]
        else:
            _, folder = await parts.projects.require(terminal.folder)
            commands, near = [["cd", folder]], [folder]
        agent = parts.roster[terminal.agent]
        chat = parts.chats.stopped(terminal.chat) if terminal.chat else None
        bookmark = chat and (chat.bookmark if chat.agent == agent.info.id else chat.parked.get(agent.info.id))
        if bookmark and bookmark.point:
            raise RoostError(
                "Send one message first: the agent has no record yet of this chat as it now stands."
            )
        if terminal.chat:
            await self._conversations.release(terminal.chat)  # a conversation has one writer
        commands += await own_program(
            parts, agent.info.id, bookmark.session if bookmark else None, terminal.command
        )
        await run_near(parts, commands, *near)

    async def _entering(self, chat: Chat) -> list[list[str]]:
        variables = chat.worktree.variables if chat.worktree else {}
        exports = (["export", f"{name}={value}"] for name, value in variables.items())
        return [["cd", await present_folder(self._parts, chat)], *exports]


async def own_program(
    parts: Parts, agent_id: str, session: str | None, command: str | None
) -> list[list[str]]:
    """The commands that open an agent's own interface in a terminal."""
    await parts.preferences.reload()
    agent, program = parts.roster[agent_id], parts.roster.program(agent_id)
    if Capability.TERMINAL not in agent.info.capabilities:
        raise RoostError(f"{agent.info.name} has no terminal program of its own.")
    is_subscribed = parts.roster.status(agent_id).billing is Billing.SUBSCRIPTION
    without = agent.info.key_variables if is_subscribed else ()
    return agent_command(
        program, [await program.locate(), *agent.terminal_arguments(session, command)], without
    )


async def run_near(parts: Parts, commands: list[list[str]], *folders: str) -> None:
    """In the integrated terminal of an editor on one of these folders, or else in the system's."""
    if parts.editors.line_to(*folders):
        environment = await parts.launcher.environment()
        script = await asyncio.to_thread(desktop.write_script, commands, parts.folders.data, environment)
        if await parts.editors.try_call(RunScript(str(script)), *folders):
            return
        await asyncio.to_thread(script.unlink, missing_ok=True)
    await run_in_terminal(parts, commands)


async def run_in_terminal(parts: Parts, commands: list[list[str]]) -> None:
    settings, environment = await parts.preferences.reload(), await parts.launcher.environment()
    await asyncio.to_thread(
        desktop.open_in_terminal, settings.terminal, commands, parts.folders.data, environment
    )


def agent_command(program: Program, command: list[str], without: Sequence[str]) -> list[list[str]]:
    """With the agent's own variables, which may say where its sign-in is kept."""
    unset = [["unset", *without]] if without else []
    return [*unset, *starmap(desktop.export, program.settings.environment.items()), command]


async def present_folder(parts: Parts, chat: Chat) -> str:
    """A chat's folder, or the reason why the user cannot go there."""
    if chat.worktree and chat.worktree.state is WorktreeState.PLANNED:
        raise RoostError(f"“{chat.title}” has no worktree yet. It is made when the chat starts.")
    await parts.worktrees.require(chat.id)
    return str(await asyncio.to_thread(existing_folder, chat.folder))


def file_inside(folder: str, path: str) -> Path:
    try:
        if not (file := confined(folder, path)).exists():
            raise RoostError(f"{path} does not exist.")
    except (OSError, ValueError) as error:
        raise RoostError(f"{path[:200]!r} is not a file that Roost can open.", str(error)[:200]) from error
    return file
