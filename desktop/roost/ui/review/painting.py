"""How a row of a diff is drawn."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from roost.ui.review.lines import Line
from roost.ui.review.patch import ADDED, REMOVED
from roost.ui.review.sheet import LINE_END, SIGN_WIDTH, Sheet
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon

_TONES: dict[str, Token] = {ADDED: "ok", REMOVED: "error"}
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_NEWLINE_WIDTH = 5
_UNDONE_OPACITY = 0.55
_BUTTON_ROOM = 110  # at the end of a hunk's header


def sides(sheet: Sheet, box: QRect) -> dict[bool, QRect]:
    """By whether it is the old one."""
    half = box.width() // 2
    if not sheet.is_split:
        return {False: box}
    return {True: box.adjusted(0, 0, half - box.width(), 0), False: box.adjusted(half + 1, 0, 0, 0)}


def paint_row(
    painter: QPainter,
    sheet: Sheet,
    row: int,
    box: QRect,
    offset: int,
    *,
    undone: bool,
    focus: bool,
    offer: bool | None,
) -> int:
    """`offer` is the side on which to offer a comment. Gives how far its text overflows."""
    painter.setFont(sheet.font)
    overflow, halves = 0, sides(sheet, box)
    if sheet.is_header(row):
        _paint_header(painter, sheet, sheet.any_index(row), box)
        if undone:
            _paint_undone(painter, box)
        halves = {False: box}
    else:
        painter.setOpacity(_UNDONE_OPACITY if undone and look.is_decorated else 1)
        for is_old, half in halves.items():
            if (index := sheet.index(row, is_old)) is None:
                painter.fillRect(half, look.color("text", 0.03 * look.is_decorated))
                continue
            _paint_gutter(painter, sheet, index, half, is_old)
            is_selected_side = not sheet.is_split or is_old == sheet.selection.is_old
            selected = sheet.selection.columns(row) if is_selected_side else (0, 0)
            area, tone = half.adjusted(sheet.gutter, 0, 0, 0), _TONES.get(sheet.patch.marks[index], "text")
            width = _paint_text(painter, sheet.lines[index], area, offset, tone, selected)
            overflow = max(overflow, width - area.width())
            if offer is is_old:
                _paint_offer(painter, QRect(area.left() - SIGN_WIDTH, box.top(), SIGN_WIDTH, box.height()))
        if sheet.is_split:
            painter.fillRect(halves[True].right() + 1, box.top(), 1, box.height(), look.color("line"))
    if focus:
        painter.setOpacity(1)
        painter.setPen(look.color("link", 0.7 if look.is_decorated else 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(halves.get(sheet.selection.is_old, box).toRectF().adjusted(0.5, 0.5, -0.5, -0.5))
    return overflow


def _paint_header(painter: QPainter, sheet: Sheet, index: int, box: QRect) -> None:
    if look.is_decorated:
        painter.fillRect(box, look.color("link", 0.08))
    else:
        painter.fillRect(box.left(), box.top(), box.width(), 1, look.color("line"))
    area = box.adjusted(sheet.gutter, 0, -_BUTTON_ROOM * (box.width() > 4 * _BUTTON_ROOM), 0)
    said = f"{sheet.heading(index)} {sheet.patch.text(index)}"
    painter.setPen(look.color("dim"))
    painter.drawText(
        area, _LEFT, painter.fontMetrics().elidedText(said, Qt.TextElideMode.ElideRight, area.width())
    )


def _paint_undone(painter: QPainter, box: QRect) -> None:
    painter.setFont(text_font(12))
    painter.setPen(look.color("waiting"))
    painter.drawText(box.adjusted(0, 0, -14, 0), _RIGHT, "Undone")


def _paint_gutter(painter: QPainter, sheet: Sheet, index: int, box: QRect, is_old: bool) -> None:
    patch, mark = sheet.patch, sheet.patch.marks[index]
    numbers = QRect(box.left(), box.top(), sheet.gutter - SIGN_WIDTH, box.height())
    if tone := _TONES.get(mark):
        if look.is_decorated:
            painter.fillRect(box, look.color(tone, 0.09))
            painter.fillRect(numbers, look.color(tone, 0.07))
        else:
            painter.fillRect(box.left(), box.top(), 3, box.height(), look.color(tone))
        painter.setPen(look.color(tone))
        sign = QRect(numbers.right() + 1, box.top(), SIGN_WIDTH, box.height())
        painter.drawText(sign, Qt.AlignmentFlag.AlignCenter, "+" if mark == ADDED else "−")
    painter.setPen(look.color("dim"))
    for place, side in enumerate([is_old] if sheet.is_split else [True, False]):
        if patch.is_on(index, side):
            cell = QRect(
                box.left() + place * sheet.number_width, box.top(), sheet.number_width - 6, box.height()
            )
            painter.drawText(cell, _RIGHT, str(patch.number(index, side)))


def _paint_text(
    painter: QPainter, line: Line, area: QRect, offset: int, tone: Token, selected: tuple[int, int]
) -> int:
    """Gives its width."""

    def box_of(start: int, stop: int) -> QRectF:
        begin, end = line.x_of(start), line.x_of(stop) + _NEWLINE_WIDTH * (stop == LINE_END)
        return QRectF(left + begin, area.top(), end - begin, area.height())

    left, width = area.left() - offset, round(line.width) + 16
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    for span in line.words:
        if look.is_decorated:
            painter.fillRect(box_of(*span).adjusted(0, 1, 0, -1), look.color(tone, 0.22))
        else:
            painter.fillRect(box_of(*span).adjusted(0, area.height() - 2, 0, 0), look.color(tone))
    if selected[0] < selected[1]:
        painter.fillRect(box_of(*selected), look.color("selection"))
    painter.setPen(look.color("text"))
    line.layout.draw(
        painter, QPointF(left, area.top() + (area.height() - line.layout.lineAt(0).height()) / 2)
    )
    if line.note:
        size = QFontMetrics(font := text_font(11)).horizontalAdvance(line.note) + 12
        tag = QRectF(
            min(left + width - 6, area.right() - size - 4), area.top() + 2.5, size, area.height() - 5
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)
        painter.setPen(look.color("line"))
        painter.setBrush(look.color("card"))
        painter.drawRoundedRect(tag, 4, 4)
        painter.setPen(look.color("dim"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, line.note)
        width += size
    painter.restore()
    return width


def _paint_offer(painter: QPainter, box: QRect) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(look.color("accent"))
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 4, 4)
    paint_icon(painter, "message-square", QRect(box.left() + 4, box.center().y() - 5, 12, 12), "on_accent")
    painter.restore()
