"""When a scorecard may be trusted, and which of its models are good enough."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from math import inf

from roost.model import limits
from roost.model.agents import AgentStatus, Readiness
from roost.model.chats import Prompt
from roost.model.scorecard import FORMAT, InputType, Score, Scorecard
from roost.model.text import moment

_DAY = 86_400

Catalogs = Mapping[str, Collection[str] | None]  # model ids by agent; None for one that is not ready


def fault_of(card: Scorecard, catalogs: Catalogs | None, now: float) -> str | None:
    """Why it cannot be used, as a sentence. Without `catalogs`, only the card itself is judged."""
    return next(_faults(card, catalogs, now), None)


def catalogs_of(agents: Iterable[AgentStatus]) -> Catalogs:
    return {
        agent.info.id: [offer.id.casefold() for offer in agent.probe.models]
        if agent.probe and agent.readiness is Readiness.READY
        else None
        for agent in agents
    }


def inputs_of(prompt: Prompt) -> set[InputType]:
    files = (each for each in prompt.attachments if not each.is_excerpt)
    attached = (InputType.IMAGE if each.is_image else InputType.FILE for each in files)
    return {InputType.TEXT, *attached}


def format_fault(written: int) -> str | None:
    return None if written == FORMAT else f"It has format {written}, and this Roost reads format {FORMAT}."


def is_good_enough(score: Score, inputs: Collection[InputType]) -> bool:
    passes_often = 100 * score.passes >= limits.PASS_PERCENT * score.trials
    return score.trials >= limits.LEAST_TRIALS and passes_often and set(inputs) <= set(score.inputs)


def _faults(card: Scorecard, catalogs: Catalogs | None, now: float) -> Iterator[str]:
    if fault := format_fault(card.format):
        yield fault
    if card.unfinished:
        yield f"Its run did not finish. {card.unfinished}"
    if not 0 < card.made_at <= now + _DAY:  # another computer's clock may be ahead
        yield "The time at which it was made is not in the past."
    if not card.made_at < card.expires_at <= card.made_at + limits.SCORECARD_DAYS * _DAY:
        yield f"It must expire within {limits.SCORECARD_DAYS} days of being made."
    if now >= card.expires_at:
        yield f"It expired at {moment(card.expires_at, now)}."
    if not card.scores:
        yield "It has no scores."
    counts = Counter((score.agent, score.model.casefold(), score.request_class) for score in card.scores)
    for score in card.scores:
        subject = f"{score.name} on {score.request_class} tasks"
        if counts[score.agent, score.model.casefold(), score.request_class] > 1:
            yield f"It scores {subject} twice."
        if score.trials < limits.LEAST_TRIALS:
            yield f"It has too few trials of {subject}: {score.trials} of the {limits.LEAST_TRIALS} needed."
        if not _is_possible(score):
            yield f"Its figures for {subject} are impossible."
        if catalogs is not None:
            yield from _absences(score, catalogs)
    if not any(score.passes for score in card.scores):
        yield "No trial passed. Look at the tasks' checks."


def _absences(score: Score, catalogs: Catalogs) -> Iterator[str]:
    if score.agent not in catalogs:
        yield f"It scores an agent that Roost does not have: {score.agent}."
    elif (models := catalogs[score.agent]) is not None and score.model.casefold() not in models:
        yield f"The model {score.model} is no longer in the catalog of {score.agent}."


def _is_possible(score: Score) -> bool:
    amounts = (score.seconds, score.tokens or 0, score.cost or 0)
    is_verified_by_a_pass = score.passes > 0 or not score.inputs
    return 0 <= score.passes <= score.trials and is_verified_by_a_pass and all(0 <= n < inf for n in amounts)
