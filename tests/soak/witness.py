"""A client's own record of what Roost has told it."""

import asyncio

from roost.model.chats import Chat, Turn
from roost.model.decisions import Decision, DecisionStatus
from roost.model.events import ChatRemoved
from roost.model.items import Item, ItemKind
from tests.soak.rig import PATIENCE


class Witness:
    def __init__(self, client):
        self.run = client.run
        self.chats, self.turns, self.pending = {}, {}, {}
        self._acted = set()
        self._news = asyncio.Event()
        client.subscribe(self.hear)

    def hear(self, event):
        match event:
            case Chat():
                self.chats[event.id] = event
            case Turn():
                self.turns[event.id] = event
            case Decision(status=DecisionStatus.PENDING):
                self.pending[event.id] = event
            case Decision():
                self.pending.pop(event.id, None)
            case ChatRemoved():
                self.chats.pop(event.chat, None)
            case Item(kind=ItemKind.ACTION) if not event.status.is_open:
                self._acted.add(event.turn)
        self.wake()

    def wake(self):
        self._news.set()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (value := condition()):
                self._news.clear()
                await self._news.wait()
        return value

    def has_ended(self, turn):
        return not self.turns.get(turn.id, turn).status.is_open

    def has_acted(self, turn):
        return turn.id in self._acted

    def asked_in(self, turn):
        return next((each for each in self.pending.values() if each.turn == turn.id), None)

    async def at_rest(self, chat):
        await self.until(lambda: not (self.chats[chat].status.is_open or self.chats[chat].is_landing))
        return self.chats[chat]
