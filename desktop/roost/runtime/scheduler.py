"""The queue: a chat's turns run one at a time and in order, each as soon as it is admitted."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from roost.host.tasks import LatestTask, Tasks
from roost.model.agents import AgentStatus
from roost.model.chats import (
    Activity,
    Chat,
    Turn,
    TurnStatus,
    Wait,
    WaitReason,
)
from roost.model.errors import Code, Problem, RoostError
from roost.model.events import Event, TurnRemoved
from roost.model.operations.chatting import DiscardUnsent, StopChat
from roost.model.operations.system import RestartAgent
from roost.model.settings import Settings
from roost.model.workers import WorkerState
from roost.runtime.admission import want_of_room
from roost.runtime.conversations import Conversations
from roost.runtime.dependencies import Dependencies
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.recovery import lasting
from roost.runtime.routing.dispatch import Dispatcher
from roost.store import queries

_RECHECK_SECONDS = 2  # nothing announces that memory is free again, or that a window has reset


@dataclass
class _Queued:
    turn: Turn
    is_steering: bool = False  # being offered to the running turn, so it must not start meanwhile


class Scheduler:
    def __init__(
        self, parts: Parts, conversations: Conversations, dependencies: Dependencies, dispatcher: Dispatcher
    ) -> None:
        self._parts = parts
        self._conversations = conversations
        self._dependencies = dependencies
        self._dispatcher = dispatcher
        self._queue: dict[str, _Queued] = {}  # by turn, oldest first
        self._tasks = Tasks()
        self._rechecking = LatestTask(self._tasks.start)
        parts.journal.subscribe(self._on_event)
        dependencies.on_change = parts.writers.on_free = self._advance
        conversations.on_ended = self._on_ended

    async def restore(self) -> None:
        """Take up the tasks that were queued when Roost last ended."""
        for turn in await self._parts.store.run(queries.open_turns):
            await self._parts.writers.locate(self._parts.chats[turn.chat])
            self._queue[turn.id] = _Queued(turn)
        self._advance()

    def queued_in(self, chat: str) -> list[Turn]:
        return [each.turn for each in self._queue.values() if each.turn.chat == chat]

    async def submit(self, turn: Turn, *, steer: bool) -> Turn:
        """Take a stored turn. Gives it as it now stands, or the running turn that it joined."""
        queued = self._queue[turn.id] = _Queued(turn, steer and self._can_steer(turn))
        if queued.is_steering:
            joined = await self._conversations.steer(turn)
            queued.is_steering = False
            if joined:
                self._queue.pop(turn.id, None)
                self._parts.journal.save(TurnRemoved(turn.chat, turn.id))
                self._advance()
                return joined.turn
        self._advance()
        running = self._conversations.running().get(turn.chat)
        return running if running and running.id == turn.id else queued.turn

    async def stop(self, chat: str, problem: Problem | None = None) -> None:
        await self.stop_all([chat], problem)

    async def stop_all(self, chats: Sequence[str], problem: Problem | None = None) -> None:
        """All at once, so that none starts in another's place. Without a problem, it is a cancel."""
        for chat in chats:
            self._parts.chats.update(chat, always_allow=False)
            if not problem or problem.code is Code.CANCELLED:
                self._note_cancel(self._parts.chats[chat])
            self._hold_queue(chat)
            self._conversations.halt(chat, problem)
        self._advance()
        await asyncio.gather(*map(self._conversations.stop, chats))
        await self._parts.journal.settled()

    async def discard_all(self, chat: str) -> None:
        if chat not in self._conversations.running():
            self._note_cancel(self._parts.chats[chat])
        self._hold_queue(chat)
        self._advance()
        await self._parts.journal.settled()
        for turn in await self._parts.store.read(queries.unsent, chat):
            if turn.is_held:
                await self.remove_unsent(turn)

    async def remove_unsent(self, turn: Turn) -> None:
        """A worker keeps its record, and with it the request id that must never run again."""
        removed = TurnRemoved(turn.chat, turn.id)
        if self._parts.chats[turn.chat].worker:
            await self._parts.journal.commit(replace(turn, is_set_aside=True))
            self._parts.journal.announce(removed)
        else:
            await self._parts.journal.commit(removed)

    async def close(self) -> None:
        self._conversations.is_closing = True
        self._advance()
        problem = Problem("Roost quit during this turn.")
        await self.stop_all([*self._conversations.running()], problem)
        await self._tasks.close()

    @handles
    async def _stop(self, stop: StopChat) -> None:
        await self.stop(stop.chat)

    @handles
    async def _discard(self, discard: DiscardUnsent) -> None:
        if queued := self._queue.get(discard.turn):
            self._hold(queued)
            self._advance()
            await self._parts.journal.settled()
        found = await self._parts.store.read(queries.exchange, discard.turn)
        is_running = any(turn.id == discard.turn for turn in self._conversations.running().values())
        is_taken = is_running or (queued and queued.is_steering)
        if not found or found.turn.number is not None or is_taken:
            raise RoostError("That message is no longer waiting. It may have been sent already.")
        await self.remove_unsent(found.turn)

    @handles
    async def _restart_agent(self, restart: RestartAgent) -> None:
        agent = self._parts.roster[restart.agent]
        problem = Problem(f"{agent.info.name} was restarted during this turn.")
        chats = self._conversations.chats_with(agent)
        stopping = [self._tasks.start(self.stop(chat, problem)) for chat in chats]
        await asyncio.sleep(0)  # each turn is marked as stopped before the loss of the process could fail it
        await agent.close()
        await asyncio.gather(*stopping)
        self._parts.roster.set_hung(agent, False)
        self._parts.roster.check(restart.agent, fully=False)

    def _note_cancel(self, chat: Chat) -> None:
        if chat.stall:
            self._parts.chats.update(chat.id, stall=replace(chat.stall, is_resuming=False))
        if chat.worker and chat.status.is_open and not chat.worker.stopped_as:
            self._parts.chats.update(chat.id, worker=replace(chat.worker, stopped_as=WorkerState.CANCELLED))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Settings | AgentStatus):
            self._advance()

    def _can_steer(self, turn: Turn) -> bool:
        running = self._conversations.running().get(turn.chat)
        if not running or self.queued_in(turn.chat) or turn.prompt.is_command or turn.is_task:
            return False
        wanted, given = turn.choice, running.choice
        filled = replace(wanted, agent=wanted.agent or given.agent, model=wanted.model or given.model)
        return filled == given and turn.access is running.access

    def _advance(self) -> None:
        if self._conversations.is_closing:
            self._hold_all_but_tasks()
            return
        while self._admit():  # a chat that became blocked blocks those that wait for it, in turn
            pass
        waits = (self._parts.chats[each.turn.chat].wait for each in self._queue.values())
        if any(wait and wait.reason in (WaitReason.MEMORY, WaitReason.QUOTA) for wait in waits):
            self._rechecking.start(self._recheck())

    def _admit(self) -> bool:
        """Gives whether any chat has started, or has a new reason to wait."""
        has_changed, passed = False, set(self._conversations.running())
        for queued in tuple(self._queue.values()):
            turn, chat = queued.turn, self._parts.chats[queued.turn.chat]
            if chat.id not in passed and not queued.is_steering:
                running = self._conversations.running().values()
                wait = self._dependencies.why_wait(turn) or want_of_room(self._parts, turn, running)
                wait = wait or self._dispatcher.why_wait(turn)
                has_changed |= not wait or wait != chat.wait
                if wait:
                    self._wait(chat, wait)
                else:
                    del self._queue[turn.id]
                    self._conversations.start(turn, self._dependencies.take_handover(chat))
            passed.add(chat.id)
        return has_changed

    async def _recheck(self) -> None:
        await asyncio.sleep(_RECHECK_SECONDS)
        asyncio.get_running_loop().call_soon(self._advance)

    def _wait(self, chat: Chat, wait: Wait) -> None:
        needs_somebody = wait.reason is WaitReason.BLOCKED and wait != chat.wait
        self._parts.chats.update(
            chat.id,
            status=TurnStatus.QUEUED,
            activity=Activity.QUEUED,
            wait=wait,
            unread=chat.unread or needs_somebody,
        )

    def _on_ended(self, turn: Turn) -> None:
        # What was queued behind a turn counted on its success. After Stop, the queue is held already.
        was_cut_off = bool(turn.problem and turn.problem.code is Code.UNAVAILABLE)
        if turn.status is TurnStatus.FAILED or was_cut_off:
            self._hold_queue(turn.chat)
        self._parts.chats.update(
            turn.chat,
            # Those who wait for this chat wait for its next turn too.
            status=TurnStatus.QUEUED if self.queued_in(turn.chat) else turn.status,
            activity=Activity.IDLE,
            action="",
            updated_at=time.time(),
            unread=turn.status is not TurnStatus.INTERRUPTED or was_cut_off,
        )
        self._advance()

    def _hold_all_but_tasks(self) -> None:
        kept = lasting(
            [*self._conversations.running().values(), *(each.turn for each in self._queue.values())]
        )
        for queued in tuple(self._queue.values()):
            if queued.turn.id not in kept:
                self._hold(queued)

    def _hold_queue(self, chat: str) -> None:
        for turn in self.queued_in(chat):
            self._hold(self._queue[turn.id])

    def _hold(self, queued: _Queued) -> None:
        """A held message is a turn that ended before it began. Sending it again makes a new one."""
        turn = queued.turn = replace(queued.turn, status=TurnStatus.INTERRUPTED)
        del self._queue[turn.id]
        self._parts.journal.save(turn)
        if turn.chat not in self._conversations.running() and not self.queued_in(turn.chat):
            self._dependencies.forget(turn.chat)
            self._parts.chats.update(turn.chat, status=turn.status, activity=Activity.IDLE, wait=None)
