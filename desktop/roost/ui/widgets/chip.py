"""A small fact in an outline."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from roost.ui.theme import look
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.layout import STRETCH, holding, row
from roost.ui.widgets.text import KEEP_ENDS, Icon, Label, plain_tip


class Chip(QWidget):
    def __init__(self, *ending: QWidget) -> None:
        super().__init__()
        self._icon = Icon("info", size=14)
        self._label = Label(font=text_font(12), tone="dim")
        self._label.cut = KEEP_ENDS
        self.setLayout(
            row(self._icon, self._label, *ending, spacing=6, margins=(9, 0, 0 if ending else 8, 0))
        )
        self.setFixedHeight(27)
        self.setMaximumWidth(240)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def show_as(self, text: str, icon: str, tip: str) -> None:
        self._label.setText(text)
        self._label.updateGeometry()
        self._icon.show_as(icon, "dim")
        self.setToolTip(plain_tip(tip))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.color("line"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)


def chip_rows(chips: Sequence[QWidget], in_a_row: int) -> list[QWidget]:
    starts = range(0, len(chips), in_a_row)
    return [holding(row(*chips[at : at + in_a_row], STRETCH, spacing=4)) for at in starts]
