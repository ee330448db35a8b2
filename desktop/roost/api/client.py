"""A runtime in another process, reached through the local socket."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from roost.api.wire import EVENT_TYPES, SUBSCRIBE
from roost.host.json_lines import Message, encode_line, read_lines
from roost.model import limits
from roost.model.errors import Code, Problem, RoostError
from roost.model.events import Event
from roost.model.operations import Operation, Result


class Disconnected(RoostError):
    def __init__(self) -> None:
        super().__init__("Roost quit before it had answered.", code=Code.UNAVAILABLE)


class Client:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._ids = count(1)
        self._calls: dict[int, asyncio.Future[Message]] = {}
        self._listeners: list[Callable[[Event], None]] = []
        self.connection = asyncio.create_task(self._read(reader))  # done once the other side has closed

    @classmethod
    async def connect(cls, path: Path) -> "Client | None":
        try:
            return cls(*await asyncio.open_unix_connection(path))
        except (FileNotFoundError, NotADirectoryError, ConnectionError):
            return None
        except OSError as error:
            raise RoostError(f"Roost cannot be reached at {path}: {error.strerror}.") from error

    async def run(self, operation: Operation[Result]) -> Result:
        try:
            line = encode_line(
                {"id": (call := next(self._ids)), "method": operation.method, "params": operation}
            )
        except UnicodeError as error:
            raise RoostError("An argument is not valid UTF-8 text.", str(error)) from error
        if len(line) - 1 > limits.SOCKET_REQUEST_BYTES:  # its line end does not count
            raise RoostError(f"A request can be at most {limits.SOCKET_REQUEST_BYTES // limits.MIB} MiB.")
        answered = self._calls[call] = asyncio.get_running_loop().create_future()
        self._writer.write(line)
        either: list[asyncio.Future[Any]] = [answered, self.connection]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not answered.done():
            raise Disconnected
        if "error" in (reply := answered.result()):
            raise RoostError.of(msgspec.convert(reply["error"], Problem))
        result: Result = msgspec.convert(reply["result"], operation.result_type)
        return result

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        self._writer.write(encode_line({"method": SUBSCRIBE}))
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def close(self) -> None:
        self._writer.close()
        await self.connection

    async def _read(self, reader: asyncio.StreamReader) -> None:
        with suppress(ConnectionError):
            async for line in read_lines(reader, sys.maxsize):
                if not isinstance(line, dict):
                    continue
                if kind := EVENT_TYPES.get(line.get("event", "")):
                    event: Any = msgspec.convert(line["data"], kind)
                    for listener in tuple(self._listeners):
                        listener(event)
                elif answered := self._calls.pop(line.get("id", 0), None):
                    answered.set_result(line)
