"""What one chat's agent is handed when it has no program of its own: its guidance, and its diary."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from roost.knowledge.instructions import instructions_for
from roost.knowledge.skills import skills_for
from roost.model.editors import context_of
from roost.model.knowledge import Guidance, Role
from roost.runtime.parts import Parts
from roost.store import queries
from roost.store.changes import DiaryEntry


class ChatGuide:
    def __init__(self, chat: str, parts: Parts) -> None:
        self._chat = chat
        self._parts = parts

    async def guidance(self, task: str, role: Role) -> Guidance:
        folder, users_own = Path(self._parts.chats[self._chat].folder), self._parts.folders.config / "skills"
        standing = await asyncio.to_thread(instructions_for, folder)
        chosen = await asyncio.to_thread(skills_for, task, role, folder, users_own)
        return Guidance(standing.instructions, chosen.skills, standing.problems + chosen.problems)

    def editor_context(self) -> str:
        if not self._parts.preferences.current.editor_context:
            return "The user does not share what their editor shows."
        context = context_of(self._parts.chats[self._chat].folder, self._parts.editors.windows)
        return context.describe() if context else "No editor is connected to this folder."


class ChatDiary:
    """Entries belong to the turn that wrote them, so a fork copies them and a rewind drops them."""

    def __init__(self, chat: str, parts: Parts) -> None:
        self.turn = ""
        self._chat = chat
        self._parts = parts

    async def read(self, session: str) -> list[str]:
        return await self._parts.store.read(queries.diary, self._chat, session)

    async def append(self, session: str, entries: Sequence[str]) -> None:
        await self._parts.journal.commit(
            *(DiaryEntry(self._chat, self.turn, session, each) for each in entries)
        )
