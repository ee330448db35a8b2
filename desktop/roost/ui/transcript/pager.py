"""Keeps the turns around the reader's place in memory, and follows their events."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from roost.host.tasks import Tasks
from roost.model.chats import Chat, Turn
from roost.model.errors import Problem, RoostError
from roost.model.events import DetailChanged, Event, TextAppended, TurnRemoved
from roost.model.items import Item, ItemKind
from roost.model.operations import Runtime
from roost.model.operations.reading import ReadTurns
from roost.ui.transcript.details import Details
from roost.ui.transcript.outline import rebuild
from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.targets import Fold
from roost.ui.transcript.turn import LoadedTurn

PAGE = 8  # turns read at once
_AHEAD = 4  # turns kept ready on each side of the wanted ones
_KEPT = 24  # turns further away than this are dropped

TurnEvent = Turn | Item | TextAppended | DetailChanged | TurnRemoved


class Pager:
    def __init__(
        self,
        runtime: Runtime,
        chat: Chat,
        tasks: Tasks,
        on_change: Callable[[], None],
        on_opened: Callable[[], None],
    ) -> None:
        """`on_opened` tells that the detail of something that the reader opened has arrived."""
        self.chat = chat
        self.turns: list[LoadedTurn] = []  # consecutive
        self.problem: Problem | None = None
        self._runtime = runtime
        self._tasks = tasks
        self._on_change = on_change
        self._details = Details(runtime, tasks, chat.folder, on_change, on_opened)
        self._wanted = (chat.turn_count - 1, chat.turn_count - 1)
        self._reader: asyncio.Task[None] | None = None
        self._held: list[TurnEvent] = []

    @property
    def numbers(self) -> range:
        return range(self.turns[0].number, self.turns[-1].number + 1) if self.turns else range(0)

    @property
    def is_reading(self) -> bool:
        return self._reader is not None

    def loaded(self, number: int) -> LoadedTurn | None:
        return self.turns[number - self.turns[0].number] if number in self.numbers else None

    def want(self, first: int, last: int) -> None:
        self._wanted = (first, last)
        if not self._reader and not self.problem and self._missing():
            self._reader = self._tasks.start(self._read_missing())

    def retry(self) -> None:
        self.problem = None
        self._on_change()

    def stop(self) -> None:
        if self._reader:
            self._reader.cancel()
        self._reader, self._held = None, []

    def rows(self) -> list[Row]:
        """Asks for another turn of the loop if there was too much new text for this one."""
        rows: list[Row] = []
        for loaded in self.turns:
            if loaded.is_outdated:
                rebuild(loaded, self.chat)
            if loaded.is_outdated:
                self._on_change()
            rows += loaded.rows
        return rows

    def set_open(self, loaded: LoadedTurn, fold: Fold, is_open: bool) -> None:
        if is_open != (fold in loaded.opened):
            loaded.opened ^= {fold}
            loaded.is_outdated = True
            if fold[0] == "item":
                self._details.refresh(loaded, fold[1])

    async def read(self, numbers: range) -> list[LoadedTurn]:
        """A page with its rows made, a little at a time."""
        exchanges = await self._runtime.run(ReadTurns(self.chat.id, numbers.start, numbers.stop))
        page = [LoadedTurn(exchange) for exchange in exchanges]
        for loaded in page:
            await self._details.read_cards(loaded)
            rebuild(loaded, self.chat)
            while loaded.is_outdated:
                await asyncio.sleep(0)
                rebuild(loaded, self.chat)
        return page

    def follow(self, event: Event) -> None:
        if isinstance(event, Chat) and event.id == self.chat.id:
            self._follow_chat(event)
        elif isinstance(event, TurnEvent) and event.chat == self.chat.id:
            if self._reader:
                self._held.append(event)
            self._apply(event, self.turns)

    def _follow_chat(self, chat: Chat) -> None:
        before, self.chat = self.chat, chat
        if chat.turn_count < before.turn_count:
            self._forget_from(chat.turn_count)
        if (chat.undos, chat.worktree) != (before.undos, before.worktree):
            for loaded in self.turns:
                loaded.is_outdated |= loaded.turn.step is not None
            self._on_change()
        if (chat.activity, chat.turn_count) != (before.activity, before.turn_count):
            for loaded in self.turns:
                loaded.is_outdated |= loaded.turn.status.is_open
            self._on_change()

    def _apply(self, event: TurnEvent, turns: list[LoadedTurn]) -> None:
        turn_id = event.id if isinstance(event, Turn) else event.turn
        if not (loaded := next((each for each in reversed(turns) if each.turn.id == turn_id), None)):
            return
        match event:
            case Turn() if event.number is not None:
                loaded.turn, loaded.is_outdated = event, True
            case Item():
                loaded.put(event)
                if event.kind is ItemKind.CARD:
                    self._details.refresh(loaded, event.index)
            case TextAppended() if not loaded.append(event):
                self._forget_from(loaded.number)
            case DetailChanged():
                self._details.refresh(loaded, event.index)
                return
            case TurnRemoved():
                self._forget_from(loaded.number)
        self._on_change()

    def _forget_from(self, number: int) -> None:
        """Whatever is still there is read again."""
        self.stop()
        self.turns = [loaded for loaded in self.turns if loaded.number < number]

    def _missing(self) -> range:
        count, have = self.chat.turn_count, self.numbers
        first, last = (max(0, min(number, count - 1)) for number in self._wanted)
        if not have or first > have.stop + _AHEAD or last < have.start - _AHEAD:
            stop = min(count, first + PAGE // 2)
            return range(max(0, stop - PAGE), stop)
        if have.stop < min(count, last + 1 + _AHEAD):
            return range(have.stop, min(count, have.stop + PAGE))
        if have.start > max(0, first - _AHEAD):
            return range(max(0, have.start - PAGE), have.start)
        return range(0)

    async def _read_missing(self) -> None:
        try:
            while numbers := self._missing():
                self._held.clear()
                page = await self.read(numbers)
                if len(page) < len(numbers):  # a rewind that has not been announced yet
                    self.chat = replace(self.chat, turn_count=numbers.start + len(page))
                self._add(page)
                for event in self._held:
                    self._apply(event, page)
                self._on_change()
        except RoostError as error:
            self.problem = error.problem
            self._on_change()
        finally:
            if self._reader is asyncio.current_task():
                self._reader, self._held = None, []

    def _add(self, page: list[LoadedTurn]) -> None:
        have = self.numbers
        if page and page[0].number == have.stop:
            turns = self.turns + page
        elif page and page[-1].number == have.start - 1:
            turns = page + self.turns
        else:
            turns = page or self.turns
        first, last = (min(number, self.chat.turn_count - 1) for number in self._wanted)
        self.turns = [loaded for loaded in turns if first - _KEPT <= loaded.number <= last + _KEPT]
        for loaded in page:
            # The chat may have moved on while the page was read.
            loaded.is_outdated |= loaded.turn.status.is_open or loaded.undos != self.chat.undos
            for index in loaded.items:
                self._details.refresh(loaded, index)
