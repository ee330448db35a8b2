"""Finding out how an agent is, without any request to a model."""

import logging
from dataclasses import replace

from roost.host.program import Program
from roost.model.agents import Agent, AgentStatus, Probe, Readiness
from roost.model.errors import Problem, ProgramMissing, RoostError

log = logging.getLogger(__name__)


async def examine(agent: Agent, program: Program, known: AgentStatus, *, fully: bool) -> AgentStatus:
    if program.settings.removed:
        advice = f"Add it on the Agents page, or with: roost agents add {agent.info.id}"
        return AgentStatus(
            agent.info, Readiness.REMOVED, problem=Problem(f"{agent.info.name} was removed. {advice}")
        )
    path = None
    try:
        path = await program.locate()
        if agent.info.is_slow_to_start and not fully:
            is_known = known.readiness in (Readiness.READY, Readiness.SIGNED_OUT)
            return (
                replace(known, is_being_asked=False)
                if is_known
                else AgentStatus(agent.info, Readiness.FOUND, path)
            )
        probe = await agent.probe()
    except RoostError as error:
        readiness = Readiness.MISSING if isinstance(error, ProgramMissing) else Readiness.BROKEN
        return AgentStatus(agent.info, readiness, path, problem=error.problem)
    except Exception as error:
        log.exception("Checking %s crashed", agent.info.name)
        problem = Problem(f"{agent.info.name} cannot be checked.", repr(error))
        return AgentStatus(agent.info, Readiness.BROKEN, path, problem=problem)
    return probed(agent, path, probe)


def probed(agent: Agent, path: str | None, probe: Probe) -> AgentStatus:
    if probe.absence:
        return AgentStatus(agent.info, Readiness.AWAY, path, probe, Problem(probe.absence))
    if probe.signed_in:
        return AgentStatus(agent.info, Readiness.READY, path, probe)
    ways = "” or “".join(filter(None, (agent.info.sign_in_command, *probe.sign_in_methods)))
    problem = Problem(f"{agent.info.name} is signed out." + (f" Sign in with “{ways}”." if ways else ""))
    return AgentStatus(agent.info, Readiness.SIGNED_OUT, path, probe, problem)
