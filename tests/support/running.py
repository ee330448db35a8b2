"""A real runtime in the test's own process."""

import sqlite3
from contextlib import closing

import pytest

from roost.app import build_service
from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask, ListDecisions
from roost.model.operations.reading import ListChats, ReadTurn
from roost.model.operations.system import TrustProject
from tests.support.waiting import until


def said(exchange):
    return "\n".join(item.text for item in exchange.items if item.kind == "message")


class Running:
    """The runtime's own `run` and `subscribe`, and short ways to say what most tests do."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.service = None
        self.events = []

    async def start(self):
        self.service = build_service(self.sandbox.folders, self.sandbox.environment)
        self.run, self.subscribe = self.service.run, self.service.subscribe
        self.subscribe(self.events.append)
        await self.service.start()
        await self.run(TrustProject(str(self.sandbox.project)))
        return self

    async def close(self):
        await self.service.close()

    async def restart(self):
        await self.close()
        await self.start()

    async def ask(self, text, agent=None, **options):
        options = {"folder": str(self.sandbox.project), "choice": agent and Choice(agent.id), **options}
        return await self.run(Ask(Prompt(text), **options))

    async def ended(self, turn):
        async def outcome():
            exchange = await self.run(ReadTurn(turn.id))
            return not exchange.turn.status.is_open and exchange

        return await until(outcome)

    async def chat(self, chat_id):
        return next(chat for chat in await self.run(ListChats()) if chat.id == chat_id)

    async def hears(self, turn, text):
        async def has_it():
            return any(text in item.text for item in (await self.run(ReadTurn(turn.id))).items[1:])

        await until(has_it)

    async def is_doing(self, turn, activity):
        async def is_so():
            return (await self.chat(turn.chat)).activity == activity

        await until(is_so)

    async def another_project(self):
        return (await self.run(TrustProject(str(self.sandbox.folder("another"))))).folder

    def database(self):
        return closing(sqlite3.connect(self.sandbox.folders.database))

    async def decisions(self, count=1):
        async def enough():
            waiting = await self.run(ListDecisions())
            return len(waiting) >= count and waiting

        return await until(enough)


@pytest.fixture
def roost(sandbox, loop):
    """Name an agent's fixture before this one: the runtime takes the sandbox's environment as it starts."""
    running = loop.run_until_complete(Running(sandbox).start())
    yield running
    loop.run_until_complete(running.close())
