"""Why a request cannot run now, and what the user can do about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from roost.model.agents import AgentStatus
from roost.model.chats import Stall, StallReason
from roost.model.scorecard import InputType
from roost.model.text import moment
from roost.model.usage import Capacity, UsageWindow, renewed_at
from roost.runtime.routing.options import Option, Request, Situation


@dataclass(frozen=True)
class Hold:
    message: str
    stall: Stall | None = None
    wait: str = ""  # what a task says while it waits instead, where time alone will lift this


def hold_for(options: Sequence[Option], request: Request, situation: Situation) -> Hold:
    """For options of which none is eligible."""
    short = [option for option in options if option.capacity in (Capacity.SPENT, Capacity.RESERVE)]
    unknown = [option for option in options if option.capacity is Capacity.UNKNOWN]
    is_own_limit = any(option.id == request.current for option in short)
    if short and (request.reserve_percent or is_own_limit or not unknown):
        first = min(
            short,
            key=lambda option: (
                option.id != request.current,
                renewed_at(option.windows, request.reserve_percent) or float("inf"),
            ),
        )
        return at_limit(first.agent, first.windows, situation.now, request.reserve_percent)
    if unknown:
        info = unknown[0].agent.info
        said = f"Auto did not pick {info.name}, because how much of its subscription is left is unknown."
        return Hold(said, Stall(StallReason.UNKNOWN_CAPACITY, info.id))
    if options:
        name = options[0].agent.info.name
        return Hold(
            f"No subscription can take this, and Auto never moves work to a key. Pick {name} to go on."
        )
    return Hold(_why_no_model(request, situation))


def at_limit(
    agent: AgentStatus, windows: Sequence[UsageWindow], now: float, reserve_percent: float = 0
) -> Hold:
    name, resets_at, would_pay = agent.info.name, renewed_at(windows), bool(agent.usage.has_extra)
    said = f"{name} has reached its usage limit{_until(resets_at, now)}."
    if (left := min((window.left_percent for window in windows), default=0)) and left <= reserve_percent:
        wait = (
            f"{name} has {left:.0f}% left{_until(renewed_at(windows, reserve_percent), now)}, "
            f"and {reserve_percent:g}% is kept for interactive work. The reserve is in Settings."
        )
    else:
        wait = said
    return Hold(
        f"{said} Going on with it now spends paid extra usage." if would_pay else said,
        Stall(StallReason.LIMIT, agent.info.id, resets_at, would_pay),
        f"Waits for quota: {wait}",
    )


def _until(at: float | None, now: float) -> str:
    return f" until {moment(at, now)}" if at else ""


def _why_no_model(request: Request, situation: Situation) -> str:
    attached = " and ".join(f"{each}s" for each in sorted(request.inputs - {InputType.TEXT}))
    if situation.scorecard:
        return (
            f"The scorecard has no model at hand that is good enough for a {request.request_class} request"
            f"{attached and f' with {attached}'}. Pick a model, or stop using the scorecard."
        )
    if attached and not situation.skipped:
        return f"No agent that is ready can take {attached}."
    return "Every model that could take this has just refused. Pick one, or try again in a few minutes."
