"""The agents, and what is known of each."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.host.tasks import Tasks
from roost.model.agents import Agent, AgentStatus, Capability, Probe, Readiness, SignIn
from roost.model.editor_models import EditorModels
from roost.model.errors import RoostError
from roost.model.operations.system import CheckAgents, ListAgents
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, Settings
from roost.model.usage import NO_USAGE, Usage
from roost.runtime.examining import examine, probed
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal
from roost.runtime.usage import UsageBook

log = logging.getLogger(__name__)

AgentMaker = Callable[[Settings, Launcher, EditorModels], Sequence[tuple[Agent, Program]]]


@dataclass
class _Member:
    agent: Agent
    program: Program
    status: AgentStatus
    check: asyncio.Task[None] | None = None
    checked_at: float = 0


class Roster:
    def __init__(
        self,
        make_agents: AgentMaker,
        launcher: Launcher,
        journal: Journal,
        usage: UsageBook,
        editors: EditorModels,
    ) -> None:
        self._make_agents = make_agents
        self._launcher = launcher
        self._journal = journal
        self._usage = usage
        self._editors = editors
        self._settings = Settings()
        self._sign_ins: dict[str, SignIn | None] = {}
        self._members: dict[str, _Member] = {}
        self._retired: list[Agent] = []  # replaced in the settings, perhaps in the middle of a turn
        self._is_in_use = False
        self._tasks = Tasks()
        self.follow(self._settings)

    def __iter__(self) -> Iterator[Agent]:
        return (member.agent for member in self._members.values())

    def __getitem__(self, agent_id: str) -> Agent:
        return self._member(agent_id).agent

    def has(self, agent_id: str | None) -> bool:
        """None, which is Auto, is always there."""
        return agent_id is None or agent_id in self._members

    def status(self, agent_id: str) -> AgentStatus:
        return self._member(agent_id).status

    def program(self, agent_id: str) -> Program:
        return self._member(agent_id).program

    def checked_at(self, agent_id: str) -> float:
        return self._member(agent_id).checked_at

    def validate(self, settings: Settings) -> None:
        self._make_agents(settings, self._launcher, self._editors)

    def draft(self, agent_id: str, own: AgentSettings, editors: EditorModels | None = None) -> Agent:
        """One that is no member. The caller closes it."""
        made = self._make_agents(Settings(agents={agent_id: own}), self._launcher, editors or self._editors)
        return next(agent for agent, _ in made if agent.info.id == agent_id)

    def renew(self, agent_id: str) -> None:
        self.follow(self._settings, renewed=self._member(agent_id))

    def follow(self, settings: Settings, renewed: _Member | None = None) -> None:
        """An agent whose settings changed is made anew. Its chats move over at their next turn."""
        made = self._make_agents(settings, self._launcher, self._editors)
        before, self._members, self._settings = self._members, {}, settings
        for agent, program in made:
            old = before.get(agent.info.id)
            if old and old is not renewed and old.program.settings == program.settings:
                self._members[agent.info.id] = before.pop(agent.info.id)
                continue
            member = self._members[agent.info.id] = _Member(agent, program, AgentStatus(agent.info))
            self._set(member, member.status)
            if self._is_in_use:
                self.check(agent.info.id, fully=False)
        for agent_id, old in before.items():
            self._retired.append(old.agent)
            if old.check:
                old.check.cancel()
            if agent_id not in self._members:
                self._journal.announce(replace(old.status, is_offered=False))

    def check(self, agent_id: str, *, fully: bool) -> asyncio.Task[None]:
        """Look for the program, and ask it how it is; one that is slow to start, only when `fully`."""
        member, self._is_in_use = self._member(agent_id), True
        if not member.check and fully:
            self._set(member, replace(member.status, is_being_asked=True))
        member.check = member.check or self._tasks.start(self._record_check(member, fully))
        return member.check

    async def examined(self, agent_id: str) -> AgentStatus:
        """After a full check that began no earlier than this call."""
        await self._check_all(CheckAgents(agent_id, fully=True))
        return self.status(agent_id)

    def observe(self, agent: Agent, usage: Usage) -> None:
        if (member := self._members.get(agent.info.id)) and member.agent is agent:
            self._usage.observe(agent.info.id, usage)
            self._set(member, member.status)

    def set_sign_in(self, agent_id: str, sign_in: SignIn | None) -> None:
        self._sign_ins[agent_id] = sign_in
        if (member := self._members.get(agent_id)) and member.status.sign_in != sign_in:
            self._set(member, member.status)

    def describe(self, agent: Agent, probe: Probe) -> None:
        if (member := self._members.get(agent.info.id)) and member.agent is agent:
            self._set(member, replace(probed(agent, member.status.path, probe), hung=member.status.hung))

    def set_hung(self, agent: Agent, hung: bool) -> bool:
        """False for an agent that has no shared process to restart."""
        member = self._members.get(agent.info.id)
        if not member or Capability.SHARED_PROCESS not in agent.info.capabilities:
            return False
        if hung != member.status.hung:
            self._set(member, replace(member.status, hung=hung))
        return True

    async def close(self) -> None:
        await self._tasks.close()
        await asyncio.gather(*(agent.close() for agent in (*self, *self._retired)))

    @handles
    async def _list(self, listing: ListAgents) -> list[AgentStatus]:
        return [
            member.status
            for member in self._members.values()
            if member.status.is_offered or listing.with_absent
        ]

    @handles
    async def _check_all(self, check: CheckAgents) -> list[AgentStatus]:
        self._launcher.forget_environment()
        chosen = [check.agent] if check.agent else list(self._members)
        if check.fully and (begun := [task for each in chosen if (task := self._member(each).check)]):
            await asyncio.wait(begun)  # they may be of the lighter kind
        for agent_id in chosen:
            self.check(agent_id, fully=check.fully)
        while checks := [
            member.check for name, member in self._members.items() if member.check and name in chosen
        ]:
            await asyncio.wait(checks)
        return await self._list(ListAgents(check.with_absent))

    def _member(self, agent_id: str) -> _Member:
        if agent_id not in self._members:
            raise RoostError(
                f"There is no agent {agent_id}. `roost agents` lists them, and Settings adds one."
            )
        return self._members[agent_id]

    async def _record_check(self, member: _Member, fully: bool) -> None:
        status = await examine(member.agent, member.program, member.status, fully=fully)
        if status.path:
            log.info("%s is %s at %s", status.info.name, status.readiness, status.path)
        member.check, member.checked_at = None, time.time()
        if status.probe:
            self._usage.signed_in_as(status.info.id, status.probe.account)
            self._usage.observe(status.info.id, status.probe.usage)
        self._set(member, replace(status, hung=member.status.hung and status.probe is None))

    def _set(self, member: _Member, status: AgentStatus) -> None:
        # Codex and Claude Code are always listed, with how to get them; a preset only once it is found.
        is_expected = not status.info.is_slow_to_start or member.program.settings != NO_AGENT_SETTINGS
        program = member.program
        member.status = replace(
            status,
            is_offered=is_expected or status.path is not None,
            is_elsewhere=program.is_elsewhere,
            folders=tuple(program.settings.folders) if program.is_elsewhere else (),
            usage=self._usage.of(status.info.id) if status.readiness is Readiness.READY else NO_USAGE,
            sign_in=self._sign_ins.get(status.info.id),
        )
        self._journal.announce(member.status)
