"""An event loop on a thread of its own, for libraries that import, parse and build things as they go."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class SideLoop:
    """It starts on first use, and again after `close`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._running: tuple[asyncio.AbstractEventLoop, asyncio.Event, Future[None]] | None = None

    async def run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Cancelling this cancels the work, and does not wait for it."""
        loop, _, _ = self._running = self._running or self._start()
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(), loop))

    async def close(self) -> None:
        """Cancels what still runs there, and waits for it."""
        if self._running:
            (loop, closing, closed), self._running = self._running, None
            loop.call_soon_threadsafe(closing.set)
            await asyncio.shield(asyncio.wrap_future(closed))

    def _start(self) -> tuple[asyncio.AbstractEventLoop, asyncio.Event, Future[None]]:
        loop, closing, closed = asyncio.SelectorEventLoop(), asyncio.Event(), Future[None]()

        def serve() -> None:
            try:
                with asyncio.Runner(loop_factory=lambda: loop) as runner:
                    runner.run(closing.wait())
            finally:
                closed.set_result(None)

        threading.Thread(target=serve, name=self._name, daemon=True).start()
        return loop, closing, closed
