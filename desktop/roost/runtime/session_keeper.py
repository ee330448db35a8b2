"""One chat's session with its agent: opened when it is needed, put to sleep when it is idle, and ended."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import replace

import psutil

from roost.host import processes
from roost.host.tasks import LatestTask, Tasks
from roost.model.agents import Agent, Capability, Session, SessionSpec, Standing
from roost.model.chats import Access, Approve, Bookmark, Turn, first_line
from roost.model.errors import ConversationLost
from roost.model.operations import TOOLS_VARIABLE
from roost.model.permissions import Level
from roost.model.reports import (
    BackgroundWork,
    Described,
    Reopened,
    Report,
    Restoration,
    SessionLost,
    SessionSaved,
    SignedIn,
    Titled,
    WindowsReported,
)
from roost.runtime.chats import TITLE_LENGTH
from roost.runtime.guidance import ChatDiary, ChatGuide
from roost.runtime.parts import Parts
from roost.runtime.tool_servers import own_tools, users_servers, with_own_server

log = logging.getLogger(__name__)

CLOSE_SECONDS = 0.5  # for a session to close in good order before its processes are signalled


class SessionKeeper:
    def __init__(self, chat: str, parts: Parts, on_report: Callable[[Report], None]) -> None:
        self.agent: Agent | None = None
        self.session: Session | None = None
        self.standing: Standing | None = None  # of the session, if it has said
        self.access = Access.WRITE
        self.marker = parts.launcher.chat_marker(chat)
        self.is_lost = False
        self.was_asleep = False
        # Both hold until the session has had a message.
        self.restoration: Restoration | None = None
        self.is_blank = False
        self._chat = chat
        self._parts = parts
        self._on_report = on_report
        self._diary, self._guide = ChatDiary(chat, parts), ChatGuide(chat, parts)
        self._memories = parts.memories.for_chat(chat)
        self._opened_with: tuple[Agent, SessionSpec] | None = None
        self._has_background_work = False
        self._own_jobs: set[psutil.Process] = set()
        self._changing = asyncio.Lock()
        self._tasks = Tasks()
        self._dozing = LatestTask(self._tasks.start)

    async def open(self, agent: Agent, turn: Turn) -> Session:
        """The open session, unless it was opened for another agent, sign-in, access, level or MCP server."""
        parts, access = self._parts, turn.access
        environment = await parts.launcher.environment()
        chat, settings = parts.chats[self._chat], parts.preferences.current
        servers = users_servers(settings, environment, access)
        groups = await asyncio.to_thread(own_tools, chat, agent.info, settings)
        if groups and not parts.roster.program(agent.info.id).is_elsewhere:
            servers = with_own_server(servers, groups, self.marker)
        variables = self.marker | (chat.worktree.variables if chat.worktree else {})
        project = parts.projects.get(chat.project)
        trusts_sandbox = bool(
            project
            and project.level is Level.SANDBOXED
            and turn.approve is not Approve.NONE
            and not chat.worker
        )
        keys = frozenset(filter(None, (each.key_env for each in settings.agents.values())))
        spec = SessionSpec(
            *(chat.folder, access, variables, None, servers, parts.editors),
            trusts_sandbox=trusts_sandbox,
            is_worker=bool(chat.worker),
            may_run_commands=not chat.worker or settings.worker_shell,
            is_private=chat.is_private,
            key_variables=keys,
            diary=self._diary,
            guide=self._guide,
            memories=None if chat.is_private else self._memories,
        )
        self._diary.turn = turn.id
        async with self._changing:
            if self.is_lost or (agent, spec) != self._opened_with or self._has_other_sign_in():
                await self._close_session()
            if not self.session:
                self.agent, self.access, self._opened_with = agent, access, (agent, spec)
                self.restoration, self.is_blank = None, not parts.chats[self._chat].bookmark
                self.session = await self._reopen(agent, spec)
                self._own_jobs = await self._jobs()
            self.was_asleep = False
            return self.session

    async def release(self) -> None:
        """Close the session. The next turn resumes it from the chat's bookmark."""
        async with self._changing:
            await self._close_session()

    async def end_processes(self, known: Iterable[psutil.Process] = ()) -> None:
        async with self._changing:  # or the marker would find the next session too
            closing = self._tasks.start(self._close_session())
            await asyncio.wait([closing], timeout=CLOSE_SECONDS)
            await asyncio.to_thread(processes.end_marked, self.marker, known)
            await closing

    def stay_awake(self) -> None:
        self._dozing.cancel()

    def sleep_when_idle(self) -> None:
        if self.session and self.agent and Capability.RESUME in self.agent.info.capabilities:
            self._dozing.start(self._doze(self.agent))

    async def close(self) -> None:
        await self.release()
        await self._tasks.close()

    async def _reopen(self, agent: Agent, spec: SessionSpec) -> Session:
        try:
            return await agent.open(
                replace(spec, bookmark=self._parts.chats[self._chat].bookmark), self._take
            )
        except ConversationLost as lost:
            log.info("%s Chat %s goes on from a summary: %.300s", lost, self._chat, lost.problem.diagnostic)
            self._take(Reopened(Restoration.NONE))
            return await agent.open(spec, self._take)

    def _has_other_sign_in(self) -> bool:
        """Than the one that the roster knows."""
        roster = self._parts.roster
        probe = roster.status(self.agent.info.id).probe if self.agent and self.agent in roster else None
        return bool(probe and self.standing and self.standing.differs_from(probe.standing))

    async def _doze(self, agent: Agent) -> None:
        while self.session and (minutes := self._parts.preferences.current.sleep_minutes):
            await asyncio.sleep(minutes * 60)
            if self._parts.chats[self._chat].bookmark and not await self._is_working():
                log.info("%s sleeps in chat %s", agent.info.name, self._chat)
                self.was_asleep = True
                await asyncio.shield(self._tasks.start(self.release()))

    async def _is_working(self) -> bool:
        # Not every agent reports its background commands, so any job that is new counts as one.
        return self._has_background_work or not await self._jobs() <= self._own_jobs

    async def _jobs(self) -> set[psutil.Process]:
        return await asyncio.to_thread(processes.jobs, self.marker, TOOLS_VARIABLE)

    async def _close_session(self) -> None:
        session, self.session, self.standing = self.session, None, None
        self.is_lost = self._has_background_work = False
        if session:
            await session.close()

    def _take(self, report: Report) -> None:
        assert self.agent
        chats, roster = self._parts.chats, self._parts.roster
        if self._chat not in chats:
            return
        match report:
            case SessionSaved(session):
                chats.update(self._chat, bookmark=Bookmark(session))
            case Reopened(restoration):
                self.restoration = restoration
            case WindowsReported(usage):
                roster.observe(self.agent, usage)
            case SessionLost():
                self.is_lost = True
            case Described(probe):
                roster.describe(self.agent, probe)
            case SignedIn(standing):
                self.standing = standing
                if self._has_other_sign_in():
                    roster.check(self.agent.info.id, fully=False)
            case Titled(title) if title.strip() and not chats[self._chat].is_renamed:
                chats.update(self._chat, title=first_line(title, TITLE_LENGTH))
            case BackgroundWork(is_running):
                self._has_background_work = is_running
        roster.set_hung(self.agent, False)
        self._on_report(report)
