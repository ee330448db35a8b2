"""Deleting a chat with its worktree, and recreating a worktree that somebody else deleted."""

import asyncio
import os

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.parallel import PlanDelete, RecreateWorktree
from roost.model.worktrees import Removal, Worktree, WorktreeState
from roost.runtime.conversations import Conversations
from roost.runtime.dependencies import Dependencies
from roost.runtime.drafting import Drafting
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.runs import Runs
from roost.workspace.git import Git
from roost.workspace.removal import plan_removal, remove
from roost.workspace.worktrees import recreate


class Deletion:
    def __init__(
        self,
        parts: Parts,
        conversations: Conversations,
        dependencies: Dependencies,
        runs: Runs,
        drafting: Drafting,
    ) -> None:
        self._parts = parts
        self._conversations = conversations
        self._dependencies = dependencies
        self._runs = runs
        self._drafting = drafting

    @handles
    async def _plan(self, plan: PlanDelete) -> Removal:
        if not (worktree := await self._own_worktree(self._deletable(plan.chat))):
            return Removal()
        return Removal(worktree, await plan_removal(Git(self._parts.launcher, worktree.source), worktree))

    @handles
    async def _delete(self, delete: DeleteChat) -> None:
        if (await self._plan(PlanDelete(delete.chat))).worktree:  # a refusal ends no process
            await self._remove_worktree(delete)
        await self._parts.chats.remove(self._deletable(delete.chat).id)
        await self._conversations.forget(delete.chat)
        await self._drafting.remove_unused_attachments()

    @handles
    async def _recreate(self, wanted: RecreateWorktree) -> None:
        parts = self._parts
        await parts.projects.require_for(parts.chats[wanted.chat])
        async with parts.worktrees.holding(wanted.chat) as worktree:
            if worktree.state is not WorktreeState.MISSING:
                raise RoostError(f"The worktree of {worktree.branch} is not missing.")
            await self._runs.stop(wanted.chat)
            for chat in parts.chats.sharing(worktree):  # their agents still stand in the folder that is gone
                await self._conversations.release(parts.chats.stopped(chat.id).id)
            await recreate(Git(parts.launcher, worktree.source), worktree, lambda _: None)
            parts.chats.set_worktree_state(worktree, WorktreeState.CREATED)
        await parts.journal.commit()

    async def _remove_worktree(self, delete: DeleteChat) -> None:
        async with self._parts.worktrees.holding(delete.chat):
            await self._runs.stop(delete.chat)
            await self._conversations.stop(self._deletable(delete.chat).id)
            if worktree := await self._own_worktree(self._deletable(delete.chat)):
                await remove(Git(self._parts.launcher, worktree.source), worktree, delete.ignored)
                self._parts.chats.set_worktree_state(worktree, WorktreeState.MISSING)

    def _deletable(self, chat_id: str) -> Chat:
        chat = self._parts.chats.stopped(chat_id)
        if waiting := self._dependencies.waiting_for(chat_id):
            raise RoostError(
                f"“{waiting[0].title}” waits for “{chat.title}”. Stop it, or end that wait, first."
            )
        return chat

    async def _own_worktree(self, chat: Chat) -> Worktree | None:
        """None also where there is nothing on the disk to look after."""
        worktree = chat.worktree
        if not worktree or len(self._parts.chats.sharing(worktree)) > 1:
            return None
        places = (
            [worktree.path] if worktree.state is WorktreeState.PLANNED else [worktree.path, worktree.source]
        )
        return worktree if await asyncio.to_thread(any, map(os.path.lexists, places)) else None
