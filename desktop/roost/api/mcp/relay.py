"""The server's way to the runtime, which may end and start again while the server lives."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from roost.api.client import Client
from roost.api.reaching import Starter, connect, greet
from roost.host.folders import Folders
from roost.host.processes import CHAT_VARIABLE, RUNTIME_VARIABLE
from roost.host.tasks import Tasks
from roost.model.errors import Code, RoostError
from roost.model.operations import Operation, Result
from roost.model.operations.delegating import WaitForWorkers
from roost.model.worker_views import Waited, WorkerView


class Relay:
    def __init__(self, starter: Starter, on_stopped: Callable[[WorkerView], Awaitable[None]]) -> None:
        self.caller = starter.environment.get(CHAT_VARIABLE) or None
        self._starter = starter
        self._on_stopped = on_stopped
        self._client: Client | None = None
        self._connecting = asyncio.Lock()
        self._busy: dict[str, WorkerView] = {}  # the workers that this client last saw at work
        self._watches: dict[str, asyncio.Task[None]] = {}
        self._tasks = Tasks()

    async def run(self, operation: Operation[Result]) -> Result:
        client = await self._connected()
        result = await client.run(operation)
        for view in result.workers if isinstance(result, Waited) else (result,):
            if isinstance(view, WorkerView) and view.busy:
                self._busy[view.id] = view
        for worker in self._busy.keys() - self._watches.keys():
            self._watches[worker] = self._tasks.start(self._watch(client, self._busy[worker]))
        return result

    async def close(self) -> None:
        await self._tasks.close()
        if self._client:
            await self._client.close()

    async def _connected(self) -> Client:
        async with self._connecting:
            if self._client and self._client.connection.done():
                await self._client.close()
                self._client = None
            try:
                self._client = self._client or await self._connect()
            except RoostError as error:
                problem = error.problem
                raise RoostError(problem.message, problem.diagnostic, code=Code.UNAVAILABLE) from error
            return self._client

    async def _connect(self) -> Client:
        if not (self.caller and (data := self._starter.environment.get(RUNTIME_VARIABLE))):
            return (await connect(self._starter))[0]
        # A chat's server belongs to the Roost that runs the chat, and starts no other.
        if found := await greet(Folders(Path(data), Path(data))):
            return found[0]
        raise RoostError("The Roost that runs this chat has ended.")

    async def _watch(self, client: Client, view: WorkerView) -> None:
        """After a lost connection, the next call takes this up again."""
        wait = WaitForWorkers((view.id,), workspace_root=view.workspace_root, caller=self.caller)
        try:
            while view.busy:
                (view,) = (await client.run(wait)).workers
        except RoostError as error:
            if not error.problem.code.is_retryable:
                del self._busy[view.id]
            return
        finally:
            del self._watches[view.id]
        del self._busy[view.id]
        await self._on_stopped(view)
