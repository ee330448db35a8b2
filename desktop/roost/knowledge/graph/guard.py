"""Keeps one file that crashes or stalls the parser from doing so for ever.

Neither can be caught in the process. So the file's digest is noted before it is parsed, and the next indexer
is told to blame it.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roost.knowledge.graph.texts import Skipped
from roost.model import limits
from roost.model.code import Flaw


class Guard:
    def __init__(self, home: Path, *, after_crash: bool) -> None:
        note, blamed = home / "parsing", home / "blamed"
        self._note = os.open(note, os.O_CREAT | os.O_RDWR, 0o600)
        with blamed.open("a+b") as file:
            if after_crash:
                file.write(note.read_bytes() + b"\n")
            file.seek(0)
            self._blamed = set(file.read().split())

    @contextmanager
    def parsing(self, digest: bytes) -> Iterator[None]:
        if (name := digest.hex().encode()) in self._blamed:
            raise Skipped(Flaw.BROKEN)
        os.pwrite(self._note, name, 0)
        signal.setitimer(signal.ITIMER_PROF, limits.GRAPH_PARSE_SECONDS)  # CPU time; the signal is fatal
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            os.pwrite(self._note, b" " * len(name), 0)

    def close(self) -> None:
        os.close(self._note)
