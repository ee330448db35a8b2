"""Exact text to read: a command, a diff, a diagnostic, a log."""

import re
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from roost.model.text import printable
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.layout import column
from roost.ui.widgets.text import Label

_PAGE = 100_000  # characters laid out at a time; scrolling to the end brings the next ones
_MEASURED_LINES = 200  # past these, one that wraps counts once
_VERY_LONG_LINE = re.compile("[^\n]{5000}(?=[^\n])")

LineTone = Callable[[str], Token]


class _LineColors(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.tone_of: LineTone | None = None

    def highlightBlock(self, text: str) -> None:
        if self.tone_of:
            self.setFormat(0, self.currentBlock().length(), look.color(self.tone_of(text)))


class CodeView(QPlainTextEdit):
    """As tall as its text, up to a limit, past which it scrolls."""

    shown = Signal()

    def __init__(self, name: str, most_lines: int = 10, font: QFont | None = None) -> None:
        super().__init__()
        self._most_lines = most_lines
        self._unshown = ""
        self._colors = _LineColors(self.document())
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # it wraps
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setFont(font or code_font())
        self.document().setDocumentMargin(0)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.verticalScrollBar().valueChanged.connect(self._show_more)
        look.changed.connect(self._colors.rehighlight)

    def show_text(self, text: str, tone_of: LineTone | None = None) -> None:
        self._colors.tone_of = tone_of
        self._unshown = ""
        self.setPlainText(displayable(text[:_PAGE]))
        self._unshown = text[_PAGE:]
        self.updateGeometry()

    def count_lines(self) -> int:
        """As they wrap. Qt knows that only of those that it has laid out."""
        document = self.document()
        for number in range(min(document.blockCount(), _MEASURED_LINES)):
            self.blockBoundingRect(document.findBlockByNumber(number))
        return document.lineCount() + self._unshown.count("\n")

    def sizeHint(self) -> QSize:
        height, most = 0.0, self._most_lines * self.fontMetrics().lineSpacing()
        block = self.document().begin()
        while block.isValid() and height < most:
            height += self.blockBoundingRect(block).height()
            block = block.next()
        return QSize(200, round(min(height, most)) + 3)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(60, 2 * self.fontMetrics().lineSpacing() + 3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.shown.emit()

    def _show_more(self, position: int) -> None:
        if self._unshown and position == self.verticalScrollBar().maximum():
            page, self._unshown = self._unshown[:_PAGE], self._unshown[_PAGE:]
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(displayable(page))


class HiddenLines(Label):
    """A thin scroll bar is easily missed, and the rest may be a command that is about to be approved."""

    def __init__(self, view: CodeView) -> None:
        super().__init__(font=text_font(12), tone="waiting")
        self._view = view
        self.hide()
        for changed in (view.shown, view.verticalScrollBar().rangeChanged):
            changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)

    def _refresh(self) -> None:
        self.setText(f"Scroll to read all {self._view.count_lines():,} lines.")
        self.setVisible(self._view.verticalScrollBar().maximum() > 0)


class CodeCard(QWidget):
    """Tinted and without an edge, so that nobody takes it for a field."""

    def __init__(self, name: str, text: str, most_lines: int = 6, *, is_named: bool = False) -> None:
        super().__init__()
        view = CodeView(name, most_lines, code_font(12))
        view.show_text(text)
        heading = [Label(name, text_font(12), "dim")] if is_named else []
        self.setLayout(column(*heading, view, HiddenLines(view), spacing=3, margins=(10, 6, 4, 4)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.color("text", 0.06))
            painter.drawRoundedRect(self.rect(), 7, 7)


def displayable(text: str) -> str:
    # Qt lays out a whole line at once, however long.
    return _VERY_LONG_LINE.sub("\\g<0>\n", printable(text))
