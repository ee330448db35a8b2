"""Passes tool calls to the runtime, and watches the workers that they leave at work."""

import asyncio
from collections.abc import Awaitable, Callable

from roost.api.client import Client
from roost.api.reaching import Starter
from roost.api.reconnecting import Reconnecting
from roost.host.tasks import Tasks
from roost.model.errors import RoostError
from roost.model.operations import Operation, Result
from roost.model.operations.delegating import WaitForWorkers
from roost.model.worker_views import Waited, WorkerView


class Relay:
    def __init__(self, starter: Starter, on_stopped: Callable[[WorkerView], Awaitable[None]]) -> None:
        self._line = Reconnecting(starter)
        self.caller = self._line.caller
        self._on_stopped = on_stopped
        self._busy: dict[str, WorkerView] = {}  # the workers that this client last saw at work
        self._watches: dict[str, asyncio.Task[None]] = {}
        self._tasks = Tasks()

    async def run(self, operation: Operation[Result]) -> Result:
        client = await self._line.client()
        result = await client.run(operation)
        for view in result.workers if isinstance(result, Waited) else (result,):
            if isinstance(view, WorkerView) and view.busy:
                self._busy[view.id] = view
        for worker in self._busy.keys() - self._watches.keys():
            self._watches[worker] = self._tasks.start(self._watch(client, self._busy[worker]))
        return result

    async def close(self) -> None:
        await self._tasks.close()
        await self._line.close()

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
