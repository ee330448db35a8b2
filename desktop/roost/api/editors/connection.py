"""One socket client that is an editor window, and the calls that Roost makes to it."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

import roost
from roost.api.editors.sharing import reveal_chat, share
from roost.api.wire import wire_name
from roost.host.json_lines import Message, encode_line
from roost.model import limits
from roost.model.editor_calls import PROTOCOL, CancelCall, EditorAnswer, EditorCall, EditorNote
from roost.model.editor_models import AskModel, EditorGone
from roost.model.errors import RoostError
from roost.model.operations import Operation, Runtime
from roost.model.operations.editing import (
    AdoptEditorModel,
    DescribeEditor,
    EnableModel,
    GreetAsEditor,
    RevealChat,
    ShareSelection,
    TrackEditor,
    Welcome,
)

FOR_EDITORS = (DescribeEditor, ShareSelection, RevealChat, EnableModel)


class _Answers:
    def __init__(self) -> None:
        self.replies: asyncio.Queue[Message | None] = asyncio.Queue()  # None once the editor has gone
        self.is_over = False

    async def next(self) -> EditorAnswer:
        reply = await self.replies.get()
        if reply and "part" in reply:
            return EditorAnswer(reply["part"], is_last=False)
        self.is_over = True
        if not reply:
            raise EditorGone("The editor has closed.")
        if "error" in reply:
            raise RoostError(str(reply["error"]))
        return EditorAnswer(reply.get("result"), is_last=True)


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
        self._calls: dict[int, _Answers] = {}
        self._has_gone = False

    async def run(self, operation: Operation[Any]) -> object:
        match operation:
            case GreetAsEditor():
                return Welcome(roost.__version__, limits.SELECTION_BYTES)
            case DescribeEditor(window):
                operation = TrackEditor(self, window)
            case EnableModel(model):
                return await self._runtime.run(AdoptEditorModel(self, model))
            case ShareSelection():
                return await share(self._runtime, operation)
            case RevealChat():
                await reveal_chat(self._runtime, operation)
                return None
        return await self._runtime.run(operation)

    async def call(self, call: EditorCall, seconds: float | None = None) -> object:
        seconds = seconds or limits.EDITOR_REPLY_SECONDS
        try:
            with self._calling(call, seconds) as (_, answers):
                async with asyncio.timeout(seconds):
                    return (await answers.next()).value
        except TimeoutError:
            raise RoostError(f"The editor did not answer within {seconds:g} seconds.") from None

    @contextmanager
    def stream(self, call: AskModel) -> Iterator[_Answers]:
        with self._calling(call, limits.AGENT_REPLY_SECONDS) as (number, answers):
            try:
                yield answers
            finally:
                if not answers.is_over:
                    self.tell(CancelCall(number))

    def tell(self, note: EditorNote) -> None:
        self._write(note)

    def take_reply(self, reply: Message) -> None:
        if isinstance(reply["reply"], int) and (answers := self._calls.get(reply["reply"])):
            answers.replies.put_nowait(reply)

    def hang_up(self) -> None:
        """It will send nothing more, so no call need wait."""
        self._has_gone = True
        for answers in self._calls.values():
            answers.replies.put_nowait(None)

    async def leave(self) -> None:
        self.hang_up()
        with suppress(RoostError):  # Roost is quitting
            await self._runtime.run(TrackEditor(self, None))

    @contextmanager
    def _calling(self, call: EditorCall | AskModel, seconds: float) -> Iterator[tuple[int, _Answers]]:
        number = next(self._ids)
        answers = self._calls[number] = _Answers()
        try:
            if self._has_gone:
                answers.replies.put_nowait(None)
            else:  # with the deadline, an editor that wakes up late does not do what Roost has given up
                self._write(call, call=number, deadline=time.time() + seconds)
            yield number, answers
        finally:
            del self._calls[number]

    def _write(self, message: EditorCall | AskModel | EditorNote, **more: float) -> None:
        self._send(encode_line({"method": wire_name(type(message)), "params": message, **more}))
