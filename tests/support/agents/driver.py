"""Drives an adapter as the runtime does, and checks the contract on every report."""

import asyncio
from collections import defaultdict
from dataclasses import fields, replace

from roost.agents.builtin import BuiltinAgent
from roost.agents.registry import agents_for
from roost.model import limits, reports
from roost.model.agents import SessionSpec
from roost.model.chats import AUTOMATIC, Access, Bookmark, Prompt
from roost.model.decisions import Answer
from roost.model.items import Detail, ItemKind
from roost.model.knowledge import Guidance
from roost.model.settings import NO_AGENT_SETTINGS, Settings
from tests.support.waiting import until

AT_ANY_TIME = (
    reports.Heard
    | reports.SessionSaved
    | reports.SessionLost
    | reports.Reopened
    | reports.Described
    | reports.SignedIn
    | reports.Titled
    | reports.BackgroundWork
    | reports.WindowsReported
)
ALLOW, DENY = Answer(allow=True), Answer(allow=False)


class Conversation:
    def __init__(self, marker):
        self.marker = marker
        self.session = None
        self.history = []  # every report
        self.reports = []  # those since the last prompt
        self.items = {}
        self.pending = {}
        self.breaches = []
        self.is_open = self.is_closed = False

    def receive(self, report):
        self.history.append(report)
        self.reports.append(report)
        is_anytime = isinstance(report, AT_ANY_TIME)
        if self.is_closed or (not is_anytime and self.is_open == isinstance(report, reports.TurnBegan)):
            self.breaches.append(report)
        match report:
            case reports.TurnBegan():
                self.is_open = True
            case reports.TurnEnded() | reports.SessionLost():
                self.is_open = False
            case reports.ItemReported():
                self._merge(report)
            case reports.Streamed(key, text) if (item := self.items[key]).kind is not ItemKind.ACTION:
                self.items[key] = replace(item, text=(item.text or "") + text)
            case reports.Asked(key, _, item):
                self.pending[key] = report
                if item is not None and item not in self.items:
                    self.breaches.append(report)
            case reports.Withdrawn(key):
                del self.pending[key]

    def _merge(self, report):
        if report.parent is not None and report.parent not in self.items:
            self.breaches.append(report)
        old = self.items.get(report.key, report)
        given = {f.name: value for f in fields(report) if (value := getattr(report, f.name)) is not None}
        detail = {k: v for k, v in vars(report.detail or Detail()).items() if v or v == 0}
        self.items[report.key] = replace(old, **given | {"detail": replace(old.detail or Detail(), **detail)})

    def all(self, kind):
        """The reports of a type, or the items of a kind, since the last prompt."""
        if isinstance(kind, ItemKind):
            return [item for item in self.items.values() if item.kind is kind]
        return [report for report in self.reports if isinstance(report, kind)]

    @property
    def said(self):
        return [item.text for item in self.all(ItemKind.MESSAGE) if item.parent is None]

    def last(self, kind):
        """The newest report of a type, from any turn or none."""
        return next((each for each in reversed(self.history) if isinstance(each, kind)), None)

    @property
    def bookmark(self):
        return Bookmark(self.last(reports.SessionSaved).session)

    async def send(self, prompt, choice=AUTOMATIC, was_refused=False):
        self.reports, self.items, self.pending, self.is_open = [], {}, {}, True
        prompt = Prompt(prompt) if isinstance(prompt, str) else prompt
        await self.session.send(prompt, choice, was_refused=was_refused)

    async def asked(self):
        return next(iter((await until(lambda: self.pending)).values()))

    def answer(self, asked, answer):
        del self.pending[asked.key]
        self.session.answer(asked.key, answer)

    async def ended(self, answering=None):
        """The TurnEnded, or the SessionLost that takes its place."""
        while (await until(lambda: not self.is_open or self.pending)) and self.is_open:
            assert answering, f"Unexpectedly asked: {self.pending}"
            self.answer(await self.asked(), answering)
        return self.all(reports.TurnEnded | reports.SessionLost)[0]

    async def turn(self, prompt, choice=AUTOMATIC, answering=None, was_refused=False):
        await self.send(prompt, choice, was_refused)
        return await self.ended(answering)

    async def stop(self):
        async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
            await self.session.interrupt()
            await until(lambda: not self.is_open)
        await self.close()
        return await self.ended()

    async def close(self):
        await self.session.close()
        self.is_closed = True


class Notebook:
    """A diary, for tests without a runtime."""

    def __init__(self):
        self.sessions = defaultdict(list)

    async def read(self, session):
        return list(self.sessions[session])

    async def append(self, session, entries):
        self.sessions[session] += entries


class NoGuidance:
    async def guidance(self, task, role):
        return Guidance()


class Driver:
    """The launcher is made on first use, so a test can change the sandbox's environment before."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.launcher = None
        self.diary = Notebook()
        self._adapters = {}
        self._conversations = []

    def adapter(self, agent):
        self.launcher = self.launcher or self.sandbox.launcher()
        if agent.id not in self._adapters:
            settings = Settings(agents={agent.id: getattr(agent, "settings", NO_AGENT_SETTINGS)})
            made = {adapter.info.id: adapter for adapter, _ in agents_for(settings, self.launcher)}
            self._adapters[agent.id] = made[agent.id]
        return self._adapters[agent.id]

    async def open(self, agent, bookmark=None, access=Access.WRITE, folder=None, tool_servers=(), **more):
        adapter = self.adapter(agent)
        chat = Conversation(self.launcher.chat_marker(f"chat-{len(self._conversations)}"))
        spec = SessionSpec(str(folder or self.sandbox.project), access, chat.marker, bookmark, tool_servers)
        spec = replace(spec, diary=self.diary, guide=NoGuidance(), **more)
        chat.session = await adapter.open(spec, chat.receive)
        self._conversations.append(chat)
        return chat

    async def close(self):
        """Ends nothing itself, so that the sandbox finds whatever an adapter leaves running."""
        await asyncio.gather(*(chat.close() for chat in self._conversations))
        await asyncio.gather(
            *(each.close() for each in self._adapters.values() if isinstance(each, BuiltinAgent))
        )
        assert not [breach for chat in self._conversations for breach in chat.breaches]
