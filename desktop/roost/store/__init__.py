"""SQLite: the schema, its migrations and the queries."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from roost.model.errors import RoostError
from roost.store import database

P = ParamSpec("P")
T = TypeVar("T")


class Store:
    """Runs the functions of `queries` and `changes` on the database's one thread, in the order given."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._thread = ThreadPoolExecutor(1, "store")
        self._connection: sqlite3.Connection | None = None
        self._damage: RoostError | None = None

    async def run(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """One transaction. The first opens the database."""
        job = self._thread.submit(self._transact, lambda connection: work(connection, *args, **kwargs))
        return await asyncio.wrap_future(job)

    async def close(self) -> None:
        await asyncio.wrap_future(self._thread.submit(self._close))
        self._thread.shutdown()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._damage:
            raise self._damage
        try:
            self._connection = self._connection or database.connect(self._file)
            with self._connection:
                return work(self._connection)
        except msgspec.DecodeError as error:
            raise RoostError(f"A record in the database {self._file} cannot be read.", str(error)) from error
        except sqlite3.Error as error:
            if not database.is_damage(error):
                raise RoostError(f"Roost cannot use its database {self._file}: {error}.") from error
            self._damage = database.damaged(self._file, str(error))
            database.unseal(self._file)
            raise self._damage from error

    def _close(self) -> None:
        if self._connection:
            self._connection.close()
            if not self._damage:
                database.seal(self._file)
