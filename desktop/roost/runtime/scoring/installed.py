"""The scorecard that the user has put in use."""

import asyncio

from roost.model.errors import RoostError
from roost.model.scorecard import Scorecard
from roost.runtime.parts import Parts
from roost.runtime.scoring.files import read_card, write_json


class InstalledScorecard:
    def __init__(self, parts: Parts) -> None:
        self.card: Scorecard | None = None
        self.fault: str | None = None  # why a file that is there cannot be read
        self._file = parts.folders.scorecard
        self._stamp: tuple[int, ...] | None = None
        self._lock = asyncio.Lock()

    async def load(self) -> None:
        """Reads the file only if it has changed."""
        async with self._lock:
            stamp = await asyncio.to_thread(self._look)
            if stamp == self._stamp:
                return
            try:
                self.card, self.fault = (
                    await asyncio.to_thread(read_card, self._file) if stamp else None,
                    None,
                )
            except RoostError as error:
                self.card, self.fault = None, error.problem.message
            self._stamp = stamp

    async def replace(self, card: Scorecard | None) -> None:
        async with self._lock:
            await (
                asyncio.to_thread(write_json, self._file, card) if card else asyncio.to_thread(self._remove)
            )
        await self.load()

    def _look(self) -> tuple[int, ...] | None:
        try:
            found = self._file.stat()
        except OSError:
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _remove(self) -> None:
        try:
            self._file.unlink(missing_ok=True)
        except OSError as error:
            raise RoostError(f"{self._file} cannot be removed: {error.strerror}.") from error
