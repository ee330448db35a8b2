"""Scrolls a diff. Qt's table asks only for the rows in view, and gives them to screen readers."""

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHeaderView, QScrollBar, QStyledItemDelegate, QStyleOptionViewItem, QTableView
from shiboken6 import isValid

from roost.host.tasks import Tasks
from roost.ui.review.painting import paint_row
from roost.ui.review.patch import REMOVED, Patch
from roost.ui.review.sheet import Selection, Sheet, Spot
from roost.ui.review.undone import NOTHING
from roost.ui.theme import look
from roost.ui.transcript.text.syntax import Syntax
from roost.ui.widgets.entry_list import Index


class _Rows(QAbstractTableModel):
    sheet: Sheet

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else self.sheet.row_count

    def columnCount(self, parent: Index | None = None) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.sheet.spoken(index.row()) if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, table: "DiffTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, row, across = self._table, index.row(), self._table.across
        box = option.rect.adjusted(0, 0, 0, table.sheet.row_height - option.rect.height())
        painter.save()
        overflow = paint_row(
            *(painter, table.sheet, row, box, across.value()),
            undone=table.undone.covers(table.sheet.patch, table.sheet.any_index(row)),
            focus=table.hasFocus() and row == table.sheet.selection.caret.row,
            offer=table.offer[1] if table.offer and table.offer[0] == row else None,
        )
        painter.restore()
        across.setMaximum(max(across.maximum(), overflow))  # no line is measured before it is seen


class DiffTable(QTableView):
    rows_changed = Signal()
    rows_moved = Signal()

    def __init__(self, name: str, tasks: Tasks) -> None:
        super().__init__()
        self.offer: tuple[int, bool] | None = None  # the row and the side where a click would comment
        self.undone = NOTHING
        self.across = QScrollBar(Qt.Orientation.Horizontal)  # the table's own would move the line numbers too
        self.across.setMaximum(0)
        self.across.setSingleStep(40)
        self.across.setPageStep(400)
        self.across.setEnabled(False)
        self.across.valueChanged.connect(lambda: self.viewport().update())
        self.across.rangeChanged.connect(lambda _, most: self.across.setEnabled(most > 0))
        self._syntax = Syntax(tasks, self._recolour)
        self._rows = _Rows(self)
        self._rows.sheet = Sheet(Patch(), "", self._syntax, is_split=False)
        self.setModel(self._rows)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setMinimumSectionSize(1)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        look.changed.connect(self._follow_look)

    @property
    def sheet(self) -> Sheet:
        return self._rows.sheet

    def show_patch(self, patch: Patch, path: str, is_split: bool) -> None:
        """Another version of the file that is shown opens at the same lines."""
        old, top = self.sheet, self.rowAt(0)
        sheet = Sheet(patch, path, self._syntax, is_split)
        is_same_file = path == old.path and top >= 0 and sheet.row_count > 0
        inset = self.rowViewportPosition(top)
        self._rows.beginResetModel()
        self._rows.sheet = sheet
        self._rows.endResetModel()
        self.verticalHeader().setDefaultSectionSize(sheet.row_height)
        self.rows_changed.emit()
        self.doItemsLayout()
        if is_same_file:
            sheet.selection.is_old = old.selection.is_old and sheet.is_split
            self.go_to(Spot(_counterpart(old, old.selection.caret.row, sheet)), reveal=False)
            position = self.verticalHeader().sectionPosition(_counterpart(old, top, sheet))
            self.verticalScrollBar().setValue(position - inset)
        else:
            self.across.setMaximum(0)
            self.verticalScrollBar().setValue(0)
            self.go_to(Spot(0))

    def go_to(self, spot: Spot, *, extend: bool = False, reveal: bool = True) -> None:
        sheet, selection = self.sheet, self.sheet.selection
        spot = spot._replace(row=max(min(spot.row, sheet.row_count - 1), 0))
        sheet.selection = Selection(selection.anchor if extend else spot, spot, selection.is_old)
        self.setCurrentIndex(index := self._rows.index(spot.row, 0))
        if reveal:
            self.scrollTo(index)
        self.viewport().update()

    def show_line(self, index: int) -> None:
        """A little below the top, so that what leads up to it is seen too."""
        row = self.sheet.patch.row(index, self.sheet.is_split)
        self.sheet.selection.is_old = self.sheet.is_split and self.sheet.index(row, is_old=False) != index
        self.scrollTo(self._rows.index(max(row - 4, 0), 0), QTableView.ScrollHint.PositionAtTop)
        self.go_to(Spot(row))

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(self.sheet.row_height)
        self.rows_moved.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.rows_moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() > event.oldSize().width():
            self.across.setMaximum(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turned.x()) > abs(turned.y()):
            self.across.setValue(self.across.value() - (turned.x() or turned.y()))
        else:
            super().wheelEvent(event)

    def _recolour(self) -> None:
        if isValid(self):  # a lexer may arrive after its table has gone
            self.sheet.restyle()
            self.viewport().update()

    def _follow_look(self) -> None:
        self.show_patch(self.sheet.patch, self.sheet.path, self.sheet.is_split)


def _counterpart(old: Sheet, row: int, new: Sheet) -> int:
    index = old.any_index(row)
    if old.patch is not new.patch and index:
        is_old = old.patch.marks[index] == REMOVED
        index = new.patch.nearest(old.patch.number(index, is_old), is_old)
    return new.patch.row(index, new.is_split)
