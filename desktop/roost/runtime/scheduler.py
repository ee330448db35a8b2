"""The queue: a chat's turns run one at a time and in order, each as soon as it is admitted."""

import asyncio
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from roost.host.tasks import LatestTask, Tasks
from roost.model.agents import Agent
from roost.model.chats import (
    Access,
    Activity,
    Billing,
    Chat,
    Prompt,
    Turn,
    TurnStatus,
    Wait,
    WaitReason,
    new_id,
)
from roost.model.errors import Problem, RoostError
from roost.model.events import Event, TurnRemoved
from roost.model.operations.chatting import DiscardUnsent, StopChat
from roost.model.operations.system import RestartAgent
from roost.model.settings import Settings
from roost.runtime.admission import Admission
from roost.runtime.conversation import Conversation
from roost.runtime.dependencies import Dependencies
from roost.runtime.handlers import handles
from roost.runtime.handover import Handover
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.preparation import Preparation
from roost.runtime.recovery import lasting
from roost.store import queries

log = logging.getLogger(__name__)

_MEMORY_RECHECK_SECONDS = 2  # nothing announces that memory is free again


@dataclass
class _Queued:
    turn: Turn
    is_steering: bool = False  # being offered to the running turn, so it must not start meanwhile


class Scheduler:
    def __init__(self, parts: Parts, dependencies: Dependencies) -> None:
        self._parts = parts
        self._dependencies = dependencies
        self._admission = Admission(parts, dependencies)
        self._preparation = Preparation(parts, dependencies)
        self._queue: dict[str, _Queued] = {}  # by turn, oldest first
        self._conversations: dict[str, Conversation] = {}
        self._running: dict[str, asyncio.Task[None]] = {}  # by chat
        self._is_closing = False
        self._tasks = Tasks()
        self._rechecking = LatestTask(self._tasks.start)
        parts.journal.subscribe(self._on_event)
        dependencies.on_change = self._advance

    async def restore(self) -> None:
        """Take up the tasks that were queued when Roost last ended."""
        for turn in await self._parts.store.run(queries.open_turns):
            await self._admission.locate(self._parts.chats[turn.chat])
            self._queue[turn.id] = _Queued(turn)
        self._advance()

    def live_turns(self) -> Iterator[LiveTurn]:
        return (live for chat in self._running if (live := self._conversations[chat].live))

    def open_sessions(self) -> dict[str, Agent]:
        """By chat, for those that are not asleep."""
        keepers = ((chat, conversation.keeper) for chat, conversation in self._conversations.items())
        return {chat: keeper.agent for chat, keeper in keepers if keeper.agent and keeper.session}

    def queued_in(self, chat: str) -> list[Turn]:
        return [each.turn for each in self._queue.values() if each.turn.chat == chat]

    async def expect(self, chat: Chat) -> None:
        """Before a turn of this chat is submitted."""
        await self._admission.locate(chat)

    async def submit(self, turn: Turn, *, steer: bool) -> Turn:
        """Take a stored turn. Gives it as it now stands, or the running turn that it joined."""
        queued = self._queue[turn.id] = _Queued(turn, steer and self._can_steer(turn))
        if queued.is_steering:
            joined = await self._conversations[turn.chat].steer(turn.prompt)
            queued.is_steering = False
            if joined:
                self._queue.pop(turn.id, None)
                self._parts.journal.save(TurnRemoved(turn.chat, turn.id))
                self._advance()
                return joined.turn
        self._advance()
        return next((live.turn for live in self.live_turns() if live.turn.id == turn.id), queued.turn)

    async def stop(self, chat: str, problem: Problem | None = None) -> None:
        self._parts.chats.update(chat, always_allow=False)
        self._hold_queue(chat)
        self._advance()
        conversation = self._conversations.get(chat)
        if conversation and conversation.live:
            conversation.live.halt(TurnStatus.INTERRUPTED, problem)
            await asyncio.wait([self._running[chat]])
        await self.end_processes(chat)
        await self._parts.journal.settled()

    async def end_processes(self, chat: str) -> None:
        """Those that a stopped chat has left running."""
        if (conversation := self._conversations.get(chat)) and not conversation.live:
            await conversation.keeper.end_processes()

    async def release(self, chat: str) -> None:
        """Let go of a stopped chat's session, for another program to use or to reopen at another point."""
        if conversation := self._conversations.get(chat):
            await conversation.keeper.release()

    async def forget(self, chat: str) -> None:
        if conversation := self._conversations.pop(chat, None):
            await conversation.keeper.end_processes()
            await conversation.close()

    async def close(self) -> None:
        self._is_closing = True
        self._advance()
        problem = Problem("Roost quit during this turn.")
        await asyncio.gather(*(self.stop(chat, problem) for chat in tuple(self._running)))
        await asyncio.gather(*(conversation.close() for conversation in self._conversations.values()))
        await self._tasks.close()

    @handles
    async def _stop(self, stop: StopChat) -> None:
        await self.stop(stop.chat)

    @handles
    async def _discard(self, discard: DiscardUnsent) -> None:
        if queued := self._queue.get(discard.turn):
            self._hold(queued)
            self._advance()
        found = await self._parts.store.run(queries.exchange, discard.turn)
        is_taken = (queued and queued.is_steering) or any(
            each.turn.id == discard.turn for each in self.live_turns()
        )
        if not found or found.turn.number is not None or is_taken:
            raise RoostError("That message is no longer waiting. It may have been sent already.")
        await self._parts.journal.commit(TurnRemoved(found.turn.chat, discard.turn))

    @handles
    async def _restart_agent(self, restart: RestartAgent) -> None:
        agent = self._parts.roster[restart.agent]
        problem = Problem(f"{agent.info.name} was restarted during this turn.")
        chats = [
            chat for chat, conversation in self._conversations.items() if conversation.keeper.agent is agent
        ]
        stopping = [self._tasks.start(self.stop(chat, problem)) for chat in chats]
        await asyncio.sleep(0)  # each turn is marked as stopped before the loss of the process could fail it
        await agent.close()
        await asyncio.gather(*stopping)
        self._parts.roster.set_hung(agent, False)
        self._parts.roster.check(restart.agent, fully=False)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Settings):
            for conversation in self._conversations.values():
                if not conversation.live:
                    conversation.keeper.sleep_when_idle()
            self._advance()

    def _can_steer(self, turn: Turn) -> bool:
        running = next((live.turn for live in self.live_turns() if live.turn.chat == turn.chat), None)
        if not running or self.queued_in(turn.chat) or turn.prompt.is_command or turn.is_task:
            return False
        same_choice = replace(turn.choice, agent=running.choice.agent) == running.choice
        return same_choice and turn.access is running.access

    def _advance(self) -> None:
        if self._is_closing:
            self._hold_all_but_tasks()
            return
        while self._admit():  # a chat that became blocked blocks those that wait for it, in turn
            pass
        waits = (self._parts.chats[each.turn.chat].wait for each in self._queue.values())
        if any(wait and wait.reason is WaitReason.MEMORY for wait in waits):
            self._rechecking.start(self._recheck())

    def _admit(self) -> bool:
        """Gives whether any chat's reason to wait has changed."""
        has_changed, passed = False, set(self._running)
        for queued in tuple(self._queue.values()):
            turn, chat = queued.turn, self._parts.chats[queued.turn.chat]
            if chat.id not in passed and not queued.is_steering:
                wait = self._admission.why_wait(turn, self._running_turns())
                has_changed |= wait != chat.wait
                if wait:
                    self._wait(chat, wait)
                else:
                    del self._queue[turn.id]
                    self._start(turn, self._dependencies.take_handover(chat))
            passed.add(chat.id)
        return has_changed

    async def _recheck(self) -> None:
        await asyncio.sleep(_MEMORY_RECHECK_SECONDS)
        asyncio.get_running_loop().call_soon(self._advance)

    def _running_turns(self) -> list[Turn]:
        return [live.turn for live in self.live_turns()]

    def _wait(self, chat: Chat, wait: Wait) -> None:
        needs_somebody = wait.reason is WaitReason.BLOCKED and wait != chat.wait
        self._parts.chats.update(
            chat.id,
            status=TurnStatus.QUEUED,
            activity=Activity.QUEUED,
            wait=wait,
            unread=chat.unread or needs_somebody,
        )

    def _start(self, turn: Turn, handover: Handover | None) -> LiveTurn:
        if turn.chat not in self._conversations:
            self._conversations[turn.chat] = Conversation(
                turn.chat, self._parts, self._preparation, self._start_unprompted
            )
        conversation = self._conversations[turn.chat]
        live = conversation.begin(turn)
        self._running[turn.chat] = self._tasks.start(self._see_through(conversation, live, handover))
        return live

    def _start_unprompted(self, conversation: Conversation) -> None:
        chat = self._parts.chats[conversation.chat]
        if self._is_closing or not conversation.keeper.agent:
            return
        status = self._parts.roster.status(conversation.keeper.agent.info.id)
        turn = Turn(
            *(new_id(), chat.id, Prompt(), chat.choice, time.time(), conversation.keeper.access),
            agent_name=status.info.name,
            reason="went on by itself",
            billing=status.probe.billing if status.probe else Billing.UNKNOWN,
        )
        # It cannot be made to wait for the checkout, but it can be kept from writing there.
        may_write = chat.access is Access.WRITE and not self._admission.writer_beside(
            turn, self._running_turns()
        )
        live = self._start(turn if may_write else replace(turn, access=Access.READ_ONLY), None)
        live.runs_on(self._parts.roster.program(status.info.id))

    async def _see_through(
        self, conversation: Conversation, live: LiveTurn, handover: Handover | None
    ) -> None:
        try:
            await conversation.carry(live, handover)
        finally:
            turn = conversation.finish()
            del self._running[turn.chat]
            log.info("Turn %s of chat %s: %s", turn.id, turn.chat, turn.status)
            # What was queued behind a turn counted on its success. After Stop, the queue is held already.
            if turn.status is TurnStatus.FAILED:
                self._hold_queue(turn.chat)
            self._parts.chats.update(
                turn.chat,
                # Those who wait for this chat wait for its next turn too.
                status=TurnStatus.QUEUED if self.queued_in(turn.chat) else turn.status,
                activity=Activity.IDLE,
                action="",
                updated_at=time.time(),
                unread=turn.status is not TurnStatus.INTERRUPTED,
            )
            self._advance()

    def _hold_all_but_tasks(self) -> None:
        kept = lasting([*self._running_turns(), *(each.turn for each in self._queue.values())])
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
        if turn.chat not in self._running and not self.queued_in(turn.chat):
            self._dependencies.forget(turn.chat)
            self._parts.chats.update(turn.chat, status=turn.status, activity=Activity.IDLE, wait=None)
