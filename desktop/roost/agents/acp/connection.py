"""JSON-RPC with one ACP process. The library pairs requests with replies; the child carries the lines."""

import asyncio
import importlib
from typing import Protocol

from roost.agents.channel import Channel, Refused
from roost.agents.shapes import as_json, text_at
from roost.host.child import Child
from roost.host.json_lines import Message, Oversized
from roost.model.errors import Problem, RoostError

SIGN_IN_REQUIRED = -32000
NOT_FOUND = -32002
UNKNOWN_METHOD = -32601
INVALID = -32602


class RpcError(Refused):
    """An error reply, from the agent or to it."""

    def __init__(self, code: object, message: str, diagnostic: str = "") -> None:
        super().__init__(message, diagnostic)
        self.code = code


class Listener(Protocol):
    async def on_update(self, session: str, update: Message) -> None: ...

    async def on_request(self, method: str, params: Message) -> Message: ...

    def on_heard(self) -> None: ...

    def on_lost(self, problem: Problem) -> None: ...


async def load_library() -> None:
    """It takes over a second to import. A Connection may be made only after this."""
    await asyncio.to_thread(importlib.import_module, "acp")


class _Transport:
    def __init__(self, child: Child) -> None:
        self._child = child
        self._inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._is_dispatching = False

    async def deliver(self, message: Message) -> None:
        """Returns once the message has taken effect, so that no later update overtakes it."""
        self._inbox.put_nowait(message)
        await self._inbox.join()

    async def receive(self) -> Message:
        if self._is_dispatching:
            self._inbox.task_done()
        self._is_dispatching = True
        return await self._inbox.get()

    async def send(self, message: Message) -> None:
        self._child.send(message)

    async def close(self) -> None:
        """The input stays open: an agent that exited by itself would leave its children untraceable."""


class Connection(Channel):
    def __init__(self, child: Child, name: str) -> None:
        import acp.connection

        super().__init__(child, name)
        self.listener: Listener | None = None
        self._transport = _Transport(child)
        self._rpc = acp.connection.Connection(self._serve, self._transport)

    async def call(self, method: str, **params: object) -> Message:
        async with self.deadline():
            return await self.call_patiently(method, **params)

    async def call_patiently(self, method: str, **params: object) -> Message:
        from acp import RequestError

        try:
            result = await self._rpc.send_request(method, params)
        except RequestError as error:
            said = ": ".join(filter(None, [str(error), text_at(error.data, "details")]))
            raise RpcError(error.code, said, as_json(error.to_error_obj())) from None
        except ConnectionError:
            assert self.problem
            raise RoostError(self.problem.message, self.problem.diagnostic) from None
        return result if isinstance(result, dict) else {}

    async def notify(self, method: str, **params: object) -> None:
        if not self.problem:
            await self._rpc.send_notification(method, params)

    async def close(self, problem: Problem | None = None) -> None:
        self._give_up(problem)
        try:
            await self._rpc.close()
        finally:
            await super().close()

    async def _serve(self, method: str, params: object, is_notification: bool) -> Message | None:
        from acp import RequestError

        if is_notification:
            return None
        if not self.listener:
            raise RequestError.method_not_found(method)
        try:
            return await self.listener.on_request(method, params if isinstance(params, dict) else {})
        except RpcError as error:
            raise RequestError(error.code if isinstance(error.code, int) else INVALID, str(error)) from None

    async def _on_message(self, message: Message) -> None:
        match message:
            # Not through the library, which would start a task for each and so lose their order.
            case {"method": "session/update", "params": {"sessionId": str(session), "update": dict(update)}}:
                if self.listener:
                    await self.listener.on_update(session, update)
                return
            case {"error": error} if not isinstance(error, dict):  # which would stop the library's reader
                message = message | {"error": {"message": str(error)}}
        if self.listener:
            self.listener.on_heard()
        await self._transport.deliver(message)

    async def _on_oversized(self, line: Oversized, problem: Problem) -> None:
        await self.close(problem)

    def _on_lost(self, problem: Problem) -> None:
        if self.listener:
            self.listener.on_lost(problem)
