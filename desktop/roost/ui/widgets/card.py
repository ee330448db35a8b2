"""A rounded surface."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from roost.ui.theme import look
from roost.ui.theme.colors import Token

GLOW = 3


class Card(QWidget):
    def __init__(
        self, layout: QLayout | None = None, edge: Token = "line", *, can_glow: bool = False
    ) -> None:
        super().__init__()
        self._edge = edge
        self._inset = GLOW if can_glow else 0
        self._is_glowing = False
        self.setContentsMargins(*[self._inset] * 4)
        if layout:
            self.setLayout(layout)

    def set_glowing(self, is_glowing: bool) -> None:
        self._is_glowing = is_glowing
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        inset = self._inset + 0.5
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._is_glowing and look.is_decorated:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(look.color("accent", 0.28))
                painter.drawRoundedRect(QRectF(self.rect()), 10 + GLOW, 10 + GLOW)
            painter.setPen(look.color("accent" if self._is_glowing else self._edge))
            painter.setBrush(look.color("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), 10, 10)
