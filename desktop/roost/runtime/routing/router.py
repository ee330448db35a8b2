"""Auto, as pure functions: the same request in the same situation always gets the same answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from roost.model.agents import AgentStatus, Offer
from roost.model.chats import Billing
from roost.model.usage import Capacity
from roost.runtime.routing.holds import Hold, hold_for
from roost.runtime.routing.options import Option, Request, Situation, options_of
from roost.runtime.routing.rules import TIER_FOR, Tier


@dataclass(frozen=True)
class Route:
    agent: str
    model: str | None
    reason: str


def route(request: Request, situation: Situation) -> Route | Hold:
    agents = [agent for agent in situation.agents if request.anyway in (None, agent.info.id)]
    options = [option for agent in agents for option in options_of(agent, request, situation)]
    if not (eligible := _eligible(options, request, situation)):
        return hold_for(options, request, situation)
    best = _cheapest(eligible, request) if situation.scorecard else _by_rules(eligible, request)
    return Route(best.id, best.offer.id if best.offer else None, _reason(best, options, request, situation))


def step_down(agent: AgentStatus, refused: Offer, request: Request, situation: Situation) -> Offer | None:
    """The next weaker model of the same agent, so the bill stays where it was."""
    if not (top := situation.rules.rank(refused)):
        return None
    weaker = [
        option.ranked
        for option in options_of(agent, request, situation)
        if option.ranked and option.ranked.strength < top.strength and option.capacity is not Capacity.SPENT
    ]
    return max(weaker, key=lambda each: each.strength).offer if weaker else None


def _eligible(options: Sequence[Option], request: Request, situation: Situation) -> list[Option]:
    vouched = (request.current, request.anyway, *situation.run_anyway)
    free = [
        option
        for option in options
        if option.capacity is Capacity.ROOM or (option.capacity is Capacity.UNKNOWN and option.id in vouched)
    ]
    if request.anyway:
        return free or [
            option
            for option in options
            if option.capacity is not Capacity.RESERVE and (request.may_pay or not option.would_pay)
        ]
    # A key takes no work that a subscription had, or would have had but for a limit or a refusal.
    has_run_out = any(
        option.is_subscription and option.capacity in (Capacity.SPENT, Capacity.RESERVE) for option in options
    )
    refusing = {agent for agent, _ in situation.skipped}
    has_run_out |= any(
        each.billing is Billing.SUBSCRIPTION and each.info.id in refusing for each in situation.agents
    )
    return [
        option
        for option in free
        if option.is_subscription
        or (not request.is_on_subscription and (option.id == request.current or not has_run_out))
    ]


def _by_rules(options: Sequence[Option], request: Request) -> Option:
    wanted = _level(TIER_FOR[request.request_class])

    def order(option: Option) -> tuple[bool, bool, float]:
        gap = _level(option.ranked.tier) - wanted if option.ranked else -1
        # Of two that miss the tier alike, the weaker one spends less.
        return option.id != request.current, not option.is_subscription, abs(gap) + (gap > 0) / 2

    best_of_each = [
        min((option for option in options if option.id == agent), key=order)
        for agent in dict.fromkeys(option.id for option in options)
    ]
    return min(best_of_each, key=lambda option: (*order(option), -_room(option)))


def _cheapest(options: Sequence[Option], request: Request) -> Option:
    """A subscription is paid for already. Where not all have a cost, the weaker tier stands in for it."""
    options = [option for option in options if option.is_subscription] or options
    are_priced = all(option.score and option.score.cost is not None for option in options)

    def order(option: Option) -> tuple[float, float, bool]:
        assert option.score
        level = _level(option.ranked.tier if option.ranked else Tier.BALANCED)
        price = (option.score.cost or 0) if are_priced else level
        return price, option.score.tokens or float("inf"), option.id != request.current

    return min(options, key=order)


def _reason(best: Option, options: Sequence[Option], request: Request, situation: Situation) -> str:
    if score := best.score:
        figures = [f"passed {score.passes} of {score.trials}", f"{score.seconds:.0f} s"]
        figures += [f"{score.tokens:,} tokens"] if score.tokens else []
        figures += [f"${score.cost:.3f}"] if score.cost is not None else []
        why = f"the cheapest model that is good enough (scorecard: {', '.join(figures)} a trial)"
    else:
        model = f"{best.ranked.tier} model" if best.ranked else "its default model"
        why = f"{model} (provisional, not measured)"
    notes = [f"Auto: {request.request_class} request, {why}"]
    if request.anyway:
        notes.append("you said to go on with this agent")
    elif request.current not in (None, best.id):
        notes.append(f"moved, as {_why_moved(options, request, situation)}")
    elif not (request.current or best.is_subscription):
        unknown = (each.agent.info.name for each in options if each.capacity is Capacity.UNKNOWN)
        notes += [f"how much {name} has left is unknown" for name in dict.fromkeys(unknown)]
    if situation.scorecard_fault:
        notes.append(f"the scorecard is refused: {situation.scorecard_fault}")
    return "; ".join(notes)


def _why_moved(options: Sequence[Option], request: Request, situation: Situation) -> str:
    if not (left := next((each for each in situation.agents if each.info.id == request.current), None)):
        return f"{request.current} is not ready"
    capacities = {option.capacity for option in options if option.id == request.current}
    if not capacities:
        return f"{left.info.name} has no model for this"
    if capacities <= {Capacity.SPENT, Capacity.RESERVE}:
        return f"{left.info.name} is {'in its reserve' if Capacity.RESERVE in capacities else 'at its limit'}"
    return f"{left.info.name} would cost more"


def _level(tier: Tier) -> int:
    return list(Tier).index(tier)


def _room(option: Option) -> float:
    return min((window.left_percent for window in option.windows), default=0)
