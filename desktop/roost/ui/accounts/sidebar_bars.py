"""The sidebar's usage bars."""

import time
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from roost.ui.accounts.gauge import paint_gauge
from roost.ui.accounts.readings import Reading, readings
from roost.ui.link import Link
from roost.ui.theme import look
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Pressable
from roost.ui.widgets.text import plain_tip

_BAR_HEIGHT = 35
_MOST_OF_THE_WINDOW = 0.27  # the chats need the rest
_ROOMY = 200


class SidebarBars(Pressable):
    """All of them are one button, and so one stop for the keyboard."""

    def __init__(self, link: Link, window: QWidget, open_page: Callable[[], object]) -> None:
        super().__init__()
        self._link, self._window = link, window
        self.bars: list[tuple[str, Reading]] = []
        self.setAccessibleName("Usage")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: open_page())
        self.hide()
        link.agents_changed.connect(self.refresh)
        link.settings_changed.connect(self.refresh)

    def refresh(self) -> None:
        now, reserve = time.time(), self._link.settings.reserve_percent
        groups = [
            [(agent.info.name, reading) for reading in readings(agent, now, reserve)]
            for agent in self._link.agents.values()
        ]
        bars = [bar for group in groups for bar in group]
        said = "\n".join(f"{name} · {reading.in_words}" for name, reading in bars)
        if len(bars) > (most := int(self._window.height() * _MOST_OF_THE_WINDOW / _BAR_HEIGHT)):
            bars = [min(group, key=_tightest_first) for group in groups if group][:most]
        self.bars = bars
        self.setAccessibleDescription(said)
        self.setToolTip(plain_tip(said))
        self.setFixedHeight(len(bars) * _BAR_HEIGHT + 4)
        self.setVisible(bool(bars))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.color("link", self.hasFocus()))
            painter.setBrush(look.color("text", 0.06 * self.underMouse()))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            painter.setFont(text_font(12 if self.width() >= _ROOMY else 11))
            for place, (name, reading) in enumerate(self.bars):
                line = QRectF(8, place * _BAR_HEIGHT + 7, self.width() - 16, 16)
                _paint_words(painter, line, name, reading)
                paint_gauge(painter, QRectF(line.left(), line.bottom() + 2, line.width(), 5), reading)


def _tightest_first(bar: tuple[str, Reading]) -> tuple[bool, bool, float]:
    """A window of some models alone would misstate the whole agent."""
    _, reading = bar
    return bool(reading.window and reading.window.scope), reading.left is None, reading.left or 0


def _paint_words(painter: QPainter, line: QRectF, name: str, reading: Reading) -> None:
    """The agent's name gives way before the window's duration."""
    metrics, cut = QFontMetrics(painter.font()), Qt.TextElideMode.ElideRight
    room = int(line.width()) - metrics.horizontalAdvance(reading.brief) - 4
    label = metrics.elidedText(f" · {reading.label}" if reading.window else "", cut, room * 2 // 3)
    painter.setPen(look.color("dim"))
    painter.drawText(line, metrics.elidedText(name, cut, room - metrics.horizontalAdvance(label)) + label)
    painter.setPen(look.color(reading.tone if reading.warning else "dim"))
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, reading.brief)
