"""One process owns a data folder. The system releases the lock however that process ends."""

import fcntl
import os
from pathlib import Path

from roost.host.folders import make_private
from roost.model.errors import RoostError


class FolderLock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._descriptor: int | None = None

    def take(self) -> bool:
        if self._descriptor is not None:
            return True
        try:
            descriptor = os.open(make_private(self._folder) / "lock", os.O_CREAT | os.O_RDWR, 0o600)
        except OSError as error:
            raise RoostError(f"Roost cannot write in {self._folder}: {error.strerror}.") from error
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return False
        self._descriptor = descriptor
        return True

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
