"""The widgets that float over the rows."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from roost.model.errors import Problem
from roost.ui.theme import look
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import Icon, Label, Paragraph

_LONGEST_DIAGNOSTIC = 600


class LatestButton(Button):
    def __init__(self, on_click: Callable[[], None]) -> None:
        super().__init__("Jump to latest", on_click, icon="arrow-down")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:  # the rows must not show through
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.color("line"))
            painter.setBrush(look.color("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        super().paintEvent(event)


class ProblemCard(Card):
    """Says that turns could not be read."""

    def __init__(self, on_retry: Callable[[], None]) -> None:
        super().__init__(edge="error")
        self._message = Paragraph(tone="dim")
        self._diagnostic = Paragraph(font=code_font(12), tone="dim")
        self._details = Button("Technical details", self._fit, style="quiet")
        self._details.setCheckable(True)
        title = row(
            Icon("triangle-alert", "error"),
            Label("This chat could not be read", text_font(14)),
            STRETCH,
            spacing=10,
        )
        buttons = row(Button("Try again", on_retry, style="primary"), STRETCH, self._details, spacing=10)
        self.setLayout(
            column(title, self._message, self._diagnostic, buttons, spacing=10, margins=(16, 14, 16, 14))
        )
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
