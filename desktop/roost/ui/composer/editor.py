"""The box that prompts are typed in."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from roost.ui.composer.attachments import Attachments
from roost.ui.theme import look
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.card import Card
from roost.ui.widgets.field import InputMethodGuard, is_enter
from roost.ui.widgets.layout import column

_MOST_LINES = 10


class Editor(QPlainTextEdit):
    submitted = Signal()
    focus_changed = Signal(bool)

    def __init__(self, name: str, attachments: Attachments | None = None, least_lines: int = 1) -> None:
        super().__init__()
        self.key_takers: list[Callable[[QKeyEvent], bool]] = []  # asked first, in order
        self._attachments, self._least_lines = attachments, least_lines
        self._hint = ""
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # the whole page takes drops
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        # A wrapped line can overhang by a few pixels.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        InputMethodGuard(self)
        look.changed.connect(self._follow_look)
        self._follow_look()

    def set_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def show_hint(self, hint: str) -> None:
        """A placeholder of one line. Qt would wrap it, and show the tips of the second line."""
        self._hint = hint
        self._fit_hint()

    def text(self) -> str:
        # Not toPlainText(), which turns a no-break space into an ordinary one.
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def sizeHint(self) -> QSize:
        lines = min(max(int(self.document().size().height()), self._least_lines), _MOST_LINES)
        line_height = self.blockBoundingRect(self.document().begin()).height() / max(
            self.document().begin().lineCount(), 1
        )
        return QSize(200, round(lines * max(line_height, self.fontMetrics().lineSpacing())) + 8)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.fontMetrics().lineSpacing() + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_hint()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return False  # Tab goes to keyPressEvent, where a completion may want it

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if any(take(event) for take in self.key_takers):
            return
        if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.window().focusNextPrevChild(event.key() == Qt.Key.Key_Tab)
        elif not is_enter(event):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        elif not event.isAutoRepeat():
            self.submitted.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(
            self._attachments and self._attachments.can_take(source)
        ) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if self._attachments and self._attachments.can_take(source):
            self._attachments.take(source)
        else:
            super().insertFromMimeData(source)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit(False)

    def _follow_look(self) -> None:
        self.setFont(text_font(look.text_size))
        self.viewport().setFont(self.font())  # the placeholder's; a style sheet stops it being inherited
        self._fit_hint()
        self.updateGeometry()

    def _fit_hint(self) -> None:
        if self._hint:
            room = self.viewport().width() - 2
            self.setPlaceholderText(
                self.fontMetrics().elidedText(self._hint, Qt.TextElideMode.ElideRight, room)
            )
            self.viewport().update()  # Qt does not repaint a new placeholder


def framed(editor: Editor) -> Card:
    box = Card(column(editor, margins=(11, 10, 6, 2)), can_glow=True)
    editor.focus_changed.connect(box.set_glowing)
    return box
