"""Labels that never treat their text as markup."""

import html

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon

KEEP_ENDS = Qt.TextElideMode.ElideMiddle  # for names that differ at their ends, as branches do


def plain_tip(text: str) -> str:
    """Qt guesses whether a tool tip is HTML, and would load the images in it."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>' if text else ""


class Paragraph(QLabel):
    """Wrapping text that can be selected."""

    def __init__(self, text: str = "", font: QFont | None = None, tone: Token = "text") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(font or text_font(13))
        self.setProperty("tone", tone)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # a long path must not widen the window
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)


class Label(QLabel):
    """One line, shortened to fit."""

    def __init__(self, text: str = "", font: QFont | None = None, tone: Token = "text") -> None:
        super().__init__()
        self.tone = tone
        self.cut = Qt.TextElideMode.ElideRight
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(font or text_font(13))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    @property
    def shown(self) -> str:
        return self.fontMetrics().elidedText(self.text(), self.cut, self.width())

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 2, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(24, 99))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(look.color(self.tone))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.shown)


class Icon(QWidget):
    def __init__(self, name: str, tone: Token = "dim", size: int = 16) -> None:
        super().__init__()
        self._name = name
        self._tone = tone
        self.setFixedSize(size, size)

    def show_as(self, name: str, tone: Token) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self._name, QRect(0, 0, self.width(), self.width()), self._tone)


def note(text: str = "", tone: Token = "dim") -> Paragraph:
    return Paragraph(text, text_font(12), tone)
