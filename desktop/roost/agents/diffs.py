"""Unified hunks for changes that an agent gives as whole texts."""

import difflib
import re
from itertools import islice
from os.path import commonprefix

from roost.workspace.line_ends import lines_of

_CONTEXT_LINES = 3
_FIRST_LINE = re.compile(r"(?<= [-+])\d+")


def hunks(old: str, new: str) -> str:
    start, tail = _shared_ends(old, new)
    above = old.count("\n", 0, start)

    def finished(line: str) -> str:
        if line.startswith("@@"):
            return _FIRST_LINE.sub(lambda number: str(int(number[0]) + above), line)
        return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"

    old_lines, new_lines = (lines_of(text[start : len(text) - tail]) for text in (old, new))
    diff = difflib.unified_diff(old_lines, new_lines, n=_CONTEXT_LINES)
    return "".join(map(finished, islice(diff, 2, None)))  # without the header


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """The lengths of the whole lines that no hunk needs, over which difflib could take minutes."""
    same = _shared_length(old, new)
    start, end = same + 1, len(old) - _shared_length(old[same:][::-1], new[same:][::-1])
    for _ in range(_CONTEXT_LINES + 1):
        start = old.rfind("\n", 0, max(start - 1, 0)) + 1
        end = old.find("\n", end) + 1 or len(old)
    return start, len(old) - end


def _shared_length(one: str, other: str) -> int:
    return len(commonprefix([one, other]))  # noqa: RUF071 - these are no paths
