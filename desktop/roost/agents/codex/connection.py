"""JSON-RPC with one `codex app-server` process, and the routing of its messages by thread."""

import asyncio
import re
from collections import deque
from typing import Any, Protocol

import roost
from roost.agents.channel import Channel, Refused
from roost.agents.codex.about import INFO
from roost.agents.shapes import as_json, text_at
from roost.agents.wording import one_line
from roost.host.child import Child
from roost.host.json_lines import Message, Oversized
from roost.model.agents import Standing
from roost.model.errors import Problem, RoostError

NO_THREAD = ""
LIMITS_UPDATED = "account/rateLimits/updated"
_METHOD_NOT_FOUND = -32601
_CLAIM_SECONDS = 1
_NAMED_THREAD = re.compile(rb'"threadId":\s*"([^"\\]+)"')
_ANSWERED_CALL = re.compile(rb'\{"id":\s*"([^"\\]+)",\s*"result"')


class Listener(Protocol):
    async def receive(self, message: Message) -> None: ...

    def lose(self, problem: Problem) -> None: ...


class Connection(Channel):
    def __init__(self, child: Child) -> None:
        super().__init__(child, INFO.name)
        self.version = ""
        self.users = 0
        self.standing: Standing | None = None
        self.listeners: dict[str, Listener] = {}
        self.leaving: dict[str, asyncio.Task[None]] = {}  # threads that are being given back
        # A sub-agent can speak before its parent has said that it exists.
        self._unclaimed: dict[str, list[Message]] = {}
        self._inbox: deque[Message] = deque()
        self._last_at_work = NO_THREAD

    async def greet(self) -> None:
        client = {"name": "roost", "title": "Roost", "version": roost.__version__}
        result = await self.call("initialize", clientInfo=client, capabilities={"experimentalApi": True})
        self._child.send({"method": "initialized"})
        self.version = text_at(result, "userAgent").partition("/")[2].partition(" ")[0]

    async def call(self, method: str, **params: object) -> Message:
        return await self._call(lambda call: {"id": call, "method": method, "params": params})

    async def call_for_all(self, method: str, **params: object) -> list[Any]:
        """The entries of every page."""
        entries: list[Any] = []
        cursors: list[str | None] = [None]
        while True:
            page = await self.call(method, **params, cursor=cursors[-1])
            entries += page["data"] if isinstance(page.get("data"), list) else []
            if (cursor := text_at(page, "nextCursor") or None) in cursors:
                return entries
            cursors.append(cursor)

    def reply(self, request: object, result: Message) -> None:
        self._child.send({"id": request, "result": result})

    def refuse(self, message: Message) -> None:
        """Codex waits for ever on a request that gets no reply."""
        if "id" in message:
            error = {"code": _METHOD_NOT_FOUND, "message": "Roost cannot answer this request."}
            self._child.send({"id": message["id"], "error": error})

    def adopt(self, thread: str, listener: Listener) -> None:
        """Route a sub-agent's thread to its parent's listener, starting with what it has already said."""
        self.listeners.setdefault(thread, listener)
        self._inbox.extend(self._unclaimed.pop(thread, ()))

    async def _on_message(self, message: Message) -> None:
        if "method" not in message:
            self._settle(message.get("id"), _outcome(message))
            return
        self._inbox.append(message)
        while self._inbox:
            await self._route(self._inbox.popleft())

    async def _route(self, message: Message) -> None:
        thread = text_at(message, "params", "threadId")
        if message["method"] == LIMITS_UPDATED:
            thread = self._last_at_work  # it names none, and one chat is enough to pass it on
        elif text_at(message, "params", "turnId") and thread in self.listeners:
            self._last_at_work = thread
        if listener := self.listeners.get(thread):
            await listener.receive(message)
        elif not thread:
            self.refuse(message)
        elif thread in self._unclaimed:
            self._unclaimed[thread].append(message)
        else:
            self._unclaimed[thread] = [message]
            self.in_background(self._give_up_on(thread))

    async def _give_up_on(self, thread: str) -> None:
        await asyncio.sleep(_CLAIM_SECONDS)
        for message in self._unclaimed.pop(thread, ()):
            self.refuse(message)

    async def _on_oversized(self, line: Oversized, problem: Problem) -> None:
        if call := _ANSWERED_CALL.match(line.head):
            self._settle(call[1].decode(errors="replace"), RoostError(problem.message, problem.diagnostic))
            return
        # The thread is named after the item, whose own content could name another one.
        for thread in [*reversed(_NAMED_THREAD.findall(line.tail)), *_NAMED_THREAD.findall(line.head)]:
            if listener := self.listeners.get(thread.decode(errors="replace")):
                listener.lose(problem)
                return

    def _on_lost(self, problem: Problem) -> None:
        for listener in set(self.listeners.values()):
            listener.lose(problem)


def _outcome(response: Message) -> object:
    if (error := response.get("error")) is None:
        return response.get("result")
    return Refused(
        f"Codex refused: {one_line(text_at(error, 'message')) or 'no reason given'}", as_json(error)
    )
