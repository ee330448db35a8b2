"""One chat's link to its agent: opens the session, carries a turn through it, and makes it stop."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

import psutil

from roost.host import processes
from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.agents import Agent, AgentStatus, Capability, Session, SessionSpec
from roost.model.chats import Access, Billing, Bookmark, Prompt, Turn, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import AgentUnresponsive, Problem, RoostError
from roost.model.reports import Heard, Report, SessionLost, SessionSaved, TurnBegan, TurnEnded
from roost.runtime.choosing import choose_agent
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.runtime.refusals import check_attachments
from roost.workspace.checkouts import branch_of

log = logging.getLogger(__name__)

CLOSE_SECONDS = 1  # for a session to close in good order before its processes are signalled


class Conversation:
    def __init__(self, chat: str, parts: Parts, on_unprompted: Callable[["Conversation"], None]) -> None:
        self.chat = chat
        self.live: LiveTurn | None = None
        self.agent: Agent | None = None
        self.access = Access.WRITE  # of the open session
        self._parts = parts
        self._on_unprompted = on_unprompted
        self._marker = parts.launcher.chat_marker(chat)
        self._session: Session | None = None
        self._is_lost = False
        self._is_sent = False
        self._changing_session = asyncio.Lock()
        self._tasks = Tasks()

    def begin(self, turn: Turn) -> LiveTurn:
        self.live = LiveTurn(
            turn, self._parts, lambda key, answer: self._tasks.start(self._answer(key, answer))
        )
        self.live.begin()
        self._is_sent = False
        return self.live

    async def carry(self, live: LiveTurn, *, is_unprompted: bool) -> None:
        """Wait until the turn is over, and if it was cut short, until its processes are gone."""
        delivery = None if is_unprompted else self._tasks.start(self._deliver(live))
        await asyncio.wait([live.ended, live.halted], return_when=asyncio.FIRST_COMPLETED)
        if live.halted.done() or self._is_lost:
            await self._cut_short(live, delivery)
        elif live.ended.result().status is TurnStatus.FAILED:
            await self.release()  # a fresh start picks up a new sign-in or a mended program

    def finish(self) -> Turn:
        assert self.live
        live, self.live = self.live, None
        return live.finish()

    async def steer(self, prompt: Prompt) -> LiveTurn | None:
        """Add a prompt to the running turn, and give that turn if the agent took it."""
        live, session = self.live, self._session
        if not (live and session and self.agent and self._is_sent) or live.halted.done():
            return None
        with suppress(RoostError):
            if Capability.STEER in self.agent.info.capabilities and await session.steer(prompt):
                live.recorder.add_prompt(prompt)
                return live
        return None

    async def release(self) -> None:
        """Close the session. The next turn resumes it from the chat's bookmark."""
        async with self._changing_session:
            await self._close_session()

    async def end_processes(self, known: Iterable[psutil.Process] = ()) -> None:
        async with self._changing_session:  # or the marker would find the next session too
            closing = self._tasks.start(self._close_session())
            await asyncio.wait([closing], timeout=CLOSE_SECONDS)
            await asyncio.to_thread(processes.end_marked, self._marker, known)
            await closing

    async def close(self) -> None:
        await self.end_processes()
        await self._tasks.close()

    async def _deliver(self, live: LiveTurn) -> None:
        try:
            await self._send(live)
        except RoostError as error:
            if isinstance(error, AgentUnresponsive) and self.agent:
                self._parts.roster.set_hung(self.agent, True)
            live.take(TurnEnded(TurnStatus.FAILED, error.problem))
        except Exception as error:
            log.exception("Starting a turn of chat %s crashed", self.chat)
            live.take(TurnEnded(TurnStatus.FAILED, Problem("Roost could not start this turn.", repr(error))))

    async def _send(self, live: LiveTurn) -> None:
        parts = self._parts
        await parts.journal.commit()  # the turn is on disk before anything is done for it
        chat = parts.chats[self.chat]
        await parts.projects.require(chat.folder)
        status = await self._choose_agent(live)
        check_attachments(live.turn.prompt, status, live.turn.choice.model)
        parts.chats.update(self.chat, branch=await branch_of(chat.folder, parts.launcher))
        session = await self._open(parts.roster[status.info.id], live.turn.access)
        live.take(Heard())
        if not live.halted.done():
            self._is_sent = True
            await session.send(live.turn.prompt, live.turn.choice)

    async def _choose_agent(self, live: LiveTurn) -> AgentStatus:
        chat = self._parts.chats[self.chat]
        wanted = live.turn.choice.agent or chat.choice.agent
        status, reason = await choose_agent(self._parts.roster, self._parts.launcher, wanted)
        choice = replace(live.turn.choice, agent=status.info.id)
        live.update(
            choice=choice,
            agent_name=status.info.name,
            reason="continues this chat" if chat.bookmark else reason,
            billing=status.probe.billing if status.probe else Billing.UNKNOWN,
        )
        if chat.choice.agent != choice.agent:
            self._parts.chats.update(self.chat, choice=choice)
        return status

    async def _open(self, agent: Agent, access: Access) -> Session:
        if self._is_lost or (agent, access) != (self.agent, self.access):
            await self.release()
        async with self._changing_session:
            if not self._session:
                chat = self._parts.chats[self.chat]
                self.agent, self.access = agent, access
                spec = SessionSpec(chat.folder, access, self._marker, chat.bookmark)
                self._session = await agent.open(spec, self._on_report)
            return self._session

    async def _close_session(self) -> None:
        session, self._session, self._is_lost = self._session, None, False
        if session:
            await session.close()

    def _on_report(self, report: Report) -> None:
        assert self.agent
        if self.chat not in self._parts.chats:
            return
        match report:
            case SessionSaved(session):
                self._parts.chats.update(self.chat, bookmark=Bookmark(session))
            case SessionLost():
                self._is_lost = True
            case TurnBegan() if not self.live:
                self._on_unprompted(self)
                self._is_sent = True
        self._parts.roster.set_hung(self.agent, False)
        if self.live:
            self.live.take(report)

    async def _answer(self, key: str, answer: Answer) -> None:
        session, live = self._session, self.live
        try:
            await self._parts.journal.commit()
        except RoostError:
            answer = Answer(False, "Roost could not record the answer, so the request is declined.")
        if session and live and not live.halted.done():
            session.answer(key, answer)

    async def _cut_short(self, live: LiveTurn, delivery: asyncio.Task[None] | None) -> None:
        # Listed first: once its parent is gone, a child that cleared its environment cannot be traced.
        known = await asyncio.to_thread(processes.marked, self._marker)
        if self._session and self.agent and self._is_sent and not live.ended.done():
            await self._interrupt(self._session, self.agent, live)
        if delivery:
            delivery.cancel()
        await self.end_processes(known)
        if delivery:
            await asyncio.wait([delivery])

    async def _interrupt(self, session: Session, agent: Agent, live: LiveTurn) -> None:
        was_heard = False
        try:
            async with asyncio.timeout(limits.INTERRUPT_SECONDS):
                await session.interrupt()
                was_heard = True
                await asyncio.wait([live.ended])
        except (TimeoutError, AgentUnresponsive):
            log.info("%s did not stop chat %s by itself", agent.info.name, self.chat)
            self._parts.roster.set_hung(agent, not was_heard)
        except RoostError as error:
            log.info("%s refused to stop chat %s: %s", agent.info.name, self.chat, error)
