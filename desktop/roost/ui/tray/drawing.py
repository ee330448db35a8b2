"""The tray's icon. No desktop tells the colour of its bar, so the icon brings its own ground."""

import sys
from enum import Enum

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from roost.model.settings import Appearance
from roost.ui.theme.colors import THEMES
from roost.ui.theme.icons import icon_pixmap

_COLORS = THEMES[Appearance.DARK]
_SIZES = (16, 22, 24, 32, 44, 64)


class Mood(Enum):
    """The glyph, its colour and its ground. They differ in shape too."""

    IDLE = ("bird", _COLORS["on_accent"], _COLORS["wire"])
    WORKING = ("bird", _COLORS["on_accent"], _COLORS["accent"])
    NEEDS_YOU = ("hand", _COLORS["page"], _COLORS["waiting"])


def tray_icon(mood: Mood) -> QIcon:
    icon = QIcon()
    icon.setIsMask(sys.platform == "darwin")  # macOS colours the bare glyph to suit its bar
    for size in _SIZES:
        icon.addPixmap(drawn(mood, size, has_ground=not icon.isMask()))
    return icon


def drawn(mood: Mood, size: int, *, has_ground: bool = True) -> QPixmap:
    glyph, color, ground = mood.value
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    margin = round(size * 0.12)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if has_ground:
            painter.setBrush(QColor(ground))
            painter.drawRoundedRect(QRectF(pixmap.rect()), size * 0.24, size * 0.24)
        if mood is Mood.WORKING:
            bird = round(size * 0.64)
            painter.drawPixmap((size - bird) // 2, margin // 2, icon_pixmap(glyph, color, bird, 1))
            painter.setBrush(QColor(color))
            for place in (0.27, 0.5, 0.73):
                painter.drawEllipse(QPointF(size * place, size * 0.8), size * 0.07, size * 0.07)
        else:
            painter.drawPixmap(margin, margin, icon_pixmap(glyph, color, size - 2 * margin, 1))
    return pixmap
