"""Carries one chat's turns through its agent, and makes them stop."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.agents import Agent, AgentStatus, Capability, restart_advice
from roost.model.chats import Billing, Prompt, Turn, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import AgentUnresponsive, Problem, RoostError
from roost.model.reports import Heard, Reopened, Report, Restoration, TurnBegan, TurnEnded
from roost.runtime import summary
from roost.runtime.choosing import choose_agent
from roost.runtime.halting import cut_short
from roost.runtime.handover import NOTHING, Handover
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.preparation import Preparation
from roost.runtime.refusals import check_agent
from roost.runtime.session_keeper import SessionKeeper
from roost.runtime.turn_step import close_step, open_step, with_put_back
from roost.store import queries
from roost.workspace.checkouts import branch_of

log = logging.getLogger(__name__)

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
        on_unprompted: Callable[["Conversation"], None],
    ) -> None:
        self.chat = chat
        self.live: LiveTurn | None = None
        self.keeper = SessionKeeper(chat, parts, self._on_report)
        self._parts = parts
        self._preparation = preparation
        self._on_unprompted = on_unprompted
        self._is_sent = False
        self._restoration: Restoration | None = None  # of a session that has had no message yet
        self._tasks = Tasks()

    def begin(self, turn: Turn) -> LiveTurn:
        self.keeper.stay_awake()
        self.live = LiveTurn(
            turn, self._parts, lambda key, answer: self._tasks.start(self._answer(key, answer))
        )
        self.live.begin()
        self._is_sent = False
        return self.live

    async def carry(self, live: LiveTurn, handover: Handover | None) -> None:
        """Wait until the turn is over, and if it was cut short, until its processes are gone.

        A turn without a handover is one that the agent began by itself. Its checkpoint races its first edit.
        """
        own_work = self._tasks.start(
            self._deliver(live, handover) if handover else open_step(self._parts, live)
        )
        if not handover:
            await _unless_halted(live, own_work)
        while True:
            await _unless_halted(live, ended := live.ended)
            if not live.halted.done() and ended.result().status is TurnStatus.COMPLETED:
                own_work = self._tasks.start(self._preparation.conclude(live, handover or NOTHING))
                await _unless_halted(live, own_work)
            if live.halted.done() and not self._is_sent:
                live.undelivered.append(live.turn.prompt)
            if live.halted.done() or self.keeper.is_lost:
                await cut_short(live, own_work, self.keeper, self._parts.roster, is_sent=self._is_sent)
            elif ended.result().status is TurnStatus.FAILED:
                await self.keeper.release()  # a fresh start picks up a new sign-in or a mended program
                own_work.cancel()
            await self._record_changes(live)
            if live.ended is ended:
                return
            handover = None

    def finish(self) -> Turn:
        assert self.live
        live, self.live = self.live, None
        self.keeper.sleep_when_idle()
        turn = live.finish()
        if turn.step and not turn.step.after:
            self._parts.checkpoints.complete_later(self._parts.chats[self.chat])
        return turn

    async def steer(self, prompt: Prompt) -> LiveTurn | None:
        """Add a prompt to the running turn, and give that turn if the agent took it."""
        live, session, agent = self.live, self.keeper.session, self.keeper.agent
        if not (live and session and agent and self._is_sent) or live.halted.done() or live.ended.done():
            return None
        if Capability.STEER not in agent.info.capabilities:
            return None
        live.undelivered.append(prompt)  # first, as the agent may take it up before it has answered
        with suppress(RoostError):
            if await session.steer(prompt):
                live.recorder.add_prompt(prompt)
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

    async def _deliver(self, live: LiveTurn, handover: Handover) -> None:
        try:
            await self._send(live, handover)
        except RoostError as error:
            problem, agent = error.problem, self.keeper.agent
            if isinstance(error, AgentUnresponsive) and agent and self._parts.roster.set_hung(agent, True):
                problem = replace(problem, message=f"{problem.message} {restart_advice(agent.info)}")
            elif agent and not self.keeper.session and self._is_elsewhere(agent):
                advice = "Check that its container is running and has the program."
                problem = replace(problem, message=f"{problem.message} {advice}")
            live.take(TurnEnded(TurnStatus.FAILED, problem))
        except Exception as error:
            log.exception("Starting a turn of chat %s crashed", self.chat)
            live.take(TurnEnded(TurnStatus.FAILED, Problem("Roost could not start this turn.", repr(error))))

    def _is_elsewhere(self, agent: Agent) -> bool:
        return agent in self._parts.roster and self._parts.roster.program(agent.info.id).is_elsewhere

    async def _send(self, live: LiveTurn, handover: Handover) -> None:
        parts = self._parts
        await parts.journal.commit()  # the turn is on disk before anything is done for it
        folder = parts.chats[self.chat].folder
        await parts.projects.require_for(parts.chats[self.chat])
        status = await self._choose_agent(live)
        check_agent(live.turn, folder, status)
        await self._preparation.prepare(live, handover.start)
        parts.chats.update(self.chat, branch=await branch_of(folder, parts.launcher))
        live.runs_on(parts.roster.program(status.info.id))
        session = await self.keeper.open(parts.roster[status.info.id], live.turn.access)
        seemed_to_ask = status.asks_permission
        status = parts.roster.status(status.info.id)  # an agent that was not probed has now said what it is
        if seemed_to_ask and not status.asks_permission:
            raise RoostError(
                f"{status.info.name} turns out never to ask permission, so nothing was sent. "
                f"To use it, mark it so in Settings, or with: roost agents add {status.info.id} --never-asks"
            )
        check_agent(live.turn, folder, status)
        live.update(billing=status.probe.billing if status.probe else Billing.UNKNOWN)
        prompt = await self._with_summary(live) if self._restoration else live.turn.prompt
        if handover.briefing and not prompt.is_command:
            live.recorder.add_notice(
                "The agent gets the results that this task waited for.", handover.briefing
            )
            prompt = replace(prompt, text=f"{handover.briefing}\n\n## Your task\n\n{prompt.text}")
        live.is_agents_move = False
        live.take(Heard())
        await open_step(parts, live)
        live.is_agents_move = True
        live.take(Heard())
        if not live.halted.done():
            if put_back := () if prompt.is_command else parts.chats[self.chat].put_back:
                prompt = with_put_back(live, prompt, put_back)
            self._is_sent = True
            await session.send(prompt, live.turn.choice)
            if put_back and parts.chats[self.chat].put_back == put_back:
                parts.chats.update(self.chat, put_back=())

    async def _choose_agent(self, live: LiveTurn) -> AgentStatus:
        parts, chat = self._parts, self._parts.chats[self.chat]
        wanted = live.turn.choice.agent or chat.choice.agent
        status, reason = await choose_agent(
            parts.roster, parts.launcher, replace(live.turn.choice, agent=wanted), chat.folder
        )
        choice = replace(live.turn.choice, agent=status.info.id)
        live.update(
            choice=choice,
            agent_name=status.info.name,
            reason="continues this chat" if chat.bookmark else reason,
        )
        if chat.choice.agent != choice.agent:
            parts.chats.update(self.chat, choice=choice)
        return status

    async def _with_summary(self, live: LiveTurn) -> Prompt:
        """Adds what a reopened session does not know, and shows the user that it did."""
        prompt, number, name = live.turn.prompt, live.turn.number or 0, live.turn.agent_name
        if prompt.is_command:
            return prompt  # the next message takes it
        restoration, self._restoration = self._restoration, None
        reach = {Restoration.NONE: summary.MOST_TURNS, Restoration.LOADED: 1}.get(
            restoration or Restoration.RESUMED, 0
        )
        earlier = await self._parts.store.run(queries.exchanges, self.chat, number - reach, number)
        if restoration is Restoration.NONE:
            said = f"{name} could not restore this conversation, so it goes on from a summary."
        elif earlier and earlier[0].turn.status is TurnStatus.INTERRUPTED:
            said = f"{name}'s history may lack the turn that was stopped, so it gets a summary of that."
        else:
            return prompt
        live.recorder.add_notice(said, brief := summary.summarise(earlier))
        return replace(prompt, text=summary.with_summary(brief, prompt.text))

    def _on_report(self, report: Report) -> None:
        match report:
            case TurnBegan() if not self.live:
                self._on_unprompted(self)
                self._is_sent = True
            case TurnBegan() if self.live and _is_concluding(self.live):
                # It went on before Roost had closed its turn, so that turn goes on too.
                self.live.ended = asyncio.get_running_loop().create_future()
                self.live.is_agents_move = True
            case Reopened(restoration) if self.live:
                self._restoration = restoration
                if restoration in _RESTORED and not self.keeper.was_asleep:
                    self.live.recorder.add_notice(_RESTORED[restoration].format(self.live.turn.agent_name))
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
