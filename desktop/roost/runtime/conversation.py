"""Carries one chat's turns through its agent, and makes them stop."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.agents import Capability
from roost.model.chats import Prompt, Turn, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.items import ItemKind
from roost.model.reports import (
    Asked,
    Heard,
    ItemReported,
    Reopened,
    Report,
    Restoration,
    TurnBegan,
    TurnEnded,
)
from roost.runtime.delivery import Delivery
from roost.runtime.editors.prompting import followed_by, from_editor, note_shared
from roost.runtime.halting import cut_short
from roost.runtime.handover import NOTHING, Handover
from roost.runtime.live_turn import LiveTurn
from roost.runtime.memory.prompting import from_memory, note_told
from roost.runtime.parts import Parts
from roost.runtime.preparation import Preparation
from roost.runtime.routing.dispatch import Dispatcher
from roost.runtime.session_keeper import SessionKeeper
from roost.runtime.turn_step import close_step, open_step

_RESTORED = {
    Restoration.LOADED: "{} loaded this conversation and replayed its history.",
    Restoration.RESUMED: "{} resumed this conversation, without replaying its history.",
}


class Conversation:
    def __init__(
        self,
        chat: str,
        parts: Parts,
        preparation: Preparation,
        dispatcher: Dispatcher,
        on_unprompted: Callable[["Conversation"], None],
    ) -> None:
        self.chat = chat
        self.live: LiveTurn | None = None
        self.keeper = SessionKeeper(chat, parts, self._on_report)
        self._parts = parts
        self._preparation = preparation
        self._on_unprompted = on_unprompted
        self._dispatcher = dispatcher
        self._delivery: Delivery | None = None
        self._own_work: asyncio.Task[None] | None = None  # what Roost is doing for the turn
        self._tasks = Tasks()

    def begin(self, turn: Turn) -> LiveTurn:
        self.keeper.stay_awake()
        self.live = LiveTurn(
            turn, self._parts, lambda key, answer: self._tasks.start(self._answer(key, answer))
        )
        self.live.begin()
        self._delivery = Delivery(self.live, self.keeper, self._parts, self._preparation, self._dispatcher)
        return self.live

    async def carry(self, live: LiveTurn, handover: Handover | None) -> None:
        """Wait until the turn is over, and if it was cut short, until its processes are gone.

        A turn without a handover is one that the agent began by itself. Its checkpoint races its first edit.
        """
        assert self._delivery
        self._own_work = self._tasks.start(
            self._delivery.deliver(handover) if handover else open_step(self._parts, live)
        )
        if not handover:
            await _unless_halted(live, self._own_work)
        while True:
            await _unless_halted(live, ended := live.ended)
            if not live.halted.done() and ended.result().status is TurnStatus.COMPLETED:
                self._own_work = self._tasks.start(self._preparation.conclude(live, handover or NOTHING))
                await _unless_halted(live, self._own_work)
            if live.halted.done() and not live.turn.was_sent:
                live.undelivered.append(live.turn.prompt)
            if live.halted.done() or self.keeper.is_lost:
                await cut_short(live, self._own_work, self.keeper, self._parts.roster)
            elif ended.result().status is TurnStatus.FAILED:
                await self.keeper.release()  # a fresh start picks up a new sign-in or a mended program
                self._own_work.cancel()
            if not live.halted.done():
                await _unless_halted(
                    live, learning := self._tasks.start(self._delivery.learn(ended.result()))
                )
                learning.cancel()
            await self._record_changes(live)
            if live.ended is ended:
                return
            handover = None

    def finish(self) -> Turn:
        assert self.live
        live, self.live = self.live, None
        self.keeper.sleep_when_idle()
        turn = live.finish()
        if self._delivery and turn.status is TurnStatus.FAILED:
            if (stall := self._delivery.stall) and stall.resets_at and stall.agent == turn.resumes_with:
                stall = replace(stall, is_resuming=True)
            self._parts.chats.update(self.chat, stall=stall)
        if turn.step and not turn.step.after:
            self._parts.checkpoints.complete_later(self._parts.chats[self.chat])
        return turn

    async def steer(self, prompt: Prompt) -> LiveTurn | None:
        """Add a prompt to the running turn, and give that turn if the agent took it."""
        live, session, agent = self.live, self.keeper.session, self.keeper.agent
        if not (live and session and agent and live.turn.was_sent) or live.halted.done() or live.ended.done():
            return None
        if Capability.STEER not in agent.info.capabilities:
            return None
        live.undelivered.append(prompt)  # first, as the agent may take it up before it has answered
        with suppress(RoostError):
            shared = await from_editor(prompt, self._parts.chats[self.chat].folder)
            selection = await from_memory(self._parts, live, prompt)
            if await session.steer(followed_by(prompt.with_card, shared, selection.text)):
                live.recorder.add_prompt(prompt)
                note_shared(live, shared)
                note_told(live, selection)
                return live
        with suppress(ValueError):
            live.undelivered.remove(prompt)
        return None

    async def close(self) -> None:
        await self.keeper.close()
        await self._tasks.close()

    async def _record_changes(self, live: LiveTurn) -> None:
        if live.turn.step:
            live.is_agents_move = not live.ended.done()
            live.take(Heard())
            await _unless_halted(live, closing := self._tasks.start(close_step(self._parts, live)))
            await asyncio.wait([closing], timeout=limits.INTERRUPT_SECONDS)  # Stop waits no longer
            closing.cancel()

    def _on_report(self, report: Report) -> None:
        match report:
            case TurnBegan() if not self.live:
                self._on_unprompted(self)
            case TurnBegan() if self.live and _is_concluding(self.live):
                # It went on before Roost had closed its turn, so that turn goes on too.
                self.live.ended = asyncio.get_running_loop().create_future()
                self.live.is_agents_move = True
            case Reopened(restoration) if self.live:
                if restoration in _RESTORED and not self.keeper.was_asleep:
                    self.live.recorder.add_notice(_RESTORED[restoration].format(self.live.turn.agent_name))
            case ItemReported() | Asked() if self.live and not _is_notice(report):
                self.live.update(has_begun=True)
            case TurnEnded() if self.live and self._delivery and self._delivery.steps_down(report):
                self._own_work = self._tasks.start(self._delivery.deliver(None))
                report = Heard()
        if self.live:
            self.live.take(report)

    async def _answer(self, key: str, answer: Answer) -> None:
        session, live = self.keeper.session, self.live
        try:
            await self._parts.journal.commit()
        except RoostError:
            answer = Answer(False, "Roost could not record the answer, so the request is declined.")
        if session and live and not live.halted.done():
            session.answer(key, answer)


async def _unless_halted(live: LiveTurn, work: asyncio.Future[Any]) -> None:
    await asyncio.wait([work, live.halted], return_when=asyncio.FIRST_COMPLETED)


def _is_concluding(live: LiveTurn) -> bool:
    return live.ended.done() and live.ended.result().status is TurnStatus.COMPLETED and not live.halted.done()


def _is_notice(report: Report) -> bool:
    return isinstance(report, ItemReported) and report.kind is ItemKind.NOTICE
