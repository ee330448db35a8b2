"""The one road for a change: it is stored, then announced, then acted on."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from roost.host import logs
from roost.host.tasks import Tasks
from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.events import Event
from roost.store import Store
from roost.store.changes import Change

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Entry:
    rows: Sequence[Change]
    events: Sequence[Event]
    stored: asyncio.Future[None] | None = None


class Journal:
    """Keeps the order of calls. Whatever gathers during one write shares the next transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: list[Callable[[Event], None]] = []
        self._waiting: list[_Entry] = []
        self._unsaved: list[Sequence[Change]] = []
        self._writer: asyncio.Task[None] | None = None
        self._tasks = Tasks()

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def save(self, *rows: Change, announce: bool = True) -> None:
        """Record what has already happened. If the disk refuses, the next write tries again."""
        self._add(_Entry(rows, _events_among(rows) if announce else ()))

    async def commit(self, *rows: Change) -> None:
        """Record what is about to happen. If this raises, none of it was stored or announced."""
        stored = asyncio.get_running_loop().create_future()
        self._add(_Entry(rows, _events_among(rows), stored))
        await asyncio.shield(stored)

    def announce(self, event: Event) -> None:
        if self._writer:
            self._waiting.append(_Entry((), (event,)))
        else:
            self._tell(event)

    async def settled(self) -> None:
        """Wait until everything given so far has had its turn."""
        if self._writer:
            await asyncio.gather(self.commit(), return_exceptions=True)

    async def close(self) -> None:
        await asyncio.gather(self.commit(), return_exceptions=True)
        await self._tasks.close()

    def _add(self, entry: _Entry) -> None:
        for row in entry.rows:
            if isinstance(row, Chat) and row.is_private:
                logs.keep_out(row.id)
        self._waiting.append(entry)
        self._writer = self._writer or self._tasks.start(self._write())

    async def _write(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                for entry, failure in zip(batch, await self._store_batch(batch), strict=True):
                    self._conclude(entry, failure)
        finally:
            self._writer = None

    async def _store_batch(self, batch: list[_Entry]) -> Sequence[RoostError | None]:
        """For each entry, why it was not stored."""
        groups = [*self._unsaved, *(entry.rows for entry in batch)]
        if not any(groups):
            return [None] * len(batch)
        try:
            refusals = await self._store.write(groups)
        except RoostError as error:
            if not self._unsaved:
                log.error("%s", error)
                self._tell(error.problem)
            self._unsaved += [entry.rows for entry in batch if entry.rows and not entry.stored]
            return [error] * len(batch)
        for refusal in filter(None, refusals):
            log.error("A change was not stored: %s", refusal.problem.diagnostic)
        self._unsaved = []
        return refusals[-len(batch) :]

    def _conclude(self, entry: _Entry, failure: RoostError | None) -> None:
        if entry.stored and failure:
            entry.stored.set_exception(failure)
            return
        for event in entry.events:
            self._tell(event)
        if entry.stored:
            entry.stored.set_result(None)

    def _tell(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception:
                log.exception("A listener failed on %s", type(event).__name__)


def _events_among(rows: Sequence[Change]) -> list[Event]:
    return [row for row in rows if isinstance(row, Event)]
