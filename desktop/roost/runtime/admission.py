"""Why a turn may not start yet."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import psutil

from roost.model import limits
from roost.model.chats import Access, Chat, Turn, Wait, WaitReason
from roost.runtime.dependencies import Dependencies
from roost.runtime.parts import Parts
from roost.workspace.checkouts import checkout_of


class Admission:
    def __init__(self, parts: Parts, dependencies: Dependencies) -> None:
        self._parts = parts
        self._dependencies = dependencies
        self._checkouts: dict[str, Path] = {}  # by chat

    async def locate(self, chat: Chat) -> Path:
        """Called before a chat's turn is queued, so that the rest need not touch the disk."""
        own = Path(chat.worktree.path) if chat.worktree else None
        self._checkouts[chat.id] = own or await asyncio.to_thread(checkout_of, Path(chat.folder))
        return self._checkouts[chat.id]

    def why_wait(self, turn: Turn, running: Sequence[Turn]) -> Wait | None:
        if wait := self._dependencies.why_wait(turn):
            return wait
        if writer := self.writer_beside(turn, running):
            return Wait(WaitReason.CHECKOUT, f"“{writer.title}” is writing in this checkout.")
        return self._want_of_room(running) if turn.is_task else None

    def writer_beside(self, turn: Turn, running: Sequence[Turn]) -> Chat | None:
        if turn.access is Access.READ_ONLY:
            return None
        writers = (self._parts.chats[other.chat] for other in running if other.access is Access.WRITE)
        return next(
            (chat for chat in writers if self._checkouts[chat.id] == self._checkouts[turn.chat]), None
        )

    def _want_of_room(self, running: Sequence[Turn]) -> Wait | None:
        settings = self._parts.preferences.current
        if sum(turn.is_task for turn in running) >= settings.tasks_at_once:
            return Wait(
                WaitReason.SLOT, f"Waits for a free place: the queue runs {settings.tasks_at_once} at once."
            )
        if psutil.virtual_memory().available < settings.free_memory_mib * limits.MIB:
            return Wait(
                WaitReason.MEMORY,
                f"Waits for memory: less than {settings.free_memory_mib} MiB is available. "
                "The limit is in Settings.",
            )
        return None
