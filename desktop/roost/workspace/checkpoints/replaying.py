"""What an agent's edits make of a text, going by the diffs that it reported."""

import re
from collections.abc import Iterator

from roost.model.items import ChangeKind, FileChange

_HEADER = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d+)(?:,\d+)? @@.*\n", re.MULTILINE)


def comparable(text: str) -> str:
    """Agents report line ends, tabs and a byte order mark in their own ways."""
    return text.replace("\ufeff", "").replace("\r", "").replace("\t", "  ")


def replayed(text: str | None, edit: FileChange) -> set[str | None]:
    """Each text that the edit may have led to. None is no file."""
    hunks = list(_hunks(comparable(edit.diff)))
    if edit.kind is ChangeKind.ADD:
        return {"".join(new for _, _, new in hunks)}
    if text is None:
        return set()
    if edit.kind is ChangeKind.DELETE:
        return {None} if is_same(text, "".join(old for _, old, _ in hunks)) else set()
    text = text if text.endswith("\n") or not text else f"{text}\n"
    outcomes: set[str | None] = set()
    if len(hunks) == 1 and (excerpt := hunks[0][1].removesuffix("\n")) and excerpt in text:
        # Some report only the words that they replaced, wherever and however often those stood.
        outcomes |= {text.replace(old, hunks[0][2].removesuffix("\n")) for old in (excerpt, f"{excerpt}\n")}
        outcomes.add(text.replace(excerpt, hunks[0][2]))
    for line, old, new in hunks:
        place = sum(len(each) + 1 for each in text.split("\n", line)[:line])
        if not text.startswith(old, place) and (place := text.find(old)) < 0:
            return outcomes
        text = text[:place] + new + text[place + len(old) :]
    return outcomes | {text}


def is_same(one: str | None, other: str | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.removesuffix("\n") == other.removesuffix("\n")


def _hunks(diff: str) -> Iterator[tuple[int, str, str]]:
    """The lines above it once the earlier hunks are applied, its old text and its new text."""
    pieces = _HEADER.split(diff)
    for start, body in zip(pieces[1::2], pieces[2::2], strict=True):
        lines = body.split("\n")
        old, new = (
            "".join(f"{line[1:]}\n" for line in lines if line.startswith((" ", sign))) for sign in "-+"
        )
        yield max(int(start) - 1, 0), old, new
