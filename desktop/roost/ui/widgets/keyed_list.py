"""A list beside a pane that shows its selected row in full."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import EntryList, Index


class KeyedList(EntryList):
    """It keeps its selection by key, so that no other row ever slides under it."""

    moved = Signal()

    def __init__(self, name: str, row_height: int) -> None:
        super().__init__(name)
        self.row_height = row_height
        self.selected: str | None = None
        self._position = 0  # among the rows that can be selected; it outlives the selection
        self._is_filling = False
        self.setUniformItemSizes(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def keys(self) -> list[str]:
        return [entry.key for entry in self.entries if entry.key]

    def fill(self, entries: list[Entry]) -> None:
        is_same = [each.key for each in entries] == [each.key for each in self.entries]
        offset, self._is_filling = self.verticalScrollBar().value(), True
        self.set_entries(entries, keep_place=True)
        self._is_filling = False
        if not entries:
            self._position = 0
        if not is_same:
            self.select(self.selected if self.selected in self.keys else None)
            self.verticalScrollBar().setValue(offset)

    def select(self, key: str | None) -> None:
        row = next((at for at, entry in enumerate(self.entries) if entry.key == key), -1)
        self.setCurrentIndex(self.model().index(row, 0))
        self._take(key)

    def select_next(self) -> None:
        """The row that now stands where the last selection stood."""
        keys = self.keys
        self.select(keys[min(self._position, len(keys) - 1)] if keys else None)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._is_filling:
            self._take(self.entries[current.row()].key)
            if not self._position:
                self.scrollToTop()  # for its heading

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt's own Home and Page Up do nothing when they would end on a heading."""
        keys, page = self.keys, max(self.viewport().height() // self.row_height - 1, 1)
        steps: dict[int, int] = {
            Qt.Key.Key_Up: -1,
            Qt.Key.Key_Down: 1,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_PageDown: page,
            Qt.Key.Key_Home: -len(keys),
            Qt.Key.Key_End: len(keys),
        }
        if not (keys and (step := steps.get(event.key()))):
            event.ignore()  # the page's keys
            return
        if not self.selected and step > 0:
            step -= 1  # the next row has already moved up into the gap
        self.select(keys[max(min(self._position + step, len(keys) - 1), 0)])

    def _take(self, key: str | None) -> None:
        if key:
            self._position = self.keys.index(key)
        if key != self.selected:
            self.selected = key
            self.moved.emit()
