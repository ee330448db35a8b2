"""Places rows on the screen. The position is a row and an offset, so nothing above it need be laid out."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.sheet import Sheet
from roost.ui.transcript.sheets import Sheets
from roost.ui.transcript.targets import Key

_BOTTOM_MARGIN = 16
_TURN_WEIGHT = 240  # of a turn that is not in memory
_KEY = attrgetter("key")
_WEIGHT = attrgetter("weight")


class Placed(NamedTuple):
    row: Row
    sheet: Sheet
    top: int

    @property
    def bottom(self) -> int:
        return self.top + self.sheet.height


class Scroller:
    def __init__(self, sheets: Sheets) -> None:
        self.rows: list[Row] = []
        self.placed: list[Placed] = []
        self.height = 0
        self.is_following = True
        self._sheets = sheets
        self._anchor: Key = (0,)
        self._top = 0  # of the anchor's row on the screen
        self._numbers = range(0)
        self._turn_count = 0
        self._starts = [0]  # the weight above each row

    def set_rows(self, rows: list[Row], numbers: range, turn_count: int) -> None:
        self.rows, self._numbers, self._turn_count = rows, numbers, turn_count
        self._starts = list(accumulate(map(_WEIGHT, rows), initial=numbers.start * _TURN_WEIGHT))

    def index_of(self, key: Key) -> int:
        """Of the first row at or after that key."""
        return bisect_left(self.rows, key, key=_KEY)

    def go_to(self, key: Key, top: int = 0) -> None:
        self._anchor, self._top, self.is_following = key, top, False

    def follow(self) -> None:
        self.is_following = True

    def hold(self) -> None:
        """Keeps the top of the screen still while rows are added below it."""
        self.is_following = False

    def scroll_by(self, pixels: int) -> None:
        if pixels < 0 or not self.is_following:
            self._top -= pixels
            self.is_following = False

    def wanted_turns(self) -> tuple[int, int]:
        latest = self._turn_count - 1
        if self.is_following:
            is_near = self.placed and self._numbers.stop >= latest
            return self.placed[0].row.key[0] if is_near else latest, latest
        if self.placed and self._anchor == self.placed[0].row.key:
            return self._anchor[0], self.placed[-1].row.key[0]
        return self._anchor[0], self._anchor[0]

    def place(self) -> None:
        """While the wanted turn is still being read, the screen keeps what it has."""
        if not self._turn_count:
            self.placed = []
        elif not self.rows:
            return
        elif self.is_following or self._anchor[0] >= self._turn_count:
            self.is_following = True
            if self._numbers.stop >= self._turn_count - 1:
                self._place_from(len(self.rows), self.height - _BOTTOM_MARGIN)
        elif self._anchor[0] in self._numbers:
            self._place_from(self.index_of(self._anchor), self._top)
            if (
                self.placed[-1].row is self.rows[-1]
                and self.placed[-1].bottom <= self.height - _BOTTOM_MARGIN
            ):
                self._place_from(len(self.rows), self.height - _BOTTOM_MARGIN)
                self.is_following = self._numbers.stop == self._turn_count

    def _place_from(self, index: int, top: int) -> None:
        rows, sheet_of = self.rows, self._sheets.of
        while index > 0 and (top > 0 or index == len(rows)):
            index -= 1
            top -= sheet_of(rows[index]).height
        top = min(top, 0)
        while index < len(rows) - 1 and top + (height := sheet_of(rows[index]).height) <= 0:
            index, top = index + 1, top + height
        self._anchor, self._top = rows[index].key, top
        self.placed = []
        while index < len(rows) and (top < self.height or not self.placed):
            self.placed.append(Placed(rows[index], sheet_of(rows[index]), top))
            index, top = index + 1, self.placed[-1].bottom

    def bar(self) -> tuple[int, int, int]:
        """The scroll bar's value, page and maximum, in rough pixels."""
        if not self.placed:
            return 0, 0, 0
        total = self._starts[-1] + (self._turn_count - self._numbers.stop) * _TURN_WEIGHT
        above, through = self._weight_at(self.placed[0], 0), self._weight_at(self.placed[-1], self.height)
        below = 0 if self.is_following else max(1, total - through)
        return above, max(1, through - above), above + below

    def go_to_bar(self, value: int) -> None:
        first, last = self._starts[0], self._starts[-1]
        if value < first:
            self.go_to((value // _TURN_WEIGHT,))
        elif value >= last:
            self.go_to((self._numbers.stop + (value - last) // _TURN_WEIGHT,))
        else:
            index = bisect_right(self._starts, value) - 1
            row = self.rows[index]
            self.go_to(row.key, -(value - self._starts[index]) * self._sheets.of(row).height // row.weight)

    def _weight_at(self, placed: Placed, y: int) -> int:
        share = min(1, (y - placed.top) / max(1, placed.sheet.height))
        return self._starts[self.index_of(placed.row.key)] + round(placed.row.weight * share)
