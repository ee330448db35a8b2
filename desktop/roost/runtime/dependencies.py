"""Chats that wait for others: when they may start, and what blocks them."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from roost.host.tasks import Tasks
from roost.model.chats import Chat, Turn, TurnStatus, Wait, WaitReason
from roost.model.errors import Problem, RoostError
from roost.model.operations.parallel import WaitFor
from roost.runtime.handlers import handles
from roost.runtime.handover import NOTHING, Handover, gather
from roost.runtime.parts import Parts
from roost.runtime.privacy import check_parent

_SETBACKS = {TurnStatus.FAILED: "failed", TurnStatus.INTERRUPTED: "was stopped"}


@dataclass
class _Gathering:
    parents: tuple[tuple[str, float], ...]  # each with the end of its last turn
    task: asyncio.Task[Handover | Problem]


class Dependencies:
    def __init__(self, parts: Parts) -> None:
        self.on_change: Callable[[], None] = lambda: None  # the scheduler should look again
        self._parts = parts
        self._gatherings: dict[str, _Gathering] = {}  # by chat
        self._committing = asyncio.Lock()  # two dependants of one parent would race for its index
        self._tasks = Tasks()

    def parents_of(self, chat: Chat) -> list[Chat]:
        """Those whose results it has not had yet."""
        return [self._parts.chats[parent] for parent in chat.awaited if parent in self._parts.chats]

    def waiting_for(self, parent: str) -> list[Chat]:
        return [chat for chat in self._parts.chats if chat.status.is_open and parent in chat.awaited]

    def check(self, chat: Chat, parents: Iterable[str]) -> None:
        for parent in (self._parts.chats[each] for each in parents):
            check_parent(chat, parent)
            if parent.id == chat.id:
                raise RoostError("A task cannot wait for itself.")
            if chat.id in self._ancestors(parent):
                raise RoostError(f"That would be a cycle: “{parent.title}” already waits for “{chat.title}”.")

    def why_wait(self, turn: Turn) -> Wait | None:
        chat = self._parts.chats[turn.chat]
        if not (parents := self.parents_of(chat)):
            return None
        for parent in parents:
            if setback := "is blocked" if parent.is_blocked else _SETBACKS.get(parent.status):
                return Wait(WaitReason.BLOCKED, f"Blocked: “{parent.title}” {setback}.")
        if unfinished := [parent for parent in parents if parent.status.is_open]:
            others = f" and {len(unfinished) - 1} more" if unfinished[1:] else ""
            return Wait(WaitReason.PARENTS, f"Waits for “{unfinished[0].title}”{others}.")
        if not (task := self._gathering(chat, turn, parents)).done():
            return Wait(WaitReason.PARENTS, "Gathers the results that it waited for.")
        if isinstance(problem := task.result(), Problem):
            return Wait(WaitReason.BLOCKED, f"Blocked: {problem.message}", problem.diagnostic)
        return None

    def take_handover(self, chat: Chat) -> Handover:
        """For a turn that `why_wait` has just let through."""
        gathering = self._gatherings.pop(chat.id, None)
        if not gathering or not self.parents_of(chat):
            return NOTHING
        handover = gathering.task.result()
        assert isinstance(handover, Handover)
        return handover

    def forget(self, chat: str) -> None:
        """What was gathered for it is gathered afresh next time."""
        self._gatherings.pop(chat, None)

    async def close(self) -> None:
        await self._tasks.close()

    @handles
    async def _wait_for(self, wait: WaitFor) -> None:
        chat = self._parts.chats[wait.chat]
        if wait.on:
            self.check(chat, [wait.parent])
            if chat.status is not TurnStatus.QUEUED:
                raise RoostError(f"“{chat.title}” is not queued, so it cannot wait for another task.")
        self._parts.chats.set_parents(chat.id, [wait.parent], on=wait.on)
        self.on_change()
        await self._parts.journal.commit()

    def _ancestors(self, chat: Chat) -> set[str]:
        found: set[str] = set()
        unvisited = [chat]
        while unvisited:
            new = set(unvisited.pop().waits_for) - found
            found |= new
            unvisited += (self._parts.chats[each] for each in new if each in self._parts.chats)
        return found

    def _gathering(self, chat: Chat, turn: Turn, parents: list[Chat]) -> asyncio.Task[Handover | Problem]:
        state = tuple((parent.id, parent.updated_at) for parent in parents)
        if chat.id not in self._gatherings or self._gatherings[chat.id].parents != state:
            task = self._tasks.start(self._gather(chat, turn, parents))
            task.add_done_callback(lambda _: self.on_change())
            self._gatherings[chat.id] = _Gathering(state, task)
        return self._gatherings[chat.id].task

    async def _gather(self, chat: Chat, turn: Turn, parents: list[Chat]) -> Handover | Problem:
        try:
            async with self._committing:
                return await gather(self._parts, chat, turn.access, parents)
        except RoostError as error:
            return error.problem
