"""The local socket."""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from roost.api.editors.connection import FOR_EDITORS, EditorConnection
from roost.api.wire import EVENT_NAMES, SUBSCRIBE, to_operation
from roost.host.json_lines import Message, Oversized, Stray, encode_line, read_lines
from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.errors import Problem, RoostError
from roost.model.events import Event
from roost.model.operations import Runtime
from roost.model.operations.editing import GreetAsEditor

log = logging.getLogger(__name__)


class SocketServer:
    def __init__(self, path: Path, runtime: Runtime, on_clients_changed: Callable[[], None]) -> None:
        self._path = path
        self._runtime = runtime
        self._on_clients_changed = on_clients_changed
        self._server: asyncio.Server | None = None
        self._clients: set[asyncio.StreamWriter] = set()
        self._subscribers: set[asyncio.StreamWriter] = set()
        self._greeters: set[asyncio.StreamWriter] = set()  # editors, and those that were refused as one
        self._editors: dict[asyncio.StreamWriter, EditorConnection] = {}
        self._tasks = Tasks()
        self._unsubscribe = runtime.subscribe(self._broadcast)

    @property
    def has_clients(self) -> bool:
        """An editor is none: it stays connected all day, and reconnects by itself."""
        return bool(self._clients - self._greeters)

    async def start(self) -> None:
        listener = socket.socket(socket.AF_UNIX)
        try:
            self._path.unlink(missing_ok=True)  # stale: this process holds the folder's lock
            listener.bind(str(self._path))
            self._path.chmod(0o600)
        except OSError as error:
            listener.close()
            raise RoostError(f"Roost cannot listen at {self._path}.", str(error)) from error
        self._server = await asyncio.start_unix_server(self._welcome, sock=listener)

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()
            self._path.unlink(missing_ok=True)

    async def close(self) -> None:
        self._unsubscribe()
        clients = tuple(self._clients)
        await self._tasks.close()
        for client in clients:
            client.close()
        with suppress(TimeoutError):  # one that never reads must not keep Roost from quitting
            async with asyncio.timeout(1):
                await asyncio.gather(*(client.wait_closed() for client in clients), return_exceptions=True)
        for client in clients:
            if client.transport.get_write_buffer_size():
                client.transport.abort()

    def _welcome(self, reader: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        self._clients.add(client)
        self._on_clients_changed()
        self._tasks.start(self._serve(reader, client))

    async def _serve(self, reader: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        unanswered: set[asyncio.Task[None]] = set()
        try:
            with suppress(ConnectionError):
                async for line in read_lines(reader, limits.SOCKET_REQUEST_BYTES):
                    if isinstance(line, dict) and "reply" in line and client in self._editors:
                        self._editors[client].take_reply(line)
                        continue
                    # The server's own task: an operation runs to its end even if its client leaves.
                    answering = self._tasks.start(self._answer(line, client))
                    unanswered.add(answering)
                    answering.add_done_callback(unanswered.discard)
            if editor := self._editors.get(client):
                editor.hang_up()  # one of its requests may be waiting for a call to it
            if unanswered:
                await asyncio.wait(unanswered)  # a client may close its half and still read
        finally:
            self._clients.discard(client)
            self._subscribers.discard(client)
            self._greeters.discard(client)
            editor = self._editors.pop(client, None)
            client.close()
            self._on_clients_changed()
            if editor:
                await editor.leave()

    async def _answer(self, line: Message | Stray | Oversized, client: asyncio.StreamWriter) -> None:
        request_id = line.get("id") if isinstance(line, dict) else None
        outcome: dict[str, object]
        try:
            outcome = {"result": await self._carry_out(line, client)}
        except RoostError as error:
            outcome = {"error": error.problem}
        try:
            _send(client, encode_line({"id": request_id, **outcome}))
        except (ValueError, OverflowError) as error:
            _send(client, encode_line({"id": None, "error": Problem("The reply is not JSON.", repr(error))}))

    async def _carry_out(self, line: Message | Stray | Oversized, client: asyncio.StreamWriter) -> object:
        if isinstance(line, Oversized):
            raise RoostError(f"A request can be at most {limits.SOCKET_REQUEST_BYTES // limits.MIB} MiB.")
        if isinstance(line, Stray):
            raise RoostError("A request must be one JSON object on one line.")
        if line.get("method") == SUBSCRIBE:
            self._subscribers.add(client)
            return None
        operation = to_operation(line.get("method"), line.get("params"))
        if isinstance(operation, GreetAsEditor) and client not in self._editors:
            self._greeters.add(client)
            self._on_clients_changed()
            self._editors[client] = EditorConnection(operation, self._runtime, partial(_send, client))
        if editor := self._editors.get(client):
            return await editor.run(operation)
        if isinstance(operation, FOR_EDITORS):
            raise RoostError(f"Send {GreetAsEditor.method} before {operation.method}.")
        return await self._runtime.run(operation)

    def _broadcast(self, event: Event) -> None:
        if self._subscribers:
            line = encode_line({"event": EVENT_NAMES[type(event)], "data": event})
            for client in self._subscribers:
                _send(client, line)


def _send(client: asyncio.StreamWriter, line: bytes) -> None:
    if client.is_closing():
        return
    if client.transport.get_write_buffer_size() > limits.SOCKET_BACKLOG_BYTES:
        log.info("Dropped a socket client that left over %d bytes unread.", limits.SOCKET_BACKLOG_BYTES)
        client.transport.abort()
    else:
        client.write(line)
