"""Puts the router to work: tells it how things stand, and learns from the turns that fail."""

import time
from dataclasses import replace

from roost.model import limits
from roost.model.agents import AgentStatus, Offer, Readiness
from roost.model.chats import Billing, Chat, RequestClass, Stall, StallReason, Turn, Wait, WaitReason
from roost.model.errors import Failure, Problem, RoostError
from roost.model.usage import Capacity, capacity_of
from roost.runtime.parts import Parts
from roost.runtime.routing import readiness, router
from roost.runtime.routing.evidence import catalogs_of, fault_of, inputs_of
from roost.runtime.routing.holds import Hold, at_limit
from roost.runtime.routing.options import Request, Situation
from roost.runtime.routing.router import Route
from roost.runtime.routing.rules import Rules, names_of
from roost.runtime.scoring.installed import InstalledScorecard

STEPS_DOWN = (Failure.CREDITS, Failure.MODEL)
_ONLY_BY_NAME = "An agent that would save a private chat is used only if you pick it."
_UNHEARD = Wait(WaitReason.QUOTA, "Waits to hear how much quota is left.")


class Stalled(RoostError):
    def __init__(self, problem: Problem, stall: Stall | None) -> None:
        super().__init__(problem.message, problem.diagnostic)
        self.stall = stall


