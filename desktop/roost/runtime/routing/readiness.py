"""Making sure that what is known of the agents is good enough to choose by."""

import asyncio
import time
from collections.abc import Iterable, Sequence

from roost.model.agents import AgentStatus, Readiness
from roost.model.chats import Billing, Chat
from roost.model.errors import Problem
from roost.runtime.parts import Parts
from roost.runtime.roster import Roster

_PATIENCE_SECONDS = 5  # for a slow agent, when another is ready
_FRESH_SECONDS = 30


def candidates(roster: Roster, wanted: str | None, chat: Chat) -> list[AgentStatus]:
    if wanted:
        return [roster.status(wanted)]
    statuses = (roster.status(agent.info.id) for agent in roster)
    return [status for status in statuses if status.suits_auto(chat.folder, is_private=chat.is_private)]


async def hear(checks: Sequence[asyncio.Task[None]]) -> bool:
    """Gives whether there were any."""
    if checks:
        await asyncio.wait(checks, timeout=_PATIENCE_SECONDS)
    return bool(checks)


def ask_the_unheard(roster: Roster, statuses: Iterable[AgentStatus]) -> list[asyncio.Task[None]]:
    return [
        roster.check(each.info.id, fully=False) for each in statuses if each.readiness is Readiness.CHECKING
    ]


async def ask_the_unsure(parts: Parts, statuses: Sequence[AgentStatus]) -> None:
    """If none is ready, all are asked again: the user may just have installed one, or signed in."""
    roster = parts.roster

    def has_one() -> bool:
        return any(roster.status(each.info.id).is_usable for each in statuses)

    if has_one():
        checks = ask_the_unheard(roster, statuses)
    else:
        parts.launcher.forget_environment()
        checks = [
            roster.check(each.info.id, fully=each.readiness is Readiness.SIGNED_OUT) for each in statuses
        ]
    await hear(checks)
    while not has_one() and (checks := [check for check in checks if not check.done()]):
        await asyncio.wait(checks, return_when=asyncio.FIRST_COMPLETED)


def refresh(roster: Roster, statuses: Iterable[AgentStatus]) -> list[asyncio.Task[None]]:
    """Ask the subscriptions among them again, unless they have just said how they stand."""
    now = time.time()

    def heard_at(agent: AgentStatus) -> float:
        return max([roster.checked_at(agent.info.id), *(each.observed_at for each in agent.usage.windows)])

    return [
        roster.check(each.info.id, fully=False)
        for each in statuses
        if each.billing is Billing.SUBSCRIPTION and now - heard_at(each) > _FRESH_SECONDS
    ]


def nobody_ready(statuses: Iterable[AgentStatus], *, is_wanted: bool) -> Problem:
    problems = [status.problem for status in statuses if status.problem and (status.is_offered or is_wanted)]
    message = " ".join(["No agent is ready."] * (not is_wanted) + [problem.message for problem in problems])
    return Problem(message, "\n\n".join(problem.diagnostic for problem in problems).strip())
