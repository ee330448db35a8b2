"""A small chart of what was left of one window, with its pace drawn on to where it runs out."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from roost.model.text import moment
from roost.model.usage import UsageWindow
from roost.ui.theme import look
from roost.ui.theme.fonts import text_font

_PERIODS_SHOWN = 2
_CAPTION = 16


class HistoryChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._points: list[tuple[float, float]] = []
        self._runs_out: float | None = None
        self._caption = ""
        self.setFixedSize(132, 54)

    @property
    def has_line(self) -> bool:
        return bool(self._points)

    def show_history(self, history: Sequence[UsageWindow], runs_out: float | None, now: float) -> None:
        self._points = [
            (each.observed_at, min(each.left_percent, 100))
            for each in history
            if not each.minutes or now - each.observed_at <= each.minutes * 60 * _PERIODS_SHOWN
        ]
        self._runs_out = runs_out
        if len({left for _, left in self._points}) > 1:
            (first_at, first), (_, last) = self._points[0], self._points[-1]
            self._caption = f"left since {moment(first_at, now)}"
            self.setAccessibleName(f"History: from {first:.0f}% to {last:.0f}% {self._caption}")
        else:
            self._points, self._caption = [], "no history yet"
            self.setAccessibleName(f"History: {self._caption}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = QRectF(self.rect()).adjusted(3, 3, -3, -_CAPTION - 0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.color("line"))
            painter.drawLine(plot.bottomLeft(), plot.bottomRight())
            painter.setPen(look.color("dim"))
            painter.setFont(text_font(11))
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, self._caption
            )
            if self._points:
                self._paint_line(painter, plot)

    def _paint_line(self, painter: QPainter, plot: QRectF) -> None:
        start = self._points[0][0]
        span = (self._runs_out or self._points[-1][0]) - start or 1
        line = [
            QPointF(
                plot.left() + plot.width() * (at - start) / span, plot.bottom() - plot.height() * left / 100
            )
            for at, left in self._points
        ]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color("link", 0.14 * look.is_decorated))
        painter.drawPolygon(QPolygonF([plot.bottomLeft(), *line, QPointF(line[-1].x(), plot.bottom())]))
        if self._runs_out:
            painter.setPen(QPen(look.color("waiting"), 1.5, Qt.PenStyle.DotLine))
            painter.drawLine(line[-1], plot.bottomRight())
        painter.setPen(QPen(look.color("link"), 1.5))
        painter.drawPolyline(line)
        painter.setBrush(look.color("link"))
        painter.drawEllipse(line[-1], 1.5, 1.5)