class Dispatcher:
    def __init__(self, parts: Parts, rules: Rules, scorecard: InstalledScorecard) -> None:
        self._parts = parts
        self._rules = rules
        self._scorecard = scorecard
        self._skipped: dict[tuple[str, str | None], float] = {}  # since when

    async def vet(self, turn: Turn, chat: Chat) -> None:
        """Before a prompt is accepted. The queue can then tell at once whether a task has quota."""
        if _is_automatic(turn) and (reason := self._rules.requests.unsupported(turn.prompt)):
            raise RoostError(f"{reason} Pick an agent to send it all the same.")
        await self._scorecard.load()
        if turn.is_task:
            await readiness.hear(readiness.ask_the_unheard(self._parts.roster, self._candidates(turn, chat)))

    def is_for_subscription(self, turn: Turn, chat: Chat) -> bool:
        """Whether, as things stand, one would take it or it would wait for one."""
        if not (ready := [each for each in self._candidates(turn, chat) if each.is_usable]):
            return False
        if isinstance(outcome := self._outcome(turn, chat, ready), Hold):
            return bool(outcome.stall)
        return self._parts.roster.status(outcome.agent).billing is Billing.SUBSCRIPTION

    async def choose(self, turn: Turn) -> tuple[Route, RequestClass | None]:
        """Raises Stalled if nobody can take it."""
        chat = self._parts.chats[turn.chat]
        await readiness.ask_the_unsure(self._parts, self._candidates(turn, chat))
        statuses = self._candidates(turn, chat)
        if not (ready := [each for each in statuses if each.is_usable]):
            problem = readiness.nobody_ready(statuses, is_wanted=bool(_wanted(turn, chat)))
            if chat.is_private and not _wanted(turn, chat):
                problem = replace(problem, message=f"{problem.message} {_ONLY_BY_NAME}")
            for info in (each.info for each in self._parts.roster if each.info.is_only_by_name):
                if not _wanted(turn, chat):
                    problem = replace(problem, message=f"{problem.message} To use {info.name}, pick it.")
            raise Stalled(problem, _signed_out(statuses, turn.anyway or chat.next_agent))
        await self._scorecard.load()
        if _is_automatic(turn) or turn.anyway:
            await self._refresh(turn, chat, ready)
        outcome = self._outcome(turn, chat, ready)
        if isinstance(outcome, Hold) and outcome.wait:
            # It has left the queue already.
            outcome = self._outcome(replace(turn, is_task=False), chat, ready)
        if isinstance(outcome, Hold):
            raise Stalled(Problem(outcome.message), outcome.stall or _signed_out(statuses, chat.agent))
        return outcome, self._request(turn, chat).request_class if _is_automatic(turn) else None

    def why_wait(self, turn: Turn) -> Wait | None:
        chat, roster = self._parts.chats[turn.chat], self._parts.roster
        if not turn.is_task or not roster.has(_wanted(turn, chat)):
            return None
        statuses = self._candidates(turn, chat)
        if readiness.ask_the_unheard(roster, statuses):
            return _UNHEARD
        if not (ready := [each for each in statuses if each.is_usable]):
            return None  # it starts, and fails with the cause
        if isinstance(outcome := self._outcome(turn, chat, ready), Hold):
            return Wait(WaitReason.QUOTA, outcome.wait) if outcome.wait else None
        return _UNHEARD if readiness.refresh(roster, [roster.status(outcome.agent)]) else None

    def skip(self, turn: Turn) -> Offer | None:
        """Pass over the model that has just refused this turn. Gives it, if the catalog has it."""
        assert turn.choice.agent
        if refused := self._parts.roster.status(turn.choice.agent).model(turn.choice.model):
            probe = self._parts.roster.status(turn.choice.agent).probe
            for offer in probe.models if probe else ():
                if (offer.resolves_to or offer.id) == (refused.resolves_to or refused.id):
                    self._skipped[turn.choice.agent, offer.id] = time.time()
        self._parts.roster.check(turn.choice.agent, fully=False)
        return refused

    def weaker_than(self, refused: Offer, turn: Turn) -> Offer | None:
        assert turn.choice.agent
        chat, agent = self._parts.chats[turn.chat], self._parts.roster.status(turn.choice.agent)
        situation = self._situation([agent])
        if not turn.request_class:  # the user picked the agent, so the scorecard has no say
            situation = replace(situation, scorecard=None)
        return router.step_down(agent, refused, self._request(turn, chat), situation)

    async def stall_after(self, turn: Turn, problem: Problem) -> tuple[Problem, Stall | None]:
        """For a turn that its agent has failed. At a limit, the problem then says until when."""
        roster, agent_id = self._parts.roster, turn.choice.agent
        if not (agent_id and roster.has(agent_id)) or problem.failure not in (Failure.USAGE, Failure.SIGN_IN):
            return problem, None
        refused_with = roster.status(agent_id).usage
        await readiness.hear([roster.check(agent_id, fully=False)])
        if problem.failure is Failure.SIGN_IN:
            return problem, Stall(StallReason.SIGN_IN, agent_id)
        agent, now = roster.status(agent_id), time.time()
        names = names_of(agent.model(turn.choice.model))
        windows = agent.usage.counting(names, now)
        if capacity_of(windows) is not Capacity.SPENT or agent.billing is not Billing.SUBSCRIPTION:
            self._skipped[agent_id, None] = now  # no window would keep Auto away
            windows = refused_with.counting(names, now)  # a read can lag behind the refusal
        # Had there been extra usage to spend, the provider would have spent it.
        hold = at_limit(replace(agent, usage=replace(agent.usage, has_extra=False)), windows, now)
        return replace(problem, message=hold.message), hold.stall

    def forgive(self, agent_id: str) -> None:
        """It has answered after all."""
        self._skipped.pop((agent_id, None), None)

    def _candidates(self, turn: Turn, chat: Chat) -> list[AgentStatus]:
        return readiness.candidates(self._parts.roster, _wanted(turn, chat), chat)

    async def _refresh(self, turn: Turn, chat: Chat, ready: list[AgentStatus]) -> None:
        """Asking takes time, so it is done only where an old figure could cost money or hold work back."""
        roster, outcome = self._parts.roster, self._outcome(turn, chat, ready)
        if isinstance(outcome, Route) and outcome.agent == chat.agent:
            own = roster.status(outcome.agent)
            if not await readiness.hear(readiness.refresh(roster, [own] if own.usage.has_extra else [])):
                return
        now = time.time()
        unsure = (each for each in ready if each.usage.has_extra or each.capacity(now) is not Capacity.ROOM)
        await readiness.hear(readiness.refresh(roster, (roster.status(each.info.id) for each in unsure)))

    def _outcome(self, turn: Turn, chat: Chat, ready: list[AgentStatus]) -> Route | Hold:
        if _is_automatic(turn):
            usable = [each for each in self._candidates(turn, chat) if each.is_usable]
            return router.route(self._request(turn, chat), self._situation(usable))
        picked = _picked(turn, chat, ready)
        agent, now = self._parts.roster.status(picked.agent), time.time()
        names, reserve = names_of(agent.model(picked.model)), self._parts.preferences.current.reserve_percent
        capacity = agent.capacity(now, names, reserve)
        is_short = capacity is Capacity.RESERVE or (capacity is Capacity.SPENT and not turn.anyway)
        if (turn.is_task and is_short) or (turn.anyway and not turn.may_pay and agent.would_pay(now, names)):
            return at_limit(agent, agent.usage.counting(names, now), now, reserve)
        return picked

    def _request(self, turn: Turn, chat: Chat) -> Request:
        return Request(
            turn.request_class or self._rules.requests.class_of(turn.prompt, chat.request_class),
            frozenset(inputs_of(turn.prompt)),
            chat.agent,
            chat.billing is Billing.SUBSCRIPTION or turn.only_subscription,
            turn.anyway,
            turn.may_pay,
            self._parts.preferences.current.reserve_percent if turn.is_task else 0,
        )

    def _situation(self, agents: list[AgentStatus]) -> Situation:
        now, card, roster = time.time(), self._scorecard.card, self._parts.roster
        catalogs = catalogs_of(roster.status(agent.info.id) for agent in roster)
        fault = fault_of(card, catalogs, now) if card else self._scorecard.fault
        # Either way, since the clock may have been put back.
        skipped = {key for key, since in self._skipped.items() if abs(now - since) < limits.SKIP_SECONDS}
        anyway = [each.lower() for each in self._parts.preferences.current.run_anyway]
        return Situation(now, self._rules.models, agents, skipped, anyway, None if fault else card, fault)


def _is_automatic(turn: Turn) -> bool:
    return not (turn.choice.agent or turn.choice.model or turn.prompt.is_command)


def _wanted(turn: Turn, chat: Chat) -> str | None:
    """A command means something only to the agent that has the chat."""
    return turn.choice.agent or turn.anyway or (chat.agent if turn.prompt.is_command else None)


def _picked(turn: Turn, chat: Chat, ready: list[AgentStatus]) -> Route:
    model = turn.choice.model
    if turn.choice.agent:
        return Route(turn.choice.agent, model, "chosen for this worker" if chat.worker else "chosen by you")
    best = min(
        ready,
        key=lambda each: (
            not (model and each.model(model)),
            each.info.id != chat.agent,
            each.billing is not Billing.SUBSCRIPTION,
        ),
    )
    return Route(best.info.id, model, f"you asked for {model}" if model else "runs its own command")


def _signed_out(statuses: list[AgentStatus], agent_id: str | None) -> Stall | None:
    is_out = any(each.info.id == agent_id and each.readiness is Readiness.SIGNED_OUT for each in statuses)
    return Stall(StallReason.SIGN_IN, agent_id) if agent_id and is_out else None
