"""Deleting a chat with its worktree, removing a landed worktree alone, and recreating one that is gone."""

import asyncio
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.landing import Cleanup
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.landing import PlanCleanup, RemoveWorktree
from roost.model.operations.parallel import PlanDelete, RecreateWorktree
from roost.model.worktrees import CommandName, Removal, Worktree, WorktreeState
from roost.runtime.cleanup import is_landed, sizes
from roost.runtime.conversations import Conversations
from roost.runtime.dependencies import Dependencies
from roost.runtime.drafting import Drafting
from roost.runtime.handlers import handles
from roost.runtime.landing_check import clear_scratch
from roost.runtime.memory.summaries import archive
from roost.runtime.parts import Parts
from roost.runtime.places import idle_worktree, present_folder, refuse_if_landing
from roost.runtime.project_commands import approved_command, tear_down
from roost.runtime.runs import Runs
from roost.runtime.worktrees import refuse_if_missing
from roost.workspace.git import Git
from roost.workspace.removal import check_confirmed, plan_removal, remove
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
        await self._parts.worktrees.check(plan.chat)
        if not (worktree := await self._own_worktree(chat := self._deletable(plan.chat))):
            return Removal()
        try:
            return Removal(worktree, await plan_removal(Git(self._parts.launcher, worktree.source), worktree))
        except RoostError as error:
            raise RoostError(
                f"“{chat.title}” cannot be deleted. {error}", error.problem.diagnostic
            ) from error

    @handles
    async def delete(self, delete: DeleteChat) -> None:
        if delete.archive and self._parts.chats[delete.chat].is_private:
            raise RoostError("A private chat archives nothing, so it was not deleted.")
        if delete.archive:
            await self._parts.memories.records.require_room()  # or only its worktree would go
        if (await self._plan(PlanDelete(delete.chat))).worktree:  # a refusal ends no process
            await self._remove_worktree(delete)
        chat = self._deletable(delete.chat)
        if delete.archive:
            await archive(self._parts, chat)
        await self._parts.chats.remove(chat.id)
        await self._conversations.forget(chat.id)
        await self._parts.checkpoints.forget(chat.id, Path(chat.home))
        await self._drafting.remove_unused_attachments()
        await self._parts.memories.records.announce()  # the records for this chat alone went with it

    @handles
    async def _plan_cleanup(self, plan: PlanCleanup) -> list[Cleanup]:
        project, _ = await self._parts.projects.require(plan.project)
        found = await sizes(self._parts, project.folder)
        return [await self._with_terms(each) if each.is_landed else each for each in found]

    @handles
    async def _remove_landed(self, wanted: RemoveWorktree) -> None:
        parts, chat = self._parts, self._parts.chats[wanted.chat]
        idle_worktree(parts, chat.id)
        await parts.projects.require_for(chat)
        await present_folder(parts, chat)
        await approved_command(parts, chat, CommandName.TEARDOWN)
        async with parts.worktrees.holding(chat.id) as worktree:
            refuse_if_missing(worktree, chat.id)
            ignored = await plan_removal(Git(parts.launcher, worktree.source), worktree)
            if not await is_landed(parts, worktree):
                raise RoostError(f"{worktree.branch} has work that has not landed, so its worktree stays.")
            check_confirmed(ignored, wanted.ignored)
            await self._runs.stop(chat.id)
            for each in parts.chats.sharing(idle_worktree(parts, chat.id)):
                await self._conversations.stop(parts.chats.stopped(each.id).id)
                await self._conversations.release(each.id)
            await self._take_away(chat, worktree, wanted.ignored, WorktreeState.REMOVED)
        await parts.journal.commit()

    @handles
    async def _recreate(self, wanted: RecreateWorktree) -> None:
        parts = self._parts
        await parts.projects.require_for(parts.chats[wanted.chat])
        async with parts.worktrees.holding(wanted.chat) as worktree:
            if not worktree.is_gone:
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
            if worktree := await self._own_worktree(chat := self._deletable(delete.chat)):
                await self._take_away(chat, worktree, delete.ignored, WorktreeState.MISSING)

    async def _take_away(
        self, chat: Chat, worktree: Worktree, confirmed: Collection[str], state: WorktreeState
    ) -> None:
        parts, git = self._parts, Git(self._parts.launcher, worktree.source)
        if worktree.is_there:
            check_confirmed(await plan_removal(git, worktree), confirmed)
            if await tear_down(parts, chat, worktree):
                try:
                    confirmed = await plan_removal(git, worktree)  # with its own logs and caches
                except RoostError as error:
                    message = f"The `teardown` command left something behind, so the worktree stays. {error}"
                    raise RoostError(message, error.problem.diagnostic) from error
        await remove(git, worktree, confirmed)
        parts.chats.set_worktree_state(worktree, state)
        with suppress(RoostError, OSError):  # the next landing makes it anew
            await clear_scratch(parts, chat)

    async def _with_terms(self, landed: Cleanup) -> Cleanup:
        try:
            worktree = idle_worktree(self._parts, landed.chat)
            ignored = await plan_removal(Git(self._parts.launcher, worktree.source), worktree)
        except RoostError as error:
            return replace(landed, refusal=error.problem)
        return replace(landed, ignored=ignored)

    def _deletable(self, chat_id: str) -> Chat:
        refuse_if_landing(chat := self._parts.chats.stopped(chat_id))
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
