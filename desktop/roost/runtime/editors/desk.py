"""Operations on an editor's buffers, and installing the bridge."""

import asyncio

from roost.model.chats import Access
from roost.model.errors import RoostError
from roost.model.operations.editing import EditBuffer, InstallBridge, ReadBuffer
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.places import file_inside


class EditorDesk:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    @handles
    async def _read(self, read: ReadBuffer) -> str | None:
        return await self._parts.editors.read(await self._path(read.chat, read.path))

    @handles
    async def _edit(self, edit: EditBuffer) -> None:
        if self._parts.chats[edit.chat].access is Access.READ_ONLY:
            raise RoostError("This chat is read-only.")
        if not await self._parts.editors.edit(
            await self._path(edit.chat, edit.path), edit.before, edit.after
        ):
            raise RoostError(f"No editor that answers has {edit.path} open.")

    @handles
    async def _install(self, _: InstallBridge) -> str:
        from roost.host import vscode

        return await asyncio.to_thread(vscode.install, await self._parts.launcher.environment())

    async def _path(self, chat: str, path: str) -> str:
        await self._parts.projects.require_for(self._parts.chats[chat])
        return str(await asyncio.to_thread(file_inside, self._parts.chats[chat].folder, path))
