"""One option of a question."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from roost.model.decisions import Option
from roost.ui.theme import look
from roost.ui.theme.icons import paint_icon
from roost.ui.widgets.button import Pressable
from roost.ui.widgets.layout import column
from roost.ui.widgets.text import Paragraph, note


class OptionRow(Pressable):
    def __init__(self, option: Option, is_one_of_many: bool) -> None:
        super().__init__()
        self.label = option.label
        self._icons = ("square", "square-check") if is_one_of_many else ("circle", "circle-dot")
        lines = [
            Paragraph(option.label),
            *([note(option.description)] if option.description else []),
        ]
        for line in lines:
            line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(*lines, spacing=1, margins=(34, 7, 10, 7)))
        self.setCheckable(True)
        self.setAccessibleName(option.label)
        self.setAccessibleDescription(option.description)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.color("link" if self.hasFocus() else "line"))
            painter.setBrush(
                look.color("user") if self.isChecked() else look.color("text", 0.05 * self.underMouse())
            )
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            paint_icon(
                painter,
                self._icons[self.isChecked()],
                QRect(10, 8, 15, 15),
                "link" if self.isChecked() else "dim",
            )
