"""What the router is told, and the models that could take a request."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from roost.model.agents import AgentStatus, Capability, Offer
from roost.model.chats import Billing, RequestClass
from roost.model.scorecard import InputType, Score, Scorecard
from roost.model.usage import Capacity, UsageWindow, capacity_of
from roost.runtime.routing.evidence import is_good_enough
from roost.runtime.routing.rules import ModelRules, Ranked, names_of


@dataclass(frozen=True)
class Request:
    request_class: RequestClass
    inputs: frozenset[InputType] = frozenset({InputType.TEXT})
    current: str | None = None  # the agent that has the chat
    is_on_subscription: bool = False  # the chat's last turn was, or this one was accepted for one
    anyway: str | None = None
    may_pay: bool = False
    reserve_percent: float = 0


@dataclass(frozen=True)
class Situation:
    now: float
    rules: ModelRules
    agents: Sequence[AgentStatus]  # those that are usable, and safe to pick unasked
    skipped: Collection[tuple[str, str | None]] = ()  # an agent and a model, or None for all its models
    run_anyway: Collection[str] = ()
    scorecard: Scorecard | None = None  # a valid one
    scorecard_fault: str | None = None


@dataclass(frozen=True)
class Option:
    agent: AgentStatus
    offer: Offer | None  # None leaves the model to the agent
    ranked: Ranked | None
    score: Score | None
    windows: Sequence[UsageWindow]
    capacity: Capacity

    @property
    def id(self) -> str:
        return self.agent.info.id

    @property
    def would_pay(self) -> bool:
        return bool(self.agent.usage.has_extra) and capacity_of(self.windows) is Capacity.SPENT

    @property
    def is_subscription(self) -> bool:
        return self.agent.billing is Billing.SUBSCRIPTION


def options_of(agent: AgentStatus, request: Request, situation: Situation) -> Iterator[Option]:
    """Strongest first where the rules choose, whatever their capacity."""
    for offer, score in _candidates(agent, request, situation):
        shown = offer or agent.model()
        is_skipped = shown and (agent.info.id, shown.id) in situation.skipped
        is_paid = offer and agent.billing is Billing.SUBSCRIPTION and situation.rules.costs_extra(offer)
        if _takes(agent, shown, request.inputs) and not is_skipped and not is_paid:
            names, ranked = names_of(shown), situation.rules.rank(offer) if offer else None
            capacity = agent.capacity(situation.now, names, request.reserve_percent)
            if (agent.info.id, None) in situation.skipped:
                capacity = Capacity.SPENT
            yield Option(agent, offer, ranked, score, agent.usage.counting(names, situation.now), capacity)


def _candidates(
    agent: AgentStatus, request: Request, situation: Situation
) -> Sequence[tuple[Offer | None, Score | None]]:
    if not situation.scorecard:
        return [(each.offer, None) for each in situation.rules.ladder(agent.probe)] or [(None, None)]
    return [
        (agent.model(score.model) or Offer(score.model, score.model), score)
        for score in situation.scorecard.scores
        if (score.agent, score.request_class) == (agent.info.id, request.request_class)
        and is_good_enough(score, request.inputs)
    ]


def _takes(agent: AgentStatus, offer: Offer | None, inputs: Collection[InputType]) -> bool:
    sees = Capability.IMAGES in agent.info.capabilities and (not offer or offer.takes_images)
    return (sees or InputType.IMAGE not in inputs) and not (agent.is_elsewhere and InputType.FILE in inputs)
