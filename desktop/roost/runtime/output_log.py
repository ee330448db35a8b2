"""The end of some commands' output, for a view to read again whenever it is told to."""

import asyncio
from collections.abc import Callable

from roost.host.tasks import LatestTask, Tasks
from roost.model import limits

_ANNOUNCE_SECONDS = 0.1


class OutputLog:
    def __init__(self, tasks: Tasks, announce: Callable[[], None]) -> None:
        self.text = ""
        self._announce = announce
        self._announcing = LatestTask(tasks.start)

    def write(self, text: str) -> None:
        self.text = (self.text + text)[-limits.RUN_LOG_CHARACTERS :]
        if not self._announcing.is_running:
            self._announcing.start(self._announce_soon())

    def tell(self, line: str) -> None:
        if line := line.strip():
            self.write(f"{line}\n")

    def announce(self) -> None:
        self._announcing.cancel()
        self._announce()

    async def _announce_soon(self) -> None:
        await asyncio.sleep(_ANNOUNCE_SECONDS)
        self._announce()
