"""A diff as it is on the screen: its measures, its rows, and what is selected in them."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics

from roost.ui.review.lines import Lines
from roost.ui.review.patch import ADDED, HEADER, REMOVED, Patch
from roost.ui.theme import look
from roost.ui.theme.fonts import code_font
from roost.ui.transcript.text.syntax import Syntax

LINE_END = sys.maxsize
SIGN_WIDTH = 20


class Spot(NamedTuple):
    row: int
    column: int = 0


@dataclass
class Selection:
    anchor: Spot = Spot(0)  # noqa: RUF009
    caret: Spot = Spot(0)  # noqa: RUF009
    is_old: bool = False  # the side, where there are two

    @property
    def rows(self) -> range:
        return range(min(self.anchor, self.caret).row, max(self.anchor, self.caret).row + 1)

    def columns(self, row: int) -> tuple[int, int]:
        start, stop = sorted((self.anchor, self.caret))
        if row not in self.rows:
            return 0, 0
        return start.column if row == start.row else 0, stop.column if row == stop.row else LINE_END

    def take_lines(self, row: int) -> None:
        is_down = row >= self.anchor.row
        self.anchor = Spot(self.anchor.row, 0 if is_down else LINE_END)
        self.caret = Spot(row, LINE_END if is_down else 0)


class Sheet:
    def __init__(self, patch: Patch, path: str, syntax: Syntax, is_split: bool) -> None:
        self.patch, self.path = patch, path
        self.is_split = is_split and patch.marks.strip("@+") != "" and patch.marks.strip("@-") != ""
        self.row_count = patch.row_count(self.is_split)
        self.selection = Selection()
        self._syntax = syntax
        self.restyle()

    def restyle(self) -> None:
        self.font = code_font(look.text_size - 2)
        self.lines = Lines(self.patch, self.path, self._syntax, self.font)
        metrics, last = QFontMetrics(self.font), len(self.patch.marks) - 1
        highest = max(self.patch.number(last, is_old) for is_old in (True, False)) if last > 0 else 0
        self.row_height = metrics.height() + 5
        self.number_width = metrics.horizontalAdvance(str(max(highest, 100))) + 14
        self.gutter = self.number_width * (1 if self.is_split else 2) + SIGN_WIDTH

    def index(self, row: int, is_old: bool | None = None) -> int | None:
        """Of the line on one side of a row; by default, on the side of the selection."""
        old, new = self.patch.cells(row, self.is_split)
        if not self.is_split:
            return row
        return old if (self.selection.is_old if is_old is None else is_old) else new

    def any_index(self, row: int) -> int:
        return next(at for at in (self.index(row), *self.patch.cells(row, self.is_split)) if at is not None)

    @property
    def current(self) -> int:
        """The index of the line that the keyboard is in."""
        return self.any_index(self.selection.caret.row)

    def is_header(self, row: int) -> bool:
        return self.patch.marks[self.any_index(row)] == HEADER

    def selected(self) -> list[tuple[int, int]]:
        """Rows, each with its line's index. The row that the keyboard is in counts."""
        found = ((row, self.index(row)) for row in self.selection.rows if row < self.row_count)
        return [(row, at) for row, at in found if at is not None and self.patch.marks[at] != HEADER]

    def selected_text(self) -> str:
        selection = self.selection
        if selection.anchor == selection.caret:
            return "".join(self.patch.text(at) for _, at in self.selected())
        return "\n".join(self.patch.text(at)[slice(*selection.columns(row))] for row, at in self.selected())

    def heading(self, index: int) -> str:
        hunk = self.patch.hunk(index)
        return f"@@ −{hunk.old_start},{hunk.old_count} +{hunk.new_start},{hunk.new_count} @@"

    def spoken(self, row: int) -> str:
        cells = dict.fromkeys(at for at in self.patch.cells(row, self.is_split) if at is not None)
        return "; ".join(map(self._spoken_line, cells))

    def _spoken_line(self, index: int) -> str:
        mark = self.patch.marks[index]
        number = self.patch.number(index, mark == REMOVED)
        if mark == HEADER:
            return f"Hunk at line {number} {self.patch.text(index)}".strip()
        line, kind = self.lines[index], {ADDED: "Added line", REMOVED: "Removed line"}.get(mark, "Line")
        return f"{kind} {number}: {line.text}" + f" ({line.note})" * bool(line.note)
