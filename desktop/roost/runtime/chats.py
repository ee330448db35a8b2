"""The chats' current rows, held in memory so that a change to one is never a race."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from roost.model.chats import Access, Chat, first_line
from roost.model.errors import Code, RoostError
from roost.model.events import ChatRemoved
from roost.model.memory import DEFAULT_SWITCHES, Switches
from roost.model.operations.chatting import UpdateChat
from roost.model.operations.reading import ListChats
from roost.model.worktrees import Worktree, WorktreeState
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal
from roost.runtime.workers.index import WorkerIndex
from roost.store.changes import Change

TITLE_LENGTH = 80


class Chats:
    def __init__(self, journal: Journal, stored: list[Chat]) -> None:
        self.first_switches: Callable[[str], Switches] = lambda _: DEFAULT_SWITCHES  # by project
        self._journal = journal
        self._by_id = {chat.id: chat for chat in stored}
        self.workers = WorkerIndex()
        for chat in stored:
            self.workers.add(chat)

    def __iter__(self) -> Iterator[Chat]:
        return iter(self._by_id.values())

    def __contains__(self, chat_id: str) -> bool:
        return chat_id in self._by_id

    def __getitem__(self, chat_id: str) -> Chat:
        if chat_id not in self._by_id:
            raise RoostError(f"There is no chat {chat_id}.", code=Code.NOT_FOUND)
        return self._by_id[chat_id]

    def stopped(self, chat_id: str) -> Chat:
        chat = self[chat_id]
        if chat.status.is_open:
            raise RoostError(f"“{chat.title}” is still working. Stop it first.")
        return chat

    async def add(self, chat: Chat, *contents: Change) -> None:
        if not chat.turn_count and chat.memory == DEFAULT_SWITCHES:  # a fork keeps those of its source
            chat = replace(chat, memory=self.first_switches(chat.project))
        self._by_id[chat.id] = chat  # first, since whoever hears of it may ask for it at once
        self.workers.add(chat)
        try:
            await self._journal.commit(chat, *contents)
        except RoostError:
            self.workers.remove(self._by_id.pop(chat.id))
            raise

    def update(self, chat_id: str, **changes: Any) -> Chat:
        chat = replace(self[chat_id], **changes)
        if chat != self._by_id[chat_id]:
            self._by_id[chat_id] = chat
            self._journal.save(chat)
        return chat

    def hand_to(self, chat_id: str, agent: str) -> None:
        """Each agent keeps its own record of the conversation, and takes that up again when it returns."""
        chat = self[chat_id]
        if chat.agent != agent:
            parked = chat.parked | ({chat.agent: chat.bookmark} if chat.agent and chat.bookmark else {})
            bookmark = parked.pop(agent, None)
            models = chat.parked_models | ({chat.agent: chat.model} if chat.agent and chat.model else {})
            self.update(
                chat_id,
                agent=agent,
                bookmark=bookmark,
                parked=parked,
                parked_models=models,
                context=None,
                model=None,
            )

    def sharing(self, worktree: Worktree) -> list[Chat]:
        return [chat for chat in self if chat.worktree and chat.worktree.path == worktree.path]

    def worktree_holding(self, folder: str) -> Worktree | None:
        above = {str(each) for each in (PurePath(folder), *PurePath(folder).parents)}
        return next((each.worktree for each in self if each.worktree and each.worktree.path in above), None)

    def busy_workers(self, project: str, owner: str) -> list[Chat]:
        return [chat for each in self.workers.of(project, owner) if (chat := self[each]).status.is_open]

    def set_parents(self, chat_id: str, parents: Collection[str], *, on: bool) -> None:
        """One that is added again is waited for again."""
        chat = self[chat_id]
        kept = [each for each in chat.waits_for if on or each not in parents]
        self.update(
            chat_id,
            waits_for=tuple(dict.fromkeys([*kept, *(parents if on else ())])),
            heard_from=tuple(each for each in chat.heard_from if each not in parents),
        )

    def set_worktree_state(self, worktree: Worktree, state: WorktreeState) -> None:
        for chat in self.sharing(worktree):
            assert chat.worktree
            self.update(chat.id, worktree=replace(chat.worktree, state=state))

    async def remove(self, chat_id: str) -> None:
        chat = self._by_id.pop(self.stopped(chat_id).id)
        self.workers.remove(chat)
        try:
            await self._journal.commit(ChatRemoved(chat_id))
        except RoostError:
            self._by_id[chat_id] = chat
            self.workers.add(chat)
            raise
        for dependant in [each for each in self if chat_id in each.waits_for]:
            self.set_parents(dependant.id, [chat_id], on=False)

    @handles
    async def _list(self, _: ListChats) -> list[Chat]:
        return sorted(self, key=lambda chat: -chat.updated_at)

    @handles
    async def _update(self, update: UpdateChat) -> Chat:
        changes: dict[str, Any] = {
            "pinned": update.pinned,
            "archived": update.archived,
            "unread": update.unread,
        }
        if update.title is not None:
            changes["title"] = first_line(update.title, TITLE_LENGTH)
            changes["is_renamed"] = True
            if not changes["title"]:
                raise RoostError("A chat's name cannot be empty.")
        if update.read_only is not None:
            if self[update.chat].worker:
                raise RoostError("A worker keeps the access that its owner gave it. Fork it to change that.")
            self.stopped(update.chat)  # an agent learns its access when its session opens
            changes["access"] = Access.READ_ONLY if update.read_only else Access.WRITE
        chat = self.update(
            update.chat, **{name: value for name, value in changes.items() if value is not None}
        )
        await self._journal.commit()
        return chat
