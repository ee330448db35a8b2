"""One file's hunks, as rows of a unified or a side-by-side view. A line is parsed only when it is wanted."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from roost.model.changes import Hunk
from roost.model.text import printable

HEADER, REMOVED, ADDED, KEPT = "@", "-", "+", " "

_HEADER = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)", re.DOTALL)
_REPLACEMENT = re.compile(r"(?<!-)(-++)\++")
_FIRST_CHANGE = re.compile(r"(?:@ *+| {7})[-+]")  # Git parts hunks where seven lines are kept


class Cells(NamedTuple):
    """The indices of a row's lines. A header or a kept line is on both sides."""

    old: int | None
    new: int | None


class Patch:
    def __init__(self, hunks: str = "") -> None:
        self._lines = hunks.split("\n")[:-1]
        marks = "".join([line[0] for line in self._lines])
        self._unended: set[int] = set()
        while (at := marks.find("\\")) >= 0:  # Git's note that the line above has no newline
            del self._lines[at]
            marks = marks[:at] + marks[at + 1 :]
            self._unended.add(at - 1)
        self.marks = marks
        self._blocks = [(found.start(), found.end(1), found.end()) for found in _REPLACEMENT.finditer(marks)]
        pairs = (min(middle - start, stop - middle) for start, middle, stop in self._blocks)
        self._pairs_before = [0, *accumulate(pairs)]

    def text(self, index: int) -> str:
        if self.marks[index] == HEADER:
            return printable(self._header(index)[5].removesuffix("\r"))
        return printable(self._lines[index][1:].removesuffix("\r"))

    def ending(self, index: int) -> str:
        is_unended, has_return = index in self._unended, self._lines[index].endswith("\r")
        return "\r" * has_return + "\n" * (not is_unended)

    def header_of(self, index: int) -> int:
        return self.marks.rindex(HEADER, 0, index + 1)

    def hunk(self, index: int) -> Hunk:
        return Hunk(*(int(number or 1) for number in self._header(self.header_of(index)).groups()[:4]))

    def is_on(self, index: int, is_old: bool) -> bool:
        return self.marks[index] in (KEPT, REMOVED if is_old else ADDED)

    def number(self, index: int, is_old: bool) -> int:
        """In that side's file. A line that is not there gets the number of the next one that is."""
        first, hunk = self.header_of(index) + 1, self.hunk(index)
        before = max(index - first, 0) - self.marks.count(ADDED if is_old else REMOVED, first, index)
        return (hunk.old_start if is_old else hunk.new_start) + before

    def nearest(self, number: int, is_old: bool) -> int:
        """The index of that line, or else of the last one before it."""
        return max(
            bisect_right(range(len(self.marks)), number, key=lambda at: self.number(at, is_old)) - 1, 0
        )

    def find(self, number: int, is_old: bool) -> int | None:
        at = self.nearest(number, is_old)
        return at if self.marks and self.is_on(at, is_old) and self.number(at, is_old) == number else None

    def partner(self, index: int) -> int | None:
        """The line that took this one's place, or whose place it took."""
        old, new = self.cells(self.row(index, is_split=True), is_split=True)
        return None if old == new else new if index == old else old

    def first_changes(self) -> list[int]:
        """Of each hunk, also where the whole file is shown as one."""
        return [found.end() - 1 for found in _FIRST_CHANGE.finditer(self.marks)]

    def row_count(self, is_split: bool) -> int:
        return len(self.marks) - self._pairs_before[-1] * is_split

    def row(self, index: int, is_split: bool) -> int:
        block = bisect_right(self._blocks, index, key=lambda each: each[0]) - 1
        if not is_split or block < 0:
            return index
        start, middle, stop = self._blocks[block]
        if index >= stop:
            return index - self._pairs_before[block + 1]
        return index - self._pairs_before[block] - (middle - start) * (index >= middle)

    def cells(self, row: int, is_split: bool) -> Cells:
        index, blocks, paired = row, self._blocks, self._pairs_before
        if is_split and (
            passed := bisect_right(range(len(blocks)), row, key=lambda n: blocks[n][0] - paired[n])
        ):
            start, middle, stop = blocks[passed - 1]
            old = row + paired[passed - 1]
            new = old + middle - start
            if old < middle or new < stop:
                return Cells(old if old < middle else None, new if new < stop else None)
            index = row + paired[passed]
        mark = self.marks[index]
        return Cells(None if mark == ADDED else index, None if mark == REMOVED else index)

    def _header(self, index: int) -> re.Match[str]:
        found = _HEADER.match(self._lines[index])
        assert found
        return found
