"""Carries the lines between `jcode acp` and its daemon, and makes requests of its own on that connection."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from roost.agents.acp.connection import INVALID, RpcError
from roost.agents.shapes import as_json, text_at
from roost.host.json_lines import Message, encode_line, read_lines
from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.errors import AgentUnresponsive, RoostError

_FIRST_ID = 1 << 40  # far above those of `jcode acp`


class Relay:
    def __init__(self, daemon: Path, folder: str, name: str, on_event: Callable[[Message], Message]) -> None:
        self.is_replying = False
        self.before_resume: Message = {}  # the daemon's catalog, while it still showed its defaults
        self._daemon = daemon
        self._folder = folder
        self._name = name
        self._on_event = on_event
        self._upstream: asyncio.StreamWriter | None = None
        self._prompt: object = None
        self._ids = itertools.count(_FIRST_ID)
        self._calls: dict[int, tuple[str, asyncio.Future[Message]]] = {}
        self._server: asyncio.Server | None = None
        self._tasks = Tasks()

    async def listen(self, path: Path) -> None:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._tasks.start(self._carry(reader, writer)).add_done_callback(lambda _: writer.close())

        self._server = await asyncio.start_unix_server(accept, path)

    async def call(self, kind: str, until: str, **fields: object) -> Message:
        """`until` is the kind of event that answers it."""
        if not self._upstream or self._upstream.is_closing():
            raise RoostError(f"{self._name} has lost its daemon.")
        number, reply = next(self._ids), asyncio.get_running_loop().create_future()
        self._calls[number] = (until, reply)
        self._upstream.write(encode_line({"type": kind, "id": number, **fields}))
        try:
            event: Message = await asyncio.wait_for(reply, limits.AGENT_REPLY_SECONDS)
        except TimeoutError:
            raise AgentUnresponsive(f"The daemon of {self._name} does not answer.") from None
        finally:
            del self._calls[number]
        if said := text_at(event, "message" if event["type"] == "error" else "error"):
            raise RpcError(INVALID, said, as_json(event))
        return event

    async def catalog(self) -> Message:
        """Only one of these has the routes, and only the other the effort."""
        history = await self.call("get_history", "history")
        return history | await self.call("get_model_catalog", "history")

    async def close(self) -> None:
        if self._server:
            self._server.close()
        await self._tasks.close()

    async def _carry(self, requests: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        with suppress(OSError, RoostError):  # the closed connection tells `jcode acp`, which tells Roost
            events, daemon = await asyncio.open_unix_connection(self._daemon)
            returning = self._tasks.start(self._return_events(events, client, daemon))
            try:
                await self._pass_requests(requests, daemon)
            finally:
                returning.cancel()
                daemon.close()

    async def _pass_requests(self, requests: asyncio.StreamReader, daemon: asyncio.StreamWriter) -> None:
        async for request in read_lines(requests, limits.AGENT_LINE_BYTES):
            if not isinstance(request, dict):
                return
            kind = request.get("type")
            is_new = self._upstream is not daemon
            if kind in ("subscribe", "resume_session"):
                self._upstream = daemon
            if kind == "resume_session" and is_new:
                # Jcode 0.67 leaves out the subscription that its own daemon demands first.
                await self.call("subscribe", "done", working_dir=self._folder)
                self.before_resume = await self.catalog()
            elif kind == "message":
                self.is_replying, self._prompt = True, request.get("id")
            daemon.write(encode_line(request))

    async def _return_events(
        self, events: asyncio.StreamReader, client: asyncio.StreamWriter, daemon: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError):
            async for event in read_lines(events, limits.AGENT_LINE_BYTES):
                if isinstance(event, dict) and not self._is_ours(event) and not client.is_closing():
                    if event.get("type") in ("done", "error") and event.get("id") == self._prompt:
                        self.is_replying = False
                    client.write(encode_line(self._on_event(event)))
        client.close()
        daemon.close()
        for number in self._calls if daemon is self._upstream else ():
            self._is_ours({"type": "error", "id": number, "message": "its daemon stopped."})

    def _is_ours(self, event: Message) -> bool:
        """If so, it also settles the call that it answers."""
        if not isinstance(number := event.get("id"), int) or number < _FIRST_ID:
            return False
        until, reply = self._calls.get(number, ("", None))
        if reply and not reply.done() and event.get("type") in (until, "error"):
            reply.set_result(event)
        return True
