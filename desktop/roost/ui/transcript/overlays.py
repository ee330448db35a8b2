"""The widgets that float over the rows."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from roost.model.errors import Problem
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.text import Icon, Label, Paragraph

_LONGEST_DIAGNOSTIC = 600


class LatestButton(Button):
    def __init__(self, on_click: Callable[[], None]) -> None:
        super().__init__("Jump to latest", on_click, icon="arrow-down")

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint_card(self, 7, "line")  # the rows must not show through
        super().paintEvent(event)


class ProblemCard(QWidget):
    """Says that turns could not be read."""

    def __init__(self, on_retry: Callable[[], None]) -> None:
        super().__init__()
        self._message = Paragraph(tone="dim")
        self._diagnostic = Paragraph(font=code_font(12), tone="dim")
        self._details = Button("Technical details", self._fit, style="quiet")
        self._details.setCheckable(True)
        title = QHBoxLayout()
        title.addWidget(Icon("triangle-alert", "error"))
        title.addWidget(Label("This chat could not be read", text_font(14)))
        title.addStretch()
        buttons = QHBoxLayout()
        buttons.addWidget(Button("Try again", on_retry, style="primary"))
        buttons.addStretch()
        buttons.addWidget(self._details)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(10)
        layout.addLayout(title)
        layout.addWidget(self._message)
        layout.addWidget(self._diagnostic)
        layout.addLayout(buttons)
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def show_problem(self, problem: Problem | None) -> None:
        self.setVisible(problem is not None)
        if problem:
            self._message.setText(problem.message)
            self._diagnostic.setText(problem.diagnostic[-_LONGEST_DIAGNOSTIC:])
            self._details.setVisible(bool(problem.diagnostic))
            self._fit()

    def _fit(self) -> None:
        self._diagnostic.setVisible(self._details.isChecked())
        area = self.parentWidget()
        assert area
        width = min(460, area.width() - 64)
        height = self.heightForWidth(width)
        self.setGeometry((area.width() - width) // 2, max(0, area.height() - height) // 2, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint_card(self, 10, "error")


def _paint_card(widget: QWidget, radius: int, border: Token) -> None:
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(look.color(border))
        painter.setBrush(look.color("card"))
        painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
