"""Passing a file, a folder or a chat to the user's own editor or terminal."""

import asyncio

from roost.host import desktop
from roost.host.environment import shell_of
from roost.model.chats import Chat
from roost.model.editor_calls import ShowFile, ShowFolder
from roost.model.errors import RoostError
from roost.model.operations.system import (
    OpenInEditor,
    OpenInTerminal,
    OpenProjectFile,
    OpenShell,
    OpenWorkspace,
)
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.places import file_inside, present_folder
from roost.runtime.terminals import own_program, run_near


class Opening:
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
