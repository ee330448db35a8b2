"""A server's line to the runtime, which may end and start again while the server lives."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from roost.api.client import Client
from roost.api.reaching import Starter, connect, greet
from roost.host.folders import Folders
from roost.host.processes import CHAT_VARIABLE, RUNTIME_VARIABLE
from roost.model.errors import Code, RoostError


class Reconnecting:
    def __init__(self, starter: Starter, on_connected: Callable[[Client], None] = lambda _: None) -> None:
        self.caller = starter.environment.get(CHAT_VARIABLE) or None
        self._starter = starter
        self._on_connected = on_connected
        self._client: Client | None = None
        self._connecting = asyncio.Lock()

    async def client(self, *, may_start: bool = True) -> Client:
        async with self._connecting:
            if self._client and self._client.connection.done():
                await self._client.close()
                self._client = None
            if not self._client:
                try:
                    self._client = await self._connect(may_start)
                except RoostError as error:
                    raise RoostError.of(replace(error.problem, code=Code.UNAVAILABLE)) from error
                self._on_connected(self._client)
            return self._client

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _connect(self, may_start: bool) -> Client:
        # A chat's server belongs to the Roost that runs the chat, and starts no other.
        data = self.caller and self._starter.environment.get(RUNTIME_VARIABLE)
        if may_start and not data:
            return (await connect(self._starter))[0]
        if found := await greet(Folders(Path(data), Path(data)) if data else self._starter.folders):
            return found[0]
        raise RoostError("The Roost that runs this chat has ended." if data else "Roost is not running.")
