"""Queries on chats. A running turn is read from memory, where it is up to a second newer."""

from itertools import chain

from roost.model.chats import Exchange, Prompt, Turn
from roost.model.errors import RoostError
from roost.model.items import Detail
from roost.model.operations.accounts import ReadSpending, Spending
from roost.model.operations.reading import (
    FindInChat,
    ListPrompts,
    ListUnsent,
    Match,
    ReadDetail,
    ReadTurn,
    ReadTurns,
    RecallPrompt,
    SearchChats,
)
from roost.runtime.conversations import Conversations
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.store import queries


class Reading:
    def __init__(self, parts: Parts, conversations: Conversations) -> None:
        self._chats = parts.chats
        self._store = parts.store
        self._journal = parts.journal
        self._conversations = conversations

    async def exchange(self, turn: str) -> Exchange:
        await self._journal.settled()
        if exchange := await self._store.read(queries.exchange, turn):
            return self._freshest(exchange)
        raise RoostError(f"There is no turn {turn}.")

    @handles
    async def exchanges(self, read: ReadTurns) -> list[Exchange]:
        chat = self._chats[read.chat]
        await self._journal.settled()
        stored = await self._store.read(
            queries.exchanges, chat.id, max(read.start, 0), min(read.stop, chat.turn_count)
        )
        return [self._freshest(exchange) for exchange in stored]

    @handles
    async def _turn(self, read: ReadTurn) -> Exchange:
        return await self.exchange(read.turn)

    @handles
    async def unsent(self, unsent: ListUnsent) -> list[Turn]:
        return await self._store.read(queries.unsent, self._chats[unsent.chat].id)

    @handles
    async def _detail(self, read: ReadDetail) -> Detail:
        await self._journal.settled()
        return await self._store.read(queries.detail, read.turn, read.index)

    @handles
    async def _spending(self, read: ReadSpending) -> list[Spending]:
        found = await self._store.read_both(queries.spending, read.chat and self._chats[read.chat].id)
        return [*chain.from_iterable(found)]

    @handles
    async def _prompts(self, prompts: ListPrompts) -> list[Match]:
        return await self._store.read(queries.prompts, self._chats[prompts.chat].id)

    @handles
    async def _recall(self, recall: RecallPrompt) -> Prompt | None:
        if recall.chat:
            return await self._store.read(
                lambda db, chat: queries.earlier_prompt(db, [chat], recall.back), recall.chat
            )
        # From the disk alone, or a private prompt would be saved as the draft of a chat that is not.
        chats = [each.id for each in self._chats if each.project == recall.project]
        return await self._store.run(queries.earlier_prompt, chats, recall.back)

    @handles
    async def _find(self, find: FindInChat) -> list[Match]:
        for live in self._conversations.live_turns():
            live.recorder.save_streamed()
        await self._journal.settled()
        return await self._store.read(queries.find, self._chats[find.chat].id, find.text)

    @handles
    async def _search(self, search: SearchChats) -> list[Match]:
        return await self._store.run(queries.search, search.words)

    def _freshest(self, stored: Exchange) -> Exchange:
        for live in self._conversations.live_turns():
            if live.turn.id == stored.turn.id:
                return Exchange(live.turn, live.recorder.items())
        return stored
