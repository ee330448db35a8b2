"""SQLite: the schema, its migrations and the queries."""

import asyncio
import shutil
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from roost.model.chats import Chat
from roost.model.errors import Code, RoostError
from roost.store import changes, database, queries
from roost.store.changes import Change
from roost.store.privacy import PrivateOwners
from roost.store.seal import Seal
from roost.store.snapshots import Snapshots

P = ParamSpec("P")
T = TypeVar("T")
Owner = TypeVar("Owner", str, Chat)

_LEAST_ROOM = 65_536  # bytes


class Store:
    """Runs the functions of `queries` and `changes` on one thread, in the order given.

    There are two databases with one schema: the file, and one in memory that holds the private chats.
    """

    def __init__(self, file: Path) -> None:
        self._file, self._seal = file, Seal(file)
        self._thread = ThreadPoolExecutor(1, "store")
        self._connection: sqlite3.Connection | None = None
        self._damage: RoostError | None = None
        self._memory: sqlite3.Connection | None = None
        self._private = PrivateOwners()
        self.snapshots = Snapshots(file.parent, lambda: self.read_both(queries.attachment_paths))

    async def run(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """One transaction on the file, which knows of no private chat. The first opens it."""
        return await self._submit(lambda: self._transact(lambda db: work(db, *args, **kwargs)))

    async def read(
        self,
        query: Callable[Concatenate[sqlite3.Connection, Owner, P], T],
        owner: Owner,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """A query on one chat, turn or draft, in whichever database holds that."""

        def job() -> T:
            is_private = (owner if isinstance(owner, str) else owner.id) in self._private
            transact = self._transact_in_memory if is_private else self._transact
            return transact(lambda db: query(db, owner, *args, **kwargs))

        return await self._submit(job)

    async def read_both(
        self, query: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> list[T]:
        """The file's answer, and then memory's if anything private has been stored."""

        def job() -> list[T]:
            places = [self._transact, *([self._transact_in_memory] if self._memory else [])]
            return [transact(lambda db: query(db, *args, **kwargs)) for transact in places]

        return await self._submit(job)

    async def write(self, groups: Sequence[Sequence[Change]]) -> list[RoostError | None]:
        """As `changes.apply_each`, with each group in the database where it belongs."""
        return await self._submit(lambda: self._write(groups))

    async def close(self) -> None:
        await self.snapshots.remove_private()
        await self._submit(self._close)
        self._thread.shutdown()

    async def _submit(self, job: Callable[[], T]) -> T:
        try:
            return await asyncio.wrap_future(self._thread.submit(job))
        except OverflowError as error:
            raise RoostError("A number is out of range.", str(error), code=Code.INVALID_ARGUMENTS) from error

    def _write(self, groups: Sequence[Sequence[Change]]) -> list[RoostError | None]:
        are_private = [self._private.claim(group) for group in groups]
        refusals: dict[int, RoostError | None] = {}
        # The file first: if it fails, all of this is tried again, and none of it may be in memory twice.
        for is_private, transact in ((False, self._transact), (True, self._transact_in_memory)):
            share = {at: group for at, group in enumerate(groups) if group and are_private[at] is is_private}
            if share:
                outcomes = transact(partial(changes.apply_each, groups=share.values()))
                refusals.update(zip(share, outcomes, strict=True))
        return [refusals.get(at) for at in range(len(groups))]

    def _transact_in_memory(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            self._memory = self._memory or database.connect_in_memory()
            with self._memory:
                return work(self._memory)
        except sqlite3.Error as error:
            raise RoostError(f"Roost cannot use the memory that holds private chats: {error}.") from error

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._damage:
            raise self._damage
        try:
            return self._transact_under_seal(work)
        except msgspec.DecodeError as error:
            raise RoostError(f"A record in the database {self._file} cannot be read.", str(error)) from error
        except sqlite3.Error as error:
            if not database.is_damage(error):
                raise RoostError(
                    f"Roost cannot use its database {self._file}: {self._cause(error)}."
                ) from error
            self._damage = database.damaged(self._file, str(error))
            self._seal.remove()
            raise self._damage from error

    def _transact_under_seal(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if not self._connection:
            self._connection = database.connect(self._file)
            self._seal.affix()
        self._seal.verify()
        written = self._connection.total_changes
        with self._connection:
            result = work(self._connection)
        if self._connection.total_changes != written:
            self._seal.renew()
        return result

    def _cause(self, error: sqlite3.Error) -> str:
        """SQLite calls some wants of space a mere I/O error."""
        with suppress(OSError):
            if shutil.disk_usage(self._file.parent).free < _LEAST_ROOM:
                return "the disk is full"
        return str(error)

    def _close(self) -> None:
        if self._memory:
            self._memory.close()
        if self._connection and self._damage:
            database.close_untouched(self._connection, self._file)
        elif self._connection:
            self._seal.verify()
            self._connection.close()
            self._seal.renew()
