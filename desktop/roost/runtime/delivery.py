"""Getting a turn's prompt to an agent: who, where, and with what before it."""

import logging
from dataclasses import replace

from roost.model.agents import AgentStatus, restart_advice
from roost.model.chats import Billing, Prompt, Stall, StallReason, TurnStatus
from roost.model.errors import AgentUnresponsive, Problem, RoostError
from roost.model.reports import Heard, Restoration, TurnEnded
from roost.runtime.briefing import briefed
from roost.runtime.compacting import compact, is_left_to_roost
from roost.runtime.editors.prompting import followed_by, from_editor, note_shared, warn_of_unsaved
from roost.runtime.handover import Handover
from roost.runtime.live_turn import LiveTurn
from roost.runtime.memory.prompting import carry_over, from_memory, note_told
from roost.runtime.parts import Parts
from roost.runtime.preparation import Preparation
from roost.runtime.refusals import check_agent, check_worker
from roost.runtime.routing.dispatch import Dispatcher, Stalled
from roost.runtime.routing.stepping import step_down
from roost.runtime.session_keeper import SessionKeeper
from roost.runtime.turn_step import open_step, with_put_back
from roost.workspace.checkouts import branch_of

log = logging.getLogger(__name__)


class Delivery:
    """Of one turn. A failure ends that turn, and is never raised."""

    def __init__(
        self,
        live: LiveTurn,
        keeper: SessionKeeper,
        parts: Parts,
        preparation: Preparation,
        dispatcher: Dispatcher,
    ) -> None:
        self.stall: Stall | None = None
        self._live = live
        self._keeper = keeper
        self._parts = parts
        self._preparation = preparation
        self._dispatcher = dispatcher
        self._is_model_picked = bool(live.turn.choice.model)
        self._prompt: Prompt | None = None  # as the agent gets it
        self._put_back: tuple[str, ...] = ()

    async def deliver(self, handover: Handover | None) -> None:
        """Without a handover, the prompt goes again, after `steps_down`."""
        try:
            if handover:
                status = await self._find_agent()
                if is_left_to_roost(self._live.turn.prompt, status):
                    return await compact(self._parts, self._live, self._keeper)
                await self._prepare(handover, status)
            await self._send(was_refused=not handover)
        except RoostError as error:
            self.stall = error.stall if isinstance(error, Stalled) else None
            self._live.take(TurnEnded(TurnStatus.FAILED, self._with_advice(error)))
        except Exception as error:
            log.exception("Starting a turn of chat %s crashed", self._live.turn.chat)
            self._live.take(
                TurnEnded(TurnStatus.FAILED, Problem("Roost could not start this turn.", repr(error)))
            )

    def steps_down(self, ended: TurnEnded) -> bool:
        return bool(self._prompt) and step_down(
            self._dispatcher, self._live, ended, is_picked=self._is_model_picked
        )

    async def learn(self, ended: TurnEnded) -> None:
        if ended.problem and not self.stall:
            self._live.problem, self.stall = await self._dispatcher.stall_after(
                self._live.turn, ended.problem
            )
        elif ended.status is TurnStatus.COMPLETED and self._live.turn.choice.agent:
            self._dispatcher.forgive(self._live.turn.choice.agent)

    async def _find_agent(self) -> AgentStatus:
        parts, chat = self._parts, self._parts.chats[self._live.turn.chat]
        await parts.journal.commit()  # the turn is on disk before anything is done for it
        await parts.projects.require_for(chat)
        status = await self._choose_agent()
        check_worker(self._live.turn, chat, parts.preferences.current, status)
        check_agent(self._live.turn, chat.folder, status)
        return status

    async def _prepare(self, handover: Handover, status: AgentStatus) -> None:
        parts, live, chat = self._parts, self._live, self._live.turn.chat
        folder = parts.chats[chat].folder
        await self._preparation.prepare(live, handover.start)
        warn_of_unsaved(parts, live)
        parts.chats.update(chat, branch=await branch_of(folder, parts.launcher))
        live.runs_on(parts.roster.program(status.info.id))
        await self._keeper.open(parts.roster[status.info.id], live.turn)
        self._check_again(status)
        await self._check_bill(status)
        prompt = await self._with_briefs(handover)
        live.is_agents_move = False
        live.take(Heard())
        await open_step(parts, live)
        live.is_agents_move = True
        live.take(Heard())
        if not prompt.is_command:
            self._put_back = parts.chats[chat].put_back
        self._prompt = with_put_back(live, prompt, self._put_back) if self._put_back else prompt

    async def _send(self, *, was_refused: bool) -> None:
        live, chats = self._live, self._parts.chats
        if live.halted.done():
            return
        assert self._prompt and self._keeper.session
        live.update(was_sent=True)
        chats.update(live.turn.chat, billing=live.turn.billing)
        try:
            await self._keeper.session.send(self._prompt, live.turn.choice, was_refused=was_refused)
        except RoostError as error:  # an agent may refuse a model before it has taken the prompt
            if not self.steps_down(TurnEnded(TurnStatus.FAILED, error.problem)):
                raise
            await self._send(was_refused=was_refused)
        if chats[live.turn.chat].put_back == self._put_back:
            chats.update(live.turn.chat, put_back=())

    async def _choose_agent(self) -> AgentStatus:
        live, chats = self._live, self._parts.chats
        route, request_class = await self._dispatcher.choose(live.turn)
        status = self._parts.roster.status(route.agent)
        live.update(
            choice=replace(live.turn.choice, agent=route.agent, model=route.model),
            agent_name=status.info.name,
            reason=route.reason,
            request_class=request_class,
        )
        if chats[live.turn.chat].agent not in (None, route.agent):
            # First, or a late report of the last agent would pass for this one's.
            await self._keeper.release()
        chats.hand_to(live.turn.chat, route.agent)
        chats.update(live.turn.chat, request_class=request_class or chats[live.turn.chat].request_class)
        return status

    def _check_again(self, before: AgentStatus) -> None:
        """An agent that was not probed has now said what it is."""
        status = self._parts.roster.status(before.info.id)
        if before.asks_permission and not status.asks_permission:
            raise RoostError(
                f"{status.info.name} turns out never to ask permission, so nothing was sent. "
                f"To use it, mark it so in Settings, or with: roost agents add {status.info.id} --never-asks"
            )
        check_agent(self._live.turn, self._parts.chats[self._live.turn.chat].folder, status)

    async def _check_bill(self, before: AgentStatus) -> None:
        """Only the open session knows for certain who pays."""
        roster, standing, info = self._parts.roster, self._keeper.standing, before.info
        billing = standing.billing if standing else roster.status(info.id).billing
        was_subscribed = self._live.turn.only_subscription or before.billing is Billing.SUBSCRIPTION
        if was_subscribed and billing is not Billing.SUBSCRIPTION:
            await roster.examined(info.id)
            if standing and not standing.signed_in:
                raise Stalled(Problem(f"{info.name} is signed out."), Stall(StallReason.SIGN_IN, info.id))
            raise RoostError(
                f"{info.name} is no longer on its subscription, so nothing was sent. "
                f"To use its present sign-in, which may bill a key, pick {info.name} and send this again."
            )
        self._live.update(billing=billing)

    async def _with_briefs(self, handover: Handover) -> Prompt:
        live, keeper = self._live, self._keeper
        prompt = await briefed(self._parts, live, keeper.restoration, is_new=keeper.is_blank)
        if prompt.is_command:
            return prompt
        prompt = prompt.with_card
        if not keeper.is_blank and keeper.restoration is not Restoration.NONE:
            await carry_over(self._parts, live)
        keeper.restoration, keeper.is_blank = None, False
        if handover.briefing:
            live.recorder.add_notice(
                "The agent gets the results that this task waited for.", handover.briefing
            )
            prompt = replace(prompt, text=f"{handover.briefing}\n\n## Your task\n\n{prompt.text}")
        shared = await from_editor(prompt, self._parts.chats[live.turn.chat].folder)
        note_shared(live, shared)
        note_told(live, selection := await from_memory(self._parts, live, live.turn.prompt))
        return followed_by(prompt, shared, selection.text)

    def _with_advice(self, error: RoostError) -> Problem:
        problem, agent, roster = error.problem, self._keeper.agent, self._parts.roster
        if not agent or isinstance(error, Stalled):
            return problem
        if isinstance(error, AgentUnresponsive) and roster.set_hung(agent, True):
            return replace(problem, message=f"{problem.message} {restart_advice(agent.info)}")
        if not self._keeper.session and agent in roster and roster.program(agent.info.id).is_elsewhere:
            advice = "Check that its container is running and has the program."
            return replace(problem, message=f"{problem.message} {advice}")
        return problem
