"""The inbox's list, whose rows have two lines."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from roost.ui.theme.fonts import text_font
from roost.ui.widgets.entry import ROW_HEIGHT, Entry, paint_entry, paint_text
from roost.ui.widgets.entry_list import Index
from roost.ui.widgets.keyed_list import KeyedList

_TALL_ROW = 52


class _TwoLines(QStyledItemDelegate):
    def __init__(self, view: "InboxRows") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, ROW_HEIGHT if self._view.entries[index.row()].is_heading else _TALL_ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, box = self._view, option.rect
        entry, is_lit = view.entries[index.row()], index == view.currentIndex()
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver) and not entry.is_heading
        painter.save()
        ground = Entry("", view.setFocus)  # something to choose, so that it shows the hover
        paint_entry(painter, box, ground, 13, lit=is_lit, hover=is_hovered, focus=is_lit and view.hasFocus())
        first = QRect(box.left(), box.top(), box.width(), ROW_HEIGHT)
        paint_entry(painter, first, entry, 13, lit=False, hover=False, focus=False)
        paint_text(painter, box.adjusted(31, 26, -8, -6), entry.state, text_font(12), "dim")
        painter.restore()


class InboxRows(KeyedList):
    def __init__(self) -> None:
        super().__init__("Inbox", _TALL_ROW)
        self.setItemDelegate(_TwoLines(self))
