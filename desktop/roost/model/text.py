"""Small rules for showing and matching text."""

import codecs
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import PurePosixPath

_CONTROLS = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters, which could steer a terminal or hide a part of a command."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def decoded(raw: bytes) -> str:
    """A source file's text, without its byte order mark."""
    is_wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return raw.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeError:
        return raw.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def moment(at: float, now: float) -> str:
    """A local time, with as much of its date as tells it from now."""
    then = datetime.fromtimestamp(at)
    days = abs((then.date() - datetime.fromtimestamp(now).date()).days)
    return f"{then:%H:%M}" if not days else f"{then:%a %H:%M}" if days < 6 else f"{then.day} {then:%b %H:%M}"


def match_rank(typed: str, candidate: str) -> int | None:
    """1 if the candidate begins with the text, 2 if it contains it, 3 if it has its letters in order."""
    typed, candidate = typed.casefold(), candidate.casefold()
    if typed in candidate:
        return 1 if candidate.startswith(typed) else 2
    letters = iter(candidate)
    return 3 if all(letter in letters for letter in typed) else None


def moved_path(path: str, folders: Mapping[str, str]) -> str | None:
    """The path under the new name of the deepest of these folders that holds it, if any does."""
    for folder in sorted(folders, key=len, reverse=True):
        if PurePosixPath(path).is_relative_to(folder):
            return str(PurePosixPath(folders[folder], PurePosixPath(path).relative_to(folder)))
    return None


def unseen_part(seen: str, output: str, anchor: int = 256) -> str | None:
    """What follows `seen` in an output that may have lost its beginning since. None if they do not meet."""
    if output.startswith(seen):
        return output[len(seen) :]
    start = 0
    while output and (start := seen.find(output[:anchor], start + 1)) > 0:
        if output.startswith(seen[start:]):
            return output[len(seen) - start :]
    return None


def camel_case(name: str) -> str:
    """A field's name as MCP clients know it."""
    first, *others = name.split("_")
    return first + "".join(map(str.capitalize, others))


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def ticks_around(text: str, fewest: int) -> str:
    """A run of backticks that nothing in the text can close."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def fenced(text: str, language: str = "") -> str:
    """As a block of code in Markdown."""
    ticks = ticks_around(text, 3)
    return f"{ticks}{language}\n{text}\n{ticks}"
