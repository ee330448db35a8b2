"""Ownership of background tasks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")


async def to_the_end(work: Awaitable[T]) -> T:
    """A cancellation waits for the work, which must not be left half done or run on unseen."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    finally:
        while not task.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task])


class Tasks:
    """Keeps its tasks alive, logs their crashes and ends them. One crash leaves the others running."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.get_event_loop().create_task(work)
        self._running.add(task)
        task.add_done_callback(self._forget)
        return task

    async def close(self) -> None:
        others = self._running - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task crashed", exc_info=error)


class LatestTask:
    """Work of which only the newest matters, such as a search while somebody types."""

    def __init__(self, start: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]) -> None:
        self._start = start
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._task and not self._task.done())

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self.cancel()
        self._task = self._start(work)

    async def finished(self) -> None:
        while self._task and not self._task.done():
            await asyncio.wait([self._task])

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
