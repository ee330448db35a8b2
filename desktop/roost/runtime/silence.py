"""The turn time limit."""

import asyncio
from collections.abc import Callable


class SilenceTimer:
    """Goes off after too long a silence. The loop's clock stands still while the computer sleeps."""

    def __init__(self, limit_seconds: Callable[[], float], on_silence: Callable[[], None]) -> None:
        self._limit_seconds = limit_seconds
        self._on_silence = on_silence
        self._loop = asyncio.get_running_loop()
        self._heard_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def restart(self) -> None:
        # Called for every delta, so it moves no timer: the one that is set looks again when it fires.
        self._heard_at = self._loop.time()
        if not self._timer:
            self._look()

    def pause(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _look(self) -> None:
        self._timer = None
        if not (limit := self._limit_seconds()):
            return
        if (left := self._heard_at + limit - self._loop.time()) > 0:
            self._timer = self._loop.call_later(min(left, 60), self._look)  # the setting may change meanwhile
        else:
            self._on_silence()
