"""A source file's text, in the one form that the index's offsets count in: UTF-8 with bare line feeds."""

import os
import stat

from roost.model import limits
from roost.model.code import Flaw
from roost.model.text import decoded

_SHOWN_BYTES = 200


class Skipped(Exception):
    def __init__(self, flaw: Flaw) -> None:
        self.flaw = flaw


def read_text(path: str) -> bytes:
    try:
        # It may have become a link or a pipe since it was listed.
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
            found = os.fstat(file.fileno())
            if found.st_size > limits.GRAPH_FILE_BYTES:
                raise Skipped(Flaw.HUGE)
            if not stat.S_ISREG(found.st_mode):
                raise Skipped(Flaw.UNREADABLE)
            text = _as_utf8(file.readall())
    except OSError as error:
        raise Skipped(Flaw.UNREADABLE) from error
    if b"\0" in text:
        raise Skipped(Flaw.BINARY)
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _as_utf8(raw: bytes) -> bytes:
    return raw if raw.isascii() else decoded(raw).encode()


def column_at(text: bytes, offset: int) -> int:
    return len(text[text.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="ignore")) + 1


def line_at(text: bytes, offset: int) -> str:
    """Of a very long line, the part around the offset."""
    earliest = offset - _SHOWN_BYTES if offset > _SHOWN_BYTES else 0
    start = text.rfind(b"\n", earliest, offset) + 1 or earliest
    end = text.find(b"\n", offset, latest := offset + _SHOWN_BYTES)
    return text[start : latest if end < 0 else end].strip().decode(errors="ignore")
