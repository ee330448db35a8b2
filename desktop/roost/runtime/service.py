"""The runtime as a whole: it starts and ends, and hands each operation to the concern that carries it out."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from roost.host import scraps
from roost.host.folders import Folders
from roost.host.launcher import Launcher
from roost.model.errors import RoostError
from roost.model.events import Event
from roost.model.operations import Operation, Result
from roost.runtime.assembly import Assembly
from roost.runtime.handlers import Handler, handlers_of
from roost.runtime.journal import Journal
from roost.runtime.roster import AgentMaker
from roost.store import Store

log = logging.getLogger(__name__)


class Service:
    """Whoever starts one must hold the data folder's lock."""

    def __init__(self, folders: Folders, launcher: Launcher, make_agents: AgentMaker) -> None:
        self._folders = folders
        self._launcher = launcher
        self._make_agents = make_agents
        self._store = Store(folders.database)
        self._journal = Journal(self._store)
        self._handlers: dict[type[Operation[Any]], Handler] = {}
        self._refusal = RoostError("Roost is not running.")
        self._closers = AsyncExitStack()

    async def start(self) -> None:
        """If this raises, so does every operation, with the same cause."""
        self._closers.push_async_callback(self._store.close)
        self._closers.push_async_callback(self._launcher.close)
        await self._launcher.end_all()
        await asyncio.to_thread(scraps.clear, self._folders.scraps)
        assembly = Assembly(self, self._closers)
        try:
            await assembly.build(self._folders, self._launcher, self._store, self._journal, self._make_agents)
        except RoostError as error:
            self._refusal = error
            raise
        for concern in assembly.concerns:
            self._handlers |= handlers_of(concern)

    async def run(self, operation: Operation[Result]) -> Result:
        if not (handler := self._handlers.get(type(operation))):
            raise self._refusal
        try:
            result: Result = await handler(operation)
        except RoostError:
            raise
        except Exception as error:
            log.exception("%s crashed", operation.method)
            raise RoostError(f"Roost failed unexpectedly in {operation.method}.", repr(error)) from error
        return result

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        return self._journal.subscribe(listener)

    async def close(self) -> None:
        """Stop every turn and process, and save what is left."""
        self._handlers = {}
        await self._closers.aclose()
