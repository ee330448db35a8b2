"""The way to one root's indexer, which is started when needed and takes one query at a time."""

import asyncio
import signal
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from roost.host.child import Child
from roost.host.folders import INDEXER_OPTION, OWN_COMMAND
from roost.host.json_lines import Message, Oversized
from roost.host.path_map import PathMap
from roost.model.code import IndexProgress
from roost.model.errors import Code, Problem, RoostError
from roost.model.operations import Operation, Result
from roost.runtime.parts import Parts

# How a parser ends the process: by a fault, or by running out of time.
_CRASHES = {-each for each in (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGPROF)}
_MOST_CRASHES = 10
_MOST_OTHER_ENDS = 1


class Link:
    def __init__(self, parts: Parts, root: str) -> None:
        self.queries = 0  # running or waiting
        self._parts = parts
        self._root = root
        self._turn = asyncio.Lock()
        self._running: tuple[Child, AsyncIterator[Message | Oversized]] | None = None
        self._progress: IndexProgress | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._running)

    async def ask(self, query: Operation[Result]) -> Result:
        async with self._turn:
            try:
                reply = await self._reply(query)
            except BaseException:
                await self._end()  # or its late reply would answer the next query
                raise
            finally:
                if progress := self._progress:
                    self._progress = None
                    self._parts.journal.announce(
                        IndexProgress(self._root, progress.total, progress.total, True)
                    )
        if "error" in reply:
            raise RoostError.of(msgspec.convert(reply["error"], Problem))
        result: Result = msgspec.convert(reply["result"], query.result_type)
        return result

    async def rest(self) -> None:
        async with self._turn:
            await self._end()

    async def _reply(self, query: Operation[Any]) -> Message:
        crashes = other_ends = 0
        has_crashed = False
        while True:
            child, messages = self._running or await self._start(has_crashed)
            child.send({"method": query.method, "params": query})
            async for message in messages:
                if isinstance(message, Oversized):
                    raise RoostError("The answer is too large. Ask for less.", code=Code.LIMIT)
                if "total" not in message:
                    return message
                self._progress = IndexProgress(self._root, message["done"], message["total"])
                self._parts.journal.announce(self._progress)
            diagnostic = await child.diagnostic()
            has_crashed = child.exit_code in _CRASHES
            await self._end()
            crashes, other_ends = crashes + has_crashed, other_ends + (not has_crashed)
            if crashes > _MOST_CRASHES or other_ends > _MOST_OTHER_ENDS:
                raise RoostError(f"The indexer of {self._root} ended before it had answered.", diagnostic)

    async def _start(self, after_crash: bool) -> tuple[Child, AsyncIterator[Message | Oversized]]:
        launcher, graphs = self._parts.launcher, self._parts.folders.graphs
        command = [*OWN_COMMAND, INDEXER_OPTION, str(graphs), self._root, *["after-crash"] * after_crash]
        child = await launcher.start(command, "/", await launcher.environment(), PathMap({}))
        self._running = child, child.messages()
        return self._running

    async def _end(self) -> None:
        if running := self._running:
            self._running = None
            await running[0].end()
