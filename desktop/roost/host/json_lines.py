"""One JSON object a line, as agents and the local socket speak."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

Message = dict[str, Any]

_CHUNK = 1 << 18
_EXCERPT = 4096


@dataclass(frozen=True)
class Stray:
    """A line that is not a JSON object."""

    text: str


@dataclass(frozen=True)
class Oversized:
    """A line past the limit. Its two ends are kept, since they usually say whom it was for."""

    head: bytes
    tail: bytes


def encode_line(message: object) -> bytes:
    return msgspec.json.encode(message) + b"\n"


async def read_lines(stream: asyncio.StreamReader, limit: int) -> AsyncIterator[Message | Stray | Oversized]:
    """Read to the end of the stream. A bad line costs only itself, and never more memory than the limit."""
    line = bytearray()
    head: bytes | None = None  # set while an oversized line is being skipped
    while chunk := await stream.read(_CHUNK):
        for piece in _pieces(chunk):
            line += piece
            complete = piece.endswith(b"\n")
            if head is None and len(line) - complete > limit:
                head = bytes(line[:_EXCERPT])
            if head is not None:
                del line[:-_EXCERPT]
            if not complete:
                continue
            if head is not None:
                yield Oversized(head, bytes(line))
            elif not line.isspace():
                yield _parse(line)
            line, head = bytearray(), None
        # A read returns at once while data is buffered, so a flood would otherwise starve the loop.
        await asyncio.sleep(0)
    if head is not None:
        yield Oversized(head, bytes(line))
    elif line.strip():
        yield _parse(line)


def _pieces(chunk: bytes) -> list[bytes]:
    *ended, rest = chunk.split(b"\n")
    return [piece + b"\n" for piece in ended] + [rest]


def _parse(line: bytearray) -> Message | Stray:
    # Straight from the bytes where they are strict JSON: the lenient way takes several times the memory.
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(line, type=Message)
    text = line.decode("utf-8-sig", errors="replace")
    try:
        value = json.loads(text)
        if "\\ud" in text:
            # JavaScript programs cut text in the middle of an emoji; half of one cannot be stored.
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        value = None
    return value if isinstance(value, dict) else Stray(text[:_EXCERPT].strip())
