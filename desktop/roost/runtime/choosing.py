"""Which agent answers a turn, and why."""

import asyncio

from roost.host.launcher import Launcher
from roost.model.agents import AgentStatus, Readiness
from roost.model.chats import Billing, Choice
from roost.model.errors import RoostError
from roost.runtime.roster import Roster

_PATIENCE_SECONDS = 5  # for a slow agent, when another is ready


async def choose_agent(
    roster: Roster, launcher: Launcher, choice: Choice, folder: str
) -> tuple[AgentStatus, str]:
    """An agent that was not ready is asked again first: the user may just have installed it or signed in."""
    wanted = choice.agent
    candidates = [wanted] if wanted else _safe_to_pick(roster, folder)

    def usable() -> list[AgentStatus]:
        return [status for status in map(roster.status, candidates) if status.is_usable]

    if not (has_one := bool(usable())):
        launcher.forget_environment()
    unsure = [
        each for each in candidates if not has_one or roster.status(each).readiness is Readiness.CHECKING
    ]
    if checks := [roster.check(each, fully=False) for each in unsure]:
        await asyncio.wait(checks, timeout=_PATIENCE_SECONDS)
    while not usable() and (checks := [check for check in checks if not check.done()]):
        await asyncio.wait(checks, return_when=asyncio.FIRST_COMPLETED)
    if not (ready := usable()):
        raise _refusal([roster.status(each) for each in candidates], is_wanted=bool(wanted))
    if wanted:
        return ready[0], "chosen by you"
    offering = [
        each for each in ready if each.probe and choice.model in [model.id for model in each.probe.models]
    ]
    return (_best(offering)[0], f"it offers {choice.model}") if offering else _best(ready)


def _safe_to_pick(roster: Roster, folder: str) -> list[str]:
    """An agent that never asks permission is used only by name."""
    statuses = (roster.status(agent.info.id) for agent in roster)
    return [status.info.id for status in statuses if status.asks_permission and status.can_see(folder)]


def _best(ready: list[AgentStatus]) -> tuple[AgentStatus, str]:
    if len(ready) == 1:
        return ready[0], "the only agent that is ready"
    if subscribed := [each for each in ready if each.probe and each.probe.billing is Billing.SUBSCRIPTION]:
        return subscribed[0], "the first ready agent on a subscription"
    return ready[0], "the first agent that is ready"


def _refusal(statuses: list[AgentStatus], *, is_wanted: bool) -> RoostError:
    problems = [status.problem for status in statuses if status.problem and (status.is_offered or is_wanted)]
    message = " ".join(
        ([] if is_wanted else ["No agent is ready."]) + [problem.message for problem in problems]
    )
    return RoostError(message, "\n\n".join(problem.diagnostic for problem in problems).strip())
