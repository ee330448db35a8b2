"""Whether a chat's worktree is there and on which branch, and the lock under which that changes."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from roost.host.launcher import Launcher
from roost.model.errors import RoostError
from roost.model.operations.parallel import CheckWorktree
from roost.model.worktrees import Worktree, WorktreeState
from roost.runtime.chats import Chats
from roost.runtime.handlers import handles
from roost.workspace.checkouts import branch_of
from roost.workspace.worktrees import is_present


class Worktrees:
    def __init__(self, chats: Chats, launcher: Launcher) -> None:
        self._launcher = launcher
        self._chats = chats
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by path

    @asynccontextmanager
    async def holding(self, chat: str) -> AsyncIterator[Worktree]:
        """For making, setting up or removing it. Gives it as it stands on the disk."""
        async with self._locks[self._of(chat).path]:
            yield await self._look(chat)

    async def require(self, chat: str) -> None:
        await self.check(chat)
        if worktree := self._chats[chat].worktree:
            refuse_if_missing(worktree, chat)

    async def check(self, chat: str) -> None:
        worktree = self._chats[chat].worktree
        if worktree and not self._locks[worktree.path].locked():
            async with self.holding(chat):
                pass

    @handles
    async def _check(self, check: CheckWorktree) -> None:
        await self.check(check.chat)

    async def _look(self, chat: str) -> Worktree:
        worktree = self._of(chat)
        if worktree.state is not WorktreeState.PLANNED:
            is_there = await asyncio.to_thread(is_present, worktree)
            if not is_there and not worktree.is_gone:
                self._chats.set_worktree_state(worktree, WorktreeState.MISSING)
            elif is_there and worktree.is_gone:
                self._chats.set_worktree_state(worktree, WorktreeState.READY)  # it was only moved for a while
            if is_there:
                self._follow(worktree, await branch_of(worktree.path, self._launcher))
        return self._of(chat)

    def _follow(self, worktree: Worktree, branch: str | None) -> None:
        """An agent or the user may have switched it to another branch."""
        for chat in self._chats.sharing(worktree):
            if chat.worktree and branch not in (None, chat.worktree.branch):
                self._chats.update(
                    chat.id, branch=branch, worktree=replace(chat.worktree, branch=branch or "")
                )

    def _of(self, chat: str) -> Worktree:
        if worktree := self._chats[chat].worktree:
            return worktree
        raise RoostError(f"“{self._chats[chat].title}” has no worktree.")


def refuse_if_missing(worktree: Worktree, chat: str) -> None:
    if worktree.is_gone:
        is_removed = worktree.state is WorktreeState.REMOVED
        fate = "was removed after its work had landed" if is_removed else f"is gone from {worktree.path}"
        raise RoostError(
            f"The worktree of {worktree.branch} {fate}. "
            f"Recreate it in the window, or with: roost recreate {chat}"
        )
