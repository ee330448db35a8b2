"""The one Codex process: started for its first user, and ended after its last."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from roost.agents.codex.about import INFO
from roost.agents.codex.catalog import standing_of
from roost.agents.codex.connection import Connection
from roost.host.program import Program
from roost.model.chats import Billing
from roost.model.errors import Problem

# A thread that stayed loaded would keep its old settings, and stay locked against Codex's own terminal.
ARGUMENTS = ("-c", "thread_unload_delay_secs=0", "app-server")


class Server:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._connection: Connection | None = None
        self._starting = asyncio.Lock()

    @property
    def is_in_use(self) -> bool:
        return bool(self._connection and self._connection.users and not self._connection.problem)

    async def acquire(self) -> Connection:
        async with self._starting:
            if not (connection := self._connection) or connection.problem:
                connection = await self._start()
            connection.users += 1
            return connection

    async def release(self, connection: Connection) -> None:
        connection.users -= 1
        if not connection.users:
            await connection.close()

    @asynccontextmanager
    async def borrowed(self) -> AsyncIterator[Connection]:
        connection = await self.acquire()
        try:
            yield connection
        finally:
            await self.release(connection)

    async def close(self) -> None:
        if self._connection:
            await self._connection.close(Problem("Codex was restarted, which interrupted this chat."))

    async def _start(self) -> Connection:
        environment = await self._program.environment()
        keys = [name for name in INFO.key_variables if name in environment]
        try:
            # Only Codex knows how it is signed in, and it is asked before it has seen any key.
            connection = await self._spawn(without=keys)
            if keys and (await standing_of(connection)).billing is not Billing.SUBSCRIPTION:
                connection = await self._spawn(without=())
        except BaseException:
            await self.close()
            raise
        return connection

    async def _spawn(self, without: Collection[str]) -> Connection:
        await self.close()  # the last process holds its threads' locks until it is gone
        self._connection = connection = Connection(await self._program.start(*ARGUMENTS, remove=without))
        await connection.greet()
        return connection
