"""asyncio on Qt's event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import Any

import qasync
from PySide6.QtCore import QObject, Qt, QTimerEvent
from PySide6.QtWidgets import QApplication

_LONGEST_MILLISECONDS = 2**31 - 1
_MOST_THREADS = 10


class _Timers(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.waiting: dict[int, asyncio.Handle] = {}

    def timerEvent(self, event: QTimerEvent) -> None:
        self.killTimer(event.timerId())
        self.waiting.pop(event.timerId())._run()


class _Timeout(asyncio.Handle):
    def start(self, timers: _Timers, seconds: float) -> None:
        self._timers = timers
        milliseconds = round(min(seconds * 1000, _LONGEST_MILLISECONDS))
        self._id = timers.startTimer(milliseconds, Qt.TimerType.PreciseTimer)
        timers.waiting[self._id] = self

    def cancel(self) -> None:
        super().cancel()
        if self._timers.waiting.get(self._id) is self:
            del self._timers.waiting[self._id]
            self._timers.killTimer(self._id)


class EventLoop(qasync.QEventLoop):  # type: ignore[misc]
    """qasync lets the timer of a cancelled timeout run out, which wakes an idle app long afterwards."""

    def __init__(self, app: QApplication) -> None:
        self._timeouts = _Timers()
        super().__init__(app)
        self.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))  # qasync's starts them all at once

    def call_later(
        self, delay: float, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> Any:
        if delay <= 0:
            return super().call_later(delay, callback, *args, context=context)
        timeout = _Timeout(callback, args, self, context)
        timeout.start(self._timeouts, delay)
        return timeout

    def close(self) -> None:
        for timeout in tuple(self._timeouts.waiting.values()):
            timeout.cancel()
        super().close()
