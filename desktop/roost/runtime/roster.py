"""The agents: which are ready, and which one answers."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from roost.host.launcher import Launcher
from roost.host.tasks import Tasks
from roost.model.agents import Agent, AgentStatus, Capability, Readiness
from roost.model.chats import Billing
from roost.model.errors import Problem, ProgramMissing, RoostError
from roost.model.events import Event
from roost.model.operations.system import CheckAgents, ListAgents
from roost.model.settings import Settings
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal
from roost.runtime.preferences import Preferences

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 5  # for a slow agent, when another is ready


class Roster:
    def __init__(
        self, agents: Sequence[Agent], launcher: Launcher, journal: Journal, preferences: Preferences
    ) -> None:
        self._agents = {agent.info.id: agent for agent in agents}
        self._statuses = {agent.info.id: AgentStatus(agent.info) for agent in agents}
        self._launcher = launcher
        self._journal = journal
        self._preferences = preferences
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._checked_programs: dict[str, str] = {}
        self._tasks = Tasks()
        self._unsubscribe = journal.subscribe(self._on_event)

    def __iter__(self) -> Iterator[Agent]:
        return iter(self._agents.values())

    def __getitem__(self, agent_id: str) -> Agent:
        if agent_id not in self._agents:
            raise RoostError(f"There is no agent {agent_id}. The agents are: {', '.join(self._agents)}.")
        return self._agents[agent_id]

    def status(self, agent_id: str) -> AgentStatus:
        return self._statuses[self[agent_id].info.id]

    async def choose(self, wanted: str | None) -> tuple[AgentStatus, str]:
        """A ready agent, and why it was chosen. One that was not ready is asked again first."""
        candidates = [wanted] if wanted else list(self._agents)
        if not self._ready(candidates):
            self._launcher.forget_environment()
        checks = [
            self._check(each) for each in candidates if each in self._checks or not self._ready(candidates)
        ]
        if checks:
            await asyncio.wait(checks, timeout=_PATIENCE_SECONDS)
        while not self._ready(candidates) and (checks := [check for check in checks if not check.done()]):
            await asyncio.wait(checks, return_when=asyncio.FIRST_COMPLETED)
        if not (ready := self._ready(candidates)):
            raise self._refusal(candidates)
        if wanted:
            return ready[0], "chosen by you"
        if len(ready) == 1:
            return ready[0], "the only agent that is ready"
        if subscribed := [
            each for each in ready if each.probe and each.probe.billing is Billing.SUBSCRIPTION
        ]:
            return subscribed[0], "the first ready agent on a subscription"
        return ready[0], "the first agent that is ready"

    def set_hung(self, agent_id: str, hung: bool) -> None:
        status = self._statuses[agent_id]
        if hung != status.hung and Capability.SHARED_PROCESS in status.info.capabilities:
            self._set(replace(status, hung=hung))

    def check_soon(self, agent_id: str) -> None:
        self._check(agent_id)

    async def close(self) -> None:
        self._unsubscribe()
        await self._tasks.close()
        await asyncio.gather(*(agent.close() for agent in self))

    @handles
    async def _list(self, _: ListAgents) -> list[AgentStatus]:
        return list(self._statuses.values())

    @handles
    async def _check_all(self, _: CheckAgents) -> list[AgentStatus]:
        with suppress(RoostError):  # whoever reads the settings reports their mistake
            await self._preferences.reload()
        self._launcher.forget_environment()
        for agent_id in self._agents:
            self._check(agent_id)
        while self._checks:
            await asyncio.wait(self._checks.values())
        return list(self._statuses.values())

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Settings):
            for agent_id, checked in tuple(self._checked_programs.items()):
                if checked != self._launcher.configured.get(agent_id, ""):
                    if stale := self._checks.pop(agent_id, None):
                        stale.cancel()
                    self._set(AgentStatus(self[agent_id].info))
                    self._check(agent_id)

    def _check(self, agent_id: str) -> asyncio.Task[None]:
        if agent_id not in self._checks:
            self._checked_programs[agent_id] = self._launcher.configured.get(agent_id, "")
            self._checks[agent_id] = self._tasks.start(self._record_probe(self[agent_id]))
        return self._checks[agent_id]

    async def _record_probe(self, agent: Agent) -> None:
        status = await self._probe(agent)
        log.info("%s is %s at %s", agent.info.name, status.readiness, status.path)
        del self._checks[agent.info.id]
        self._set(replace(status, hung=self._statuses[agent.info.id].hung and status.probe is None))

    async def _probe(self, agent: Agent) -> AgentStatus:
        info, path = agent.info, None
        try:
            path = await self._launcher.locate(info.id)
            probe = await agent.probe()
        except RoostError as error:
            readiness = Readiness.MISSING if isinstance(error, ProgramMissing) else Readiness.BROKEN
            return AgentStatus(info, readiness, path, problem=error.problem)
        except Exception as error:
            log.exception("Checking %s crashed", info.name)
            return AgentStatus(
                info, Readiness.BROKEN, path, problem=Problem(f"{info.name} cannot be checked.", repr(error))
            )
        if probe.signed_in:
            return AgentStatus(info, Readiness.READY, path, probe)
        problem = Problem(f"{info.name} is signed out. Sign in with: {info.sign_in_command}")
        return AgentStatus(info, Readiness.SIGNED_OUT, path, probe, problem)

    def _ready(self, candidates: list[str]) -> list[AgentStatus]:
        return [status for status in map(self.status, candidates) if status.readiness is Readiness.READY]

    def _refusal(self, candidates: list[str]) -> RoostError:
        problems = [problem for each in candidates if (problem := self.status(each).problem)]
        opening = [] if len(problems) == 1 else ["No agent is ready."]
        message = " ".join(opening + [problem.message for problem in problems])
        return RoostError(message, "\n\n".join(problem.diagnostic for problem in problems).strip())

    def _set(self, status: AgentStatus) -> None:
        self._statuses[status.info.id] = status
        self._journal.announce(status)
