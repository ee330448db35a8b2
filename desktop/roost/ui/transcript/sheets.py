"""The drawings of the rows seen most recently."""

from collections import OrderedDict

from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.sheet import Sheet
from roost.ui.transcript.targets import Key
from roost.ui.transcript.text.syntax import Syntax

_KEPT = 160


class Sheets:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._width = 0
        self._drawn: OrderedDict[Key, tuple[Row, Sheet]] = OrderedDict()

    def set_width(self, width: int) -> None:
        if width != self._width:
            self._width = width
            self.clear()

    def clear(self) -> None:
        self._drawn.clear()

    def of(self, row: Row) -> Sheet:
        drawn, sheet = self._drawn.pop(row.key, (None, None))
        if not sheet or (drawn is not row and drawn != row):
            sheet = Sheet(self._width, row.depth, self._syntax)
            row.draw(sheet)
            sheet.finish()
        self._drawn[row.key] = (row, sheet)
        if len(self._drawn) > _KEPT:
            self._drawn.popitem(last=False)
        return sheet
