"""One writer at a time in a checkout: an agent's turn, or Roost itself.

A worker borrows its parent's turn there, since the parent may be waiting for it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.runtime.chats import Chats
from roost.workspace.checkouts import checkout_of

_WRITING = "writing"


class Writers:
    def __init__(self, chats: Chats) -> None:
        self.on_free: Callable[[], None] = lambda: None
        self.on_leave: Callable[[Path], None] = lambda _: None
        self._chats = chats
        self._checkouts: dict[str, Path] = {}  # by chat
        self._writing: dict[Path, dict[str, str]] = {}  # what each chat does there; a borrower comes last

    async def locate(self, chat: Chat) -> Path:
        """The top of its checkout. Called before its turn is queued, so the rest need not touch the disk."""
        own = Path(chat.worktree.path) if chat.worktree else None
        self._checkouts[chat.id] = own or await asyncio.to_thread(checkout_of, Path(chat.folder))
        return self._checkouts[chat.id]

    def checkout_of(self, chat: str) -> Path | None:
        return self._checkouts.get(chat)

    def obstacle(self, chat: str, *, may_borrow: bool = False) -> str | None:
        """A sentence about who is writing in a located chat's checkout."""
        if not (writers := self._writing.get(self._checkouts[chat])):
            return None
        (writer, doing), worker = next(reversed(writers.items())), self._chats[chat].worker
        if may_borrow and worker and (writer, doing) == (worker.parent, _WRITING):
            return None
        return f"{self._name(writer)} is {doing} in this checkout."

    def enter(self, chat: str, doing: str = _WRITING) -> None:
        self._writing.setdefault(self._checkouts[chat], {})[chat] = doing

    def leave(self, chat: str) -> None:
        del self._writing[self._checkouts[chat]][chat]
        self.on_leave(self._checkouts[chat])

    @asynccontextmanager
    async def reserving(self, chat: Chat, doing: str) -> AsyncIterator[Path]:
        """For Roost's own work in a chat's checkout, such as "committing". Turns wait meanwhile."""
        checkout = await self.locate(chat)
        if obstacle := self.obstacle(chat.id):
            raise RoostError(f"{obstacle} Try again when that has ended.")
        self.enter(chat.id, doing)
        try:
            yield checkout
        finally:
            self.leave(chat.id)
            self.on_free()

    def _name(self, chat: str) -> str:
        """It is stored with the chat that waits."""
        if chat not in self._chats:
            return "A chat"
        return "A private chat" if self._chats[chat].is_private else f"“{self._chats[chat].title}”"
