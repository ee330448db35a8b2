"""The dotted ground and its two glows. All of it follows a pan, so Qt paints only the strip that is new."""

from functools import lru_cache

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap, QRadialGradient

from roost.model.settings import Appearance
from roost.ui.theme import look
from roost.ui.theme.colors import Token

_SPACING = 22
_TILE = 12 * _SPACING
_GLOW = 560


def paint_backdrop(painter: QPainter, area: QRect, origin: QPoint, lit: QRectF) -> None:
    """In the viewport's pixels. `origin` is the scene's, and two corners of `lit` glow."""
    painter.fillRect(area, look.color("page"))
    if not look.is_decorated:
        return
    glows: dict[Token, QPointF] = {"link": lit.topRight(), "ok": lit.bottomLeft()}
    for tone, centre in glows.items():
        glow = QRadialGradient(centre, _GLOW)
        glow.setColorAt(0, look.color(tone, 0.07))
        glow.setColorAt(1, look.color(tone, 0))
        reach = QRectF(centre, centre).adjusted(-_GLOW, -_GLOW, _GLOW, _GLOW)
        painter.fillRect(area.intersected(reach.toAlignedRect()), glow)
    offset = area.topLeft() - origin
    dots = _dots(painter.device().devicePixelRatio(), look.appearance)
    painter.drawTiledPixmap(area, dots, QPoint(offset.x() % _TILE, offset.y() % _TILE))


@lru_cache(maxsize=1)
def _dots(scale: float, _appearance: Appearance) -> QPixmap:
    pixmap = QPixmap(QSize(_TILE, _TILE) * scale)
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color("wire", 0.5))
        for x in range(_SPACING // 2, _TILE, _SPACING):
            for y in range(_SPACING // 2, _TILE, _SPACING):
                painter.drawEllipse(QPointF(x, y), 1, 1)
    return pixmap
