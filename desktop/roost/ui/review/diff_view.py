"""A diff under the pointer and the keyboard."""

import re

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from roost.host.tasks import Tasks
from roost.ui.review.painting import sides
from roost.ui.review.sheet import LINE_END, Spot
from roost.ui.review.table import DiffTable
from roost.ui.widgets.field import is_enter

Key = Qt.Key


class DiffView(DiffTable):
    lines_picked = Signal()  # by their numbers, or with Enter

    def __init__(self, name: str, tasks: Tasks, *, offers_comments: bool) -> None:
        super().__init__(name, tasks)
        self._offers_comments = offers_comments
        self._is_picking = False
        self.setMouseTracking(True)

    def copy(self) -> None:
        QApplication.clipboard().setText(self.sheet.selected_text())

    def select_all(self) -> None:
        self.go_to(Spot(0), reveal=False)
        self.go_to(Spot(self.sheet.row_count, LINE_END), extend=True, reveal=False)

    def step_hunk(self, step: int) -> bool:
        """Gives whether there was one."""
        sheet, here = self.sheet, self.sheet.selection.caret.row
        starts = sheet.patch.first_changes()[::step]
        ahead = (at for at in starts if (sheet.patch.row(at, sheet.is_split) - here) * step > 0)
        if (index := next(ahead, None)) is not None:
            self.show_line(index)
        return index is not None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sheet, key = self.sheet, Key(event.key())
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        page = max(self.viewport().height() // sheet.row_height - 1, 1)
        steps = {Key.Key_Down: 1, Key.Key_Up: -1, Key.Key_PageDown: page, Key.Key_PageUp: -page}
        steps |= {Key.Key_Space: page, Key.Key_End: sheet.row_count, Key.Key_Home: -sheet.row_count}
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif key in steps:
            self.go_to(Spot(sheet.selection.caret.row + steps[key]), extend=is_shifted)
            if is_shifted:
                sheet.selection.take_lines(sheet.selection.caret.row)
        elif key in (Key.Key_Left, Key.Key_Right) and is_shifted:
            sheet.selection.is_old = sheet.is_split and key == Key.Key_Left
            self.viewport().update()
        elif key in (Key.Key_Left, Key.Key_Right):
            step = self.across.singleStep()
            self.across.setValue(self.across.value() + (step if key == Key.Key_Right else -step))
        elif is_enter(event):
            self.lines_picked.emit()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, selection = event.position().toPoint(), self.sheet.selection
        is_left = event.button() == Qt.MouseButton.LeftButton
        if not self.sheet.row_count or (not is_left and self.rowAt(point.y()) in selection.rows):
            return
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not extend:
            selection.is_old = self._is_old_at(point)
        self._is_picking = is_left and self._in_text(point, selection.is_old) < 0
        self._drag_to(point, extend=extend)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.buttons() & Qt.MouseButton.LeftButton and self.sheet.row_count:
            self._drag_to(point, extend=True)
            return
        is_old = self._is_old_at(point)
        is_on_text = self._in_text(point, is_old) >= 0
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor if is_on_text else Qt.CursorShape.ArrowCursor)
        self._show_offer((self.rowAt(point.y()), is_old))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_picking:
            self._is_picking = False
            self.lines_picked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        column = self.sheet.selection.caret.column
        for row, index in [] if self._is_picking else self.sheet.selected()[:1]:
            line = self.sheet.lines[index]
            for word in re.finditer(r"\w+", line.text):
                if word.start() <= column - line.skipped <= word.end():
                    self.go_to(Spot(row, line.skipped + word.start()))
                    self.go_to(Spot(row, line.skipped + word.end()), extend=True)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_offer(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def _show_offer(self, offer: tuple[int, bool] | None) -> None:
        if self._offers_comments and offer != self.offer:
            for row, _ in filter(None, (self.offer, offer)):
                self.update(self.model().index(row, 0))
            self.offer = offer

    def _drag_to(self, point: QPoint, *, extend: bool) -> None:
        sheet, row = self.sheet, self.rowAt(point.y())
        if row < 0:
            row = 0 if point.y() < 0 else sheet.row_count - 1
        index, column = sheet.index(row), 0
        if index is not None and not sheet.is_header(row):
            column = sheet.lines[index].column_at(
                self._in_text(point, sheet.selection.is_old) + self.across.value()
            )
        self.go_to(Spot(row, column), extend=extend)
        if self._is_picking:
            sheet.selection.take_lines(row)

    def _is_old_at(self, point: QPoint) -> bool:
        return self.sheet.is_split and point.x() < self.viewport().width() // 2

    def _in_text(self, point: QPoint, is_old: bool) -> int:
        """How far the point is from where that side's text begins."""
        return point.x() - sides(self.sheet, self.viewport().rect())[is_old].left() - self.sheet.gutter
