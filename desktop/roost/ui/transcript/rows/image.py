"""The preview of an image that an action returned."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImageReader, QPixmap

from roost.model import limits
from roost.ui.transcript.rows.base import GAP, LINE, Row
from roost.ui.transcript.sheet import Sheet, px

_LARGEST = QSize(480, 280)
# By signature, so that Qt never picks a format by itself: an SVG can name files to load.
_FORMATS = {b"\x89PNG": b"png", b"\xff\xd8": b"jpeg", b"GIF8": b"gif", b"RIFF": b"webp"}


@dataclass(slots=True)
class Preview(Row):
    image: bytes

    def estimate(self) -> int:
        return _LARGEST.height()

    def plain(self) -> str:
        return "[image]"

    def draw(self, sheet: Sheet) -> None:
        room = sheet.right - sheet.left
        if not (decoded := _decode(self.image)):
            sheet.label("This image cannot be previewed.", QRectF(sheet.left, GAP, room, px(LINE)))
            sheet.height = GAP + px(LINE)
            return
        pixmap, size = decoded
        size = _fitted(size, _LARGEST.boundedTo(QSize(int(room), _LARGEST.height())))
        box = QRectF(sheet.left + 1, GAP, size.width(), size.height())
        sheet.fill(box.adjusted(-1, -1, 1, 1), "line")
        sheet.picture(pixmap, box)
        sheet.height = GAP + size.height() + 1


def _fitted(size: QSize, room: QSize) -> QSize:
    return size.scaled(size.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))


@lru_cache(maxsize=4)
def _decode(image: bytes) -> tuple[QPixmap, QSize] | None:
    """A pixmap that is sharp at twice the preview's size, and the size of the original."""
    kind = next((name for signature, name in _FORMATS.items() if image.startswith(signature)), None)
    if not kind:
        return None
    buffer = QBuffer()
    buffer.setData(image)
    reader = QImageReader(buffer, kind)
    reader.setAutoDetectImageFormat(False)
    size = reader.size()
    if size.isEmpty() or size.width() * size.height() > limits.PREVIEW_PIXELS:
        return None
    reader.setScaledSize(_fitted(size, _LARGEST * 2))
    pixmap = QPixmap.fromImageReader(reader)
    return None if pixmap.isNull() else (pixmap, size)
