"""Lucide icons from resources/icons, drawn in a theme colour."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from roost.host.folders import bundled
from roost.ui.theme import look
from roost.ui.theme.colors import Token


def paint_icon(painter: QPainter, name: str, box: QRect | QRectF, token: Token) -> None:
    """Draw an icon that fills a square box."""
    scale = painter.device().devicePixelRatio() * painter.worldTransform().m11()
    painter.drawPixmap(box.topLeft(), icon_pixmap(name, look.colors[token], round(box.width()), scale))


@lru_cache(maxsize=256)
def icon_pixmap(name: str, color: str, size: int, scale: float) -> QPixmap:
    drawing = (bundled("resources") / "icons" / f"{name}.svg").read_bytes()
    pixmap = QPixmap(round(size * scale), round(size * scale))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", color.encode())).render(painter)
    pixmap.setDevicePixelRatio(scale)
    return pixmap
