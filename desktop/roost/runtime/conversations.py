"""The turns that are running, and the sessions that are open."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from roost.host.tasks import Tasks
from roost.model.agents import Agent
from roost.model.chats import Access, Choice, Prompt, Turn, TurnStatus, new_id
from roost.model.errors import Problem
from roost.model.events import Event
from roost.model.settings import Settings
from roost.runtime.conversation import Conversation
from roost.runtime.handover import Handover
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.preparation import Preparation
from roost.runtime.routing.dispatch import Dispatcher

log = logging.getLogger(__name__)


class Conversations:
    def __init__(self, parts: Parts, preparation: Preparation, dispatcher: Dispatcher) -> None:
        self.on_ended: Callable[[Turn], None] = lambda _: None
        self.is_closing = False
        self._parts = parts
        self._preparation = preparation
        self._dispatcher = dispatcher
        self._by_chat: dict[str, Conversation] = {}
        self._running: dict[str, asyncio.Task[None]] = {}  # by chat
        self._tasks = Tasks()
        parts.journal.subscribe(self._on_event)

    def live_turns(self) -> Iterator[LiveTurn]:
        return (live for chat in self._running if (live := self._by_chat[chat].live))

    def running(self) -> dict[str, Turn]:
        """By chat."""
        return {live.turn.chat: live.turn for live in self.live_turns()}

    def open_sessions(self) -> dict[str, Agent]:
        """By chat, for those that are not asleep."""
        keepers = ((chat, conversation.keeper) for chat, conversation in self._by_chat.items())
        return {chat: keeper.agent for chat, keeper in keepers if keeper.agent and keeper.session}

    def chats_with(self, agent: Agent) -> list[str]:
        return [chat for chat, conversation in self._by_chat.items() if conversation.keeper.agent is agent]

    def start(self, turn: Turn, handover: Handover | None) -> LiveTurn:
        if turn.chat not in self._by_chat:
            self._by_chat[turn.chat] = Conversation(
                turn.chat, self._parts, self._preparation, self._dispatcher, self._start_unprompted
            )
        if turn.access is Access.WRITE:
            self._parts.writers.enter(turn.chat)
        live = self._by_chat[turn.chat].begin(turn)
        self._running[turn.chat] = self._tasks.start(self._see_through(live, handover))
        return live

    async def steer(self, turn: Turn) -> LiveTurn | None:
        return await self._by_chat[turn.chat].steer(turn.prompt)

    def halt(self, chat: str, problem: Problem | None) -> None:
        if (conversation := self._by_chat.get(chat)) and conversation.live:
            conversation.live.halt(TurnStatus.INTERRUPTED, problem)

    async def stop(self, chat: str) -> None:
        """End its turn, if it has one, and every process that it has left."""
        conversation = self._by_chat.get(chat)
        if conversation and conversation.live:
            self.halt(chat, None)
            await asyncio.wait([self._running[chat]])
        if conversation and not conversation.live:
            await conversation.keeper.end_processes()

    async def release(self, chat: str) -> None:
        """Let go of a stopped chat's session, for another program to use or to reopen at another point."""
        if conversation := self._by_chat.get(chat):
            await conversation.keeper.release()

    async def forget(self, chat: str) -> None:
        if conversation := self._by_chat.get(chat):
            await conversation.keeper.end_processes()
            await conversation.close()
            self._by_chat.pop(chat, None)  # last: if this is cancelled, `close` still finds it

    async def close(self) -> None:
        await asyncio.gather(*(conversation.close() for conversation in self._by_chat.values()))
        await self._tasks.close()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Settings):
            for conversation in self._by_chat.values():
                if not conversation.live:
                    conversation.keeper.sleep_when_idle()

    def _start_unprompted(self, conversation: Conversation) -> None:
        chat = self._parts.chats[conversation.chat]
        if self.is_closing or not conversation.keeper.agent:
            return
        status = self._parts.roster.status(conversation.keeper.agent.info.id)
        choice = chat.choice if chat.choice.agent == status.info.id else Choice(status.info.id)
        turn = Turn(
            *(new_id(), chat.id, Prompt(), choice, time.time(), conversation.keeper.access),
            agent_name=status.info.name,
            reason="went on by itself",
            billing=status.billing,
            was_sent=True,
        )
        # It cannot be made to wait for the checkout, but it can be kept from writing there.
        may_write = chat.access is Access.WRITE and not self._parts.writers.obstacle(chat.id, may_borrow=True)
        live = self.start(turn if may_write else replace(turn, access=Access.READ_ONLY), None)
        live.runs_on(self._parts.roster.program(status.info.id))

    async def _see_through(self, live: LiveTurn, handover: Handover | None) -> None:
        conversation = self._by_chat[live.turn.chat]
        try:
            await conversation.carry(live, handover)
        finally:
            turn = conversation.finish()
            del self._running[turn.chat]
            if turn.access is Access.WRITE:
                self._parts.writers.leave(turn.chat)
            log.info("Turn %s of chat %s: %s", turn.id, turn.chat, turn.status)
            self.on_ended(turn)
