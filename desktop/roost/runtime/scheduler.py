"""Which turn runs when: one at a time in a chat, and one writer at a time in a checkout."""

import asyncio
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from roost.host.tasks import Tasks
from roost.model.agents import Agent
from roost.model.chats import Access, Activity, Billing, Prompt, Turn, TurnStatus, Wait, WaitReason, new_id
from roost.model.errors import Problem, RoostError
from roost.model.events import Event, TurnRemoved
from roost.model.operations.chatting import DiscardUnsent, StopChat
from roost.model.operations.system import RestartAgent
from roost.model.settings import Settings
from roost.runtime.conversation import Conversation
from roost.runtime.handlers import handles
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.store import queries

log = logging.getLogger(__name__)


@dataclass
class _Queued:
    turn: Turn
    is_steering: bool = False  # being offered to the running turn, so it must not start meanwhile


class Scheduler:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._queue: dict[str, _Queued] = {}  # by turn, oldest first
        self._conversations: dict[str, Conversation] = {}
        self._checkouts: dict[str, Path] = {}  # by chat
        self._running: dict[str, asyncio.Task[None]] = {}  # by chat
        self._is_closing = False
        self._tasks = Tasks()
        parts.journal.subscribe(self._on_event)

    def live_turns(self) -> Iterator[LiveTurn]:
        return (live for chat in self._running if (live := self._conversations[chat].live))

    def open_sessions(self) -> dict[str, Agent]:
        """By chat, for those that are not asleep."""
        keepers = ((chat, conversation.keeper) for chat, conversation in self._conversations.items())
        return {chat: keeper.agent for chat, keeper in keepers if keeper.agent and keeper.session}

    def queued_in(self, chat: str) -> list[Turn]:
        return [each.turn for each in self._queue.values() if each.turn.chat == chat]

    async def submit(self, turn: Turn, checkout: Path, *, steer: bool) -> Turn:
        """Take a stored turn. Gives it as it now stands, or the running turn that it joined."""
        self._checkouts[turn.chat] = checkout
        queued = self._queue[turn.id] = _Queued(turn, steer and self._can_steer(turn))
        if queued.is_steering:
            joined = await self._conversations[turn.chat].steer(turn.prompt)
            queued.is_steering = False
            if joined:
                self._queue.pop(turn.id, None)
                self._parts.journal.save(TurnRemoved(turn.chat, turn.id))
                self._advance()
                return joined.turn
        if self._is_closing:
            self._hold_queue(turn.chat)
        self._advance()
        return next((live.turn for live in self.live_turns() if live.turn.id == turn.id), queued.turn)

    async def stop(self, chat: str, problem: Problem | None = None) -> None:
        self._parts.chats.update(chat, always_allow=False)
        self._hold_queue(chat)
        conversation = self._conversations.get(chat)
        if conversation and conversation.live:
            conversation.live.halt(TurnStatus.INTERRUPTED, problem)
            await asyncio.wait([self._running[chat]])
        if conversation and not conversation.live:
            await conversation.keeper.end_processes()
        await self._parts.journal.settled()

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
        working = {*self._running, *(each.turn.chat for each in self._queue.values())}
        await asyncio.gather(*(self.stop(chat, Problem("Roost quit during this turn.")) for chat in working))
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

    def _can_steer(self, turn: Turn) -> bool:
        running = next((live.turn for live in self.live_turns() if live.turn.chat == turn.chat), None)
        if not running or self.queued_in(turn.chat) or turn.prompt.is_command:
            return False
        same_choice = replace(turn.choice, agent=running.choice.agent) == running.choice
        return same_choice and turn.access is running.access

    def _advance(self) -> None:
        blocked = set(self._running)
        for queued in tuple(self._queue.values()):
            turn = queued.turn
            if turn.chat not in blocked and not queued.is_steering:
                if writer := self._writer_beside(turn):
                    self._wait(queued, writer)
                else:
                    del self._queue[turn.id]
                    self._start(turn, is_unprompted=False)
            blocked.add(turn.chat)

    def _writer_beside(self, turn: Turn) -> str | None:
        if turn.access is Access.READ_ONLY:
            return None
        writers = (live.turn.chat for live in self.live_turns() if live.turn.access is Access.WRITE)
        return next((chat for chat in writers if self._checkouts[chat] == self._checkouts[turn.chat]), None)

    def _wait(self, queued: _Queued, writer: str) -> None:
        wait = Wait(WaitReason.CHECKOUT, f"“{self._parts.chats[writer].title}” is writing in this checkout.")
        self._parts.chats.update(
            queued.turn.chat, status=TurnStatus.QUEUED, activity=Activity.QUEUED, wait=wait
        )

    def _start(self, turn: Turn, *, is_unprompted: bool) -> LiveTurn:
        if turn.chat not in self._conversations:
            self._conversations[turn.chat] = Conversation(turn.chat, self._parts, self._start_unprompted)
        conversation = self._conversations[turn.chat]
        live = conversation.begin(turn)
        self._running[turn.chat] = self._tasks.start(self._see_through(conversation, live, is_unprompted))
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
        may_write = chat.access is Access.WRITE and not self._writer_beside(turn)
        live = self._start(turn if may_write else replace(turn, access=Access.READ_ONLY), is_unprompted=True)
        live.runs_on(self._parts.roster.program(status.info.id))

    async def _see_through(self, conversation: Conversation, live: LiveTurn, is_unprompted: bool) -> None:
        try:
            await conversation.carry(live, is_unprompted=is_unprompted)
        finally:
            turn = conversation.finish()
            del self._running[turn.chat]
            log.info("Turn %s of chat %s: %s", turn.id, turn.chat, turn.status)
            # What was queued behind a turn counted on its success. After Stop, the queue is held already.
            if turn.status is TurnStatus.FAILED:
                self._hold_queue(turn.chat)
            self._parts.chats.update(
                turn.chat,
                status=turn.status,
                activity=Activity.IDLE,
                updated_at=time.time(),
                unread=turn.status is not TurnStatus.INTERRUPTED,
            )
            self._advance()

    def _hold_queue(self, chat: str) -> None:
        for turn in self.queued_in(chat):
            self._hold(self._queue[turn.id])

    def _hold(self, queued: _Queued) -> None:
        """A held message is a turn that ended before it began. Sending it again makes a new one."""
        turn = queued.turn = replace(queued.turn, status=TurnStatus.INTERRUPTED)
        del self._queue[turn.id]
        self._parts.journal.save(turn)
        if turn.chat not in self._running and not self.queued_in(turn.chat):
            self._parts.chats.update(turn.chat, status=turn.status, activity=Activity.IDLE, wait=None)
