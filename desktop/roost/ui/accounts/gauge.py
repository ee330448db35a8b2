"""The bar itself: what is left, and a mark where the reserve begins."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from roost.ui.accounts.readings import Reading
from roost.ui.theme import look


def paint_gauge(painter: QPainter, box: QRectF, reading: Reading) -> None:
    """An unknown one is hollow, so that it is not taken for an empty one."""
    radius = box.height() / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if reading.left is None:
        painter.setPen(QPen(look.color("wire"), 1, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(look.color("line", 1 if look.is_decorated else 0.35))
    painter.drawRoundedRect(box, radius, radius)
    if reading.left:
        width = max(box.width() * min(reading.left, 100) / 100, box.height())
        painter.setBrush(look.color(reading.tone))
        painter.drawRoundedRect(QRectF(box.left(), box.top(), width, box.height()), radius, radius)


class Gauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._reading: Reading | None = None
        self.setFixedHeight(12)

    def show_reading(self, reading: Reading) -> None:
        self._reading = reading
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (reading := self._reading):
            return
        with QPainter(self) as painter:
            paint_gauge(painter, QRectF(0, 3, self.width(), 6), reading)
            if reading.reserve and reading.left is not None:
                mark = round(self.width() * reading.reserve / 100)
                painter.fillRect(mark - 2, 0, 4, self.height(), look.color("card"))
                painter.fillRect(mark - 1, 0, 2, self.height(), look.color("dim"))
