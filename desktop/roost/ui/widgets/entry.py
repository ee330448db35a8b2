"""One row of a list or of the sidebar, and how it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon

ROW_HEIGHT = 34
_INDENT = 16


@dataclass(frozen=True)
class Entry:
    text: str
    choose: Callable[[], object] | None = None
    detail: str = ""
    icon: str = ""
    tone: Token = "dim"
    key: str = ""
    state: str = ""  # in words, for a tool tip and a screen reader
    end_icon: str = ""
    is_heading: bool = False
    is_unread: bool = False
    is_path: bool = False  # so it is shortened in the middle
    is_minor: bool = False  # it is about the rows around it, so it is smaller and dim
    end_tone: Token = "dim"
    depth: int = 0

    @property
    def is_live(self) -> bool:
        """One that has a key but nothing to choose is there to be read, by the keyboard too."""
        return bool(self.choose or self.key)


def paint_entry(
    painter: QPainter, box: QRect, entry: Entry, size: int, *, lit: bool, hover: bool, focus: bool
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    hover = hover and entry.choose is not None
    is_outlined = focus or (lit and not look.is_decorated)
    painter.setPen(QPen(look.color("link"), 1) if is_outlined else Qt.PenStyle.NoPen)
    painter.setBrush(look.color("user") if lit else look.color("text", 0.06 if hover else 0))
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 7, 7)
    area, top = box.adjusted(8 + entry.depth * _INDENT, 0, -8, 0), box.center().y() - 7
    for level in range(entry.depth):  # from row to row, these join into a line under the owner's icon
        painter.fillRect(box.left() + 15 + level * _INDENT, box.top(), 1, box.height(), look.color("line"))
    if entry.icon:
        paint_icon(painter, entry.icon, QRect(area.left(), top, 16, 16), entry.tone)
        area.adjust(23, 0, 0, 0)
    if entry.is_unread:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color("link"))
        painter.drawEllipse(area.right() - 9, top + 4, 7, 7)
        area.adjust(0, 0, -16, 0)
    elif entry.end_icon:
        paint_icon(painter, entry.end_icon, QRect(area.right() - 12, top + 1, 14, 14), entry.end_tone)
        area.adjust(0, 0, -18, 0)
    if entry.is_heading:
        paint_text(painter, area, entry.text.upper(), text_font(11), "dim")
        return
    weight = QFont.Weight.DemiBold if entry.is_unread else QFont.Weight.Normal
    font = text_font(12 if entry.is_minor else size, weight)
    detail_width = entry.detail and QFontMetrics(text_font(12)).horizontalAdvance(entry.detail) + 14
    text_area = area.adjusted(0, 0, -min(detail_width or 0, area.width() * 2 // 5), 0)
    side = Qt.TextElideMode.ElideMiddle if entry.is_path else Qt.TextElideMode.ElideRight
    text = QFontMetrics(font).elidedText(entry.text, side, text_area.width())
    tone: Token = "text" if entry.is_live and not entry.is_minor else "dim"
    area.setLeft(paint_text(painter, text_area, text, font, tone) + 12)
    paint_text(painter, area, entry.detail, text_font(12), "dim", Qt.AlignmentFlag.AlignRight)


def paint_text(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    tone: Token,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """Gives where the text ends."""
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(look.color(tone))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return area.left() + metrics.horizontalAdvance(shown)
