"""The real widgets among a diff's rows: comments under their lines, and each hunk's Undo."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from roost.model.review import Comment
from roost.ui.review.patch import Patch
from roost.ui.review.table import DiffTable
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import COLUMN_WIDTH, column, holding

_MARGIN = 8


def line_of(comment: Comment, patch: Patch) -> int | None:
    """The index of the line that it goes under. None where its lines are not shown, or have changed."""
    first = patch.find(comment.first, comment.is_on_old)
    if first is None or not (comment.quote + "\n").startswith(f"{patch.text(first)[: len(comment.quote)]}\n"):
        return None
    return patch.find(comment.last, comment.is_on_old) or first


class Overlays(QObject):
    hunk_undone = Signal(int)  # by the index of its header

    def __init__(self, table: DiffTable, card_for: Callable[[Comment, bool], QWidget]) -> None:
        """`card_for` is told whether the comment is beside its lines."""
        super().__init__(table)
        self._table, self._card_for = table, card_for
        self._comments: Sequence[Comment] = ()
        self._threads: dict[int, QWidget] = {}  # by row
        self._buttons: list[Button] = []
        self._headers: list[int] = []  # the rows that the buttons are in
        self._can_undo = False
        table.rows_changed.connect(self._build)
        table.rows_moved.connect(self._place)

    def show_comments(self, comments: Sequence[Comment]) -> None:
        self._comments = comments
        for row in self._threads:
            self._table.setRowHeight(row, self._table.sheet.row_height)
        self._build()

    def offer_undo(self, can_undo: bool) -> None:
        self._can_undo = can_undo
        self._place()

    def _build(self) -> None:
        sheet = self._table.sheet
        for thread in self._threads.values():
            if thread.isAncestorOf(thread.window().focusWidget()):
                self._table.setFocus()
            thread.hide()
            thread.deleteLater()
        cards: defaultdict[int, list[QWidget]] = defaultdict(list)
        for comment in self._comments:
            if comment.path == sheet.path and sheet.row_count:
                index = line_of(comment, sheet.patch)
                card = self._card_for(comment, index is not None)
                cards[sheet.patch.row(index or 0, sheet.is_split)].append(card)
        self._threads = {row: holding(column(*each, spacing=4)) for row, each in cards.items()}
        for thread in self._threads.values():
            thread.setParent(self._table.viewport())
            thread.setCursor(Qt.CursorShape.ArrowCursor)
            thread.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
            thread.show()
        self._place()

    def _place(self) -> None:
        table, sheet, area = self._table, self._table.sheet, self._table.viewport().rect()
        width = min(area.width() - sheet.gutter - _MARGIN, COLUMN_WIDTH)
        for row, thread in sorted(self._threads.items()):
            height = thread.heightForWidth(width)
            table.setRowHeight(row, sheet.row_height + height + _MARGIN)
            top = table.rowViewportPosition(row) + sheet.row_height + _MARGIN // 2
            thread.setGeometry(sheet.gutter, top, width, height)
        first = max(table.rowAt(0), 0)
        rows = range(first, min(first + area.height() // sheet.row_height + 2, sheet.row_count))
        headers = (row for row in rows if self._can_undo and sheet.is_header(row))
        self._headers = [row for row in headers if not table.undone.covers(sheet.patch, sheet.any_index(row))]
        while len(self._buttons) < len(self._headers):
            self._buttons.append(self._undo_button(len(self._buttons)))
        for button, row in zip(self._buttons, self._headers, strict=False):
            button.resize(button.sizeHint().width(), sheet.row_height)
            button.move(area.right() - button.width() - 4, table.rowViewportPosition(row))
        for place, button in enumerate(self._buttons):
            button.setVisible(place < len(self._headers))

    def _undo_button(self, place: int) -> Button:
        button = Button("Undo hunk", partial(self._undo, place), style="quiet", icon="undo-2", tip="U")
        button.setParent(self._table.viewport())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has its key
        return button

    def _undo(self, place: int) -> None:
        self.hunk_undone.emit(self._table.sheet.any_index(self._headers[place]))
