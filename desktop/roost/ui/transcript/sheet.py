"""What a row draws on: shapes, icons, labels, one passage of text, and the spots that can be clicked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap

from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon
from roost.ui.transcript.passage import Passage
from roost.ui.transcript.targets import Target, WebLink
from roost.ui.transcript.text.runs import Run
from roost.ui.transcript.text.syntax import Syntax

PADDING = 14  # between a card's edge and its content
BODY, SMALL = 14, 12
_RADIUS = 9
_DEEPEST_CARD = 5


def px(size: float) -> int:
    """A length that was designed for 14 px text, at the user's text size."""
    return round(size * look.text_size / BODY)


class Spot(NamedTuple):
    boxes: Sequence[QRectF]
    target: Target
    name: str
    tip: str = ""
    is_tab_stop: bool = True


class Sheet:
    """No stroke refers back to its sheet: a cycle of Qt objects could be collected on any thread."""

    def __init__(self, width: int, depth: int, syntax: Syntax) -> None:
        self.syntax = syntax
        self._width = width
        self._depth = min(depth, _DEEPEST_CARD)
        self.left: float = self._depth * PADDING
        self.right: float = width - self.left
        self.height = 0
        self.passage: Passage | None = None
        self.plain: str | None = None  # the row's text, kept once a screen reader has asked for it
        self.spots: list[Spot] = []
        self._strokes: list[Callable[[QPainter], None]] = []

    def text(
        self, runs: Sequence[Run], x: float, y: float, right: float, size: int = BODY, hanging: int = 0
    ) -> Passage:
        self.passage = Passage(x, y, right - x, px(size), px(size * 1.3 + 3))
        self.passage.write(runs, hanging)
        return self.passage

    def panel(
        self, box: QRectF, fill: Token, border: Token | None = "line", top: bool = True, bottom: bool = True
    ) -> None:
        """A rounded box. Without its top or bottom it runs on into the neighbouring row."""
        self._strokes.append(_panel(box, fill, border, top, bottom))

    def fill(self, box: QRectF, tone: Token, opacity: float = 1) -> None:
        self._strokes.append(partial(_paint_fill, box, look.color(tone, opacity)))

    def shape(self, path: QPainterPath, tone: Token, is_filled: bool = True) -> None:
        self._strokes.append(partial(_paint_shape, path, look.color(tone), is_filled))

    def icon(self, name: str, x: float, middle: float, tone: Token = "dim", size: int = 14) -> None:
        box = QRectF(round(x), round(middle - px(size) / 2), px(size), px(size))
        self._strokes.append(partial(paint_icon, name=name, box=box, token=tone))

    def picture(self, pixmap: QPixmap, box: QRectF) -> None:
        self._strokes.append(partial(_paint_picture, pixmap, box))

    def label(
        self, text: str, box: QRectF, tone: Token = "dim", size: int = SMALL, at_right: bool = False
    ) -> float:
        """One line that cannot be selected, shortened to fit. Returns its width."""
        font = text_font(px(size))
        metrics = QFontMetricsF(font)
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        width = metrics.horizontalAdvance(shown)
        x = box.right() - width if at_right else box.left()
        baseline = QPointF(x, round(box.center().y() + metrics.capHeight() / 2))
        self._strokes.append(partial(_paint_label, shown, baseline, font, look.color(tone)))
        return width

    def finish(self) -> None:
        """Adds the cards that the row lies in, and the links of its text."""
        boxes = [
            QRectF(level * PADDING, 0, self._width - 2 * level * PADDING, self.height)
            for level in range(self._depth)
        ]
        self._strokes[:0] = (_panel(box, "card", "line", False, False) for box in boxes)
        if passage := self.passage:
            for start, stop, link in passage.links:
                tip = link.url if isinstance(link, WebLink) else link.path
                self.spots.append(Spot(passage.boxes(start, stop), link, passage.text(start, stop), tip))

    def spot_at(self, point: QPointF) -> Spot | None:
        """A later spot lies over an earlier one."""
        return next((s for s in reversed(self.spots) if any(box.contains(point) for box in s.boxes)), None)

    def paint_ground(self, painter: QPainter) -> None:
        for stroke in self._strokes:
            stroke(painter)


def _panel(
    box: QRectF, fill: Token, border: Token | None, top: bool, bottom: bool
) -> Callable[[QPainter], None]:
    beyond = 2 * _RADIUS
    outline = box.adjusted(0.5, 0.5 if top else -beyond, -0.5, -0.5 if bottom else beyond)
    return partial(_paint_panel, box, outline, look.color(fill), look.color(border or fill))


def _paint_panel(clip: QRectF, outline: QRectF, fill: QColor, border: QColor, painter: QPainter) -> None:
    painter.setClipRect(clip)
    painter.setPen(border)
    painter.setBrush(fill)
    painter.drawRoundedRect(outline, _RADIUS, _RADIUS)
    painter.setClipping(False)


def _paint_fill(box: QRectF, color: QColor, painter: QPainter) -> None:
    painter.fillRect(box, color)


def _paint_shape(path: QPainterPath, color: QColor, is_filled: bool, painter: QPainter) -> None:
    if is_filled:
        painter.fillPath(path, color)
    else:
        painter.strokePath(path, QPen(color, 1.5, c=Qt.PenCapStyle.RoundCap))


def _paint_picture(pixmap: QPixmap, box: QRectF, painter: QPainter) -> None:
    painter.drawPixmap(box, pixmap, QRectF(pixmap.rect()))


def _paint_label(text: str, baseline: QPointF, font: QFont, color: QColor, painter: QPainter) -> None:
    painter.setFont(font)
    painter.setPen(color)
    painter.drawText(baseline, text)
