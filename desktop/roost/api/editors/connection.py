"""One socket client that is an editor window, and the calls that Roost makes to it."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

import roost
from roost.api.editors.sharing import reveal_chat, share
from roost.api.wire import wire_name
from roost.host.json_lines import Message, encode_line
from roost.model import limits
from roost.model.editor_calls import PROTOCOL, EditorCall, EditorNote
from roost.model.errors import RoostError
from roost.model.operations import Operation, Runtime
from roost.model.operations.editing import (
    DescribeEditor,
    GreetAsEditor,
    RevealChat,
    ShareSelection,
    TrackEditor,
    Welcome,
)

FOR_EDITORS = (DescribeEditor, ShareSelection, RevealChat)


class EditorConnection:
    def __init__(self, greeting: GreetAsEditor, runtime: Runtime, send: Callable[[bytes], None]) -> None:
        if greeting.protocol != PROTOCOL:
            advice = "Run: roost install-vscode" if greeting.protocol < PROTOCOL else "Update Roost."
            raise RoostError(
                f"The extension speaks version {greeting.protocol} of the bridge's protocol, "
                f"and this Roost version {PROTOCOL}. {advice}"
            )
        self._runtime = runtime
        self._send = send
        self._ids = count(1)
        self._calls: dict[int, asyncio.Future[Message]] = {}

    async def run(self, operation: Operation[Any]) -> object:
        match operation:
            case GreetAsEditor():
                return Welcome(roost.__version__, limits.SELECTION_BYTES)
            case DescribeEditor(window):
                operation = TrackEditor(self, window)
            case ShareSelection():
                return await share(self._runtime, operation)
            case RevealChat():
                await reveal_chat(self._runtime, operation)
                return None
        return await self._runtime.run(operation)

    async def call(self, call: EditorCall) -> object:
        number, seconds = next(self._ids), limits.EDITOR_REPLY_SECONDS
        replied = self._calls[number] = asyncio.get_running_loop().create_future()
        # With the deadline, an editor that wakes up late does not do what Roost has since done otherwise.
        self._write(call, call=number, deadline=time.time() + seconds)
        try:
            async with asyncio.timeout(seconds):
                reply = await replied
        except TimeoutError:
            raise RoostError(f"The editor did not answer within {seconds:g} seconds.") from None
        finally:
            del self._calls[number]
        if "error" in reply:
            raise RoostError(str(reply["error"]))
        return reply.get("result")

    def tell(self, note: EditorNote) -> None:
        self._write(note)

    def take_reply(self, reply: Message) -> None:
        replied = self._calls.get(reply["reply"]) if isinstance(reply["reply"], int) else None
        if replied and not replied.done():
            replied.set_result(reply)

    async def leave(self) -> None:
        for number in self._calls:
            self.take_reply({"reply": number, "error": "The editor has closed."})
        with suppress(RoostError):  # Roost is quitting
            await self._runtime.run(TrackEditor(self, None))

    def _write(self, message: EditorCall | EditorNote, **more: float) -> None:
        self._send(encode_line({"method": wire_name(type(message)), "params": message, **more}))
