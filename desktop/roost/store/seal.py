"""A note of how Roost last left a sound database file, so that the next start need not read all of it."""

from contextlib import suppress
from pathlib import Path


class Seal:
    """It is kept current as Roost works, so it also holds after a kill.

    A write goes to SQLite's log, which has checksums. The file itself changes only when SQLite empties the
    log into it, and is on the disk before the call that did so returns.
    """

    def __init__(self, file: Path) -> None:
        self._file, self._note = file, file.with_suffix(".sealed")
        self._noted: bytes | None = None

    @property
    def is_intact(self) -> bool:
        with suppress(OSError):
            return self._note.read_bytes() == self._fingerprint()
        return False

    def affix(self) -> None:
        """The file, as it now stands, is known to be sound."""
        self._noted = self._fingerprint()
        with suppress(OSError):
            self._note.write_bytes(self._noted or b"")

    def remove(self) -> None:
        self._noted = None
        self._note.unlink(missing_ok=True)

    def verify(self) -> None:
        """Before Roost uses the file. After somebody else's change, nothing renews the seal."""
        if self._noted != self._fingerprint():
            self._noted = None

    def renew(self) -> None:
        """After Roost has written."""
        if self._noted and self._noted != self._fingerprint():
            self.affix()

    def _fingerprint(self) -> bytes | None:
        with suppress(OSError):
            found = self._file.stat()
            return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}".encode()
        return None
