"""The activity block's head, with a dot for each action, and the line of one action."""

from collections import defaultdict
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainterPath

from roost.model import limits
from roost.model.chats import first_line
from roost.model.items import ActionKind, Item, ItemStatus
from roost.model.text import counted
from roost.ui.transcript import wording
from roost.ui.transcript.document import font_of
from roost.ui.transcript.rows.base import GAP, Row
from roost.ui.transcript.rows.lines import HEADER, INDENT, fold_name
from roost.ui.transcript.sheet import PADDING, SMALL, Sheet, Spot, px
from roost.ui.transcript.targets import ShowAction, Toggle
from roost.ui.transcript.text.pieces import PIECE_CHARACTERS
from roost.ui.transcript.text.runs import DIM, Run, Style
from roost.ui.wording import chevron

_PITCH = 11
_ACTION = 26
_FILLED = (ItemStatus.DONE, ItemStatus.WAITING, ItemStatus.INTERRUPTED)


@dataclass(slots=True)
class ActivityHeader(Row):
    actions: tuple[Item, ...]
    is_open: bool

    def estimate(self) -> int:
        return HEADER + GAP

    def plain(self) -> str:
        return "\n".join(filter(None, ("  ".join(self._counts()), self._in_flight_text())))

    def _counts(self) -> tuple[str, str]:
        return counted(len(self.actions), "action"), wording.status_counts(self.actions)

    def _in_flight(self) -> Item | None:
        return None if self.is_open else next((a for a in reversed(self.actions) if a.status.is_open), None)

    def _in_flight_text(self) -> str:
        return first_line(action.text, 200) if (action := self._in_flight()) else ""

    def draw(self, sheet: Sheet) -> None:
        top, pitch = px(GAP), px(_PITCH)
        left, right = sheet.left + PADDING + px(INDENT) - 1, sheet.right - PADDING + 2
        total, counts = self._counts()
        passage = sheet.text([Run(total), Run(f"  {counts}", DIM)], left, top + px(8), right, SMALL)
        bottom = top + px(HEADER) + passage.height - passage.line_height
        dotted = self.actions[-limits.ACTION_DOTS :]
        across = max(1, int((right - left) // pitch))
        if len(dotted) * pitch < right - left - passage.natural_width - 2 * PADDING:
            corner = QPointF(right - len(dotted) * pitch, top + (px(HEADER) - pitch) / 2)
        else:
            corner = QPointF(left - 2, bottom - px(4))
            bottom += -(-len(dotted) // across) * pitch + px(6)
        flying = self._in_flight()
        line = QRectF(left, bottom - px(6), right - left, px(22))
        sheet.height = bottom + (px(22) if flying else 0)
        box = QRectF(sheet.left, top, sheet.right - sheet.left, sheet.height - top)
        sheet.panel(box, "card", bottom=not self.is_open)
        sheet.icon(chevron(self.is_open), sheet.left + PADDING - 1, top + px(HEADER) / 2, "text")
        toggle = Toggle(self.key[0], ("activity", 0))
        sheet.spots.append(Spot([box], toggle, fold_name(f"{total}, {counts}", self.is_open)))
        if flying:
            status = wording.STATUSES[flying.status]
            sheet.icon(status.icon, sheet.left + PADDING, line.center().y(), status.tone, 13)
            sheet.label(self._in_flight_text(), line)
        self._draw_dots(sheet, dotted, corner, across)

    def _draw_dots(self, sheet: Sheet, actions: tuple[Item, ...], corner: QPointF, across: int) -> None:
        pitch = px(_PITCH)
        paths: defaultdict[ItemStatus, QPainterPath] = defaultdict(QPainterPath)
        for place, action in enumerate(actions):
            down, along = divmod(place, across)
            cell = QRectF(corner.x() + along * pitch, corner.y() + down * pitch, pitch, pitch)
            _add_dot(paths[action.status], action.status, cell.center(), pitch * 0.32)
            name = f"{first_line(action.text, 80)} ({wording.STATUSES[action.status].word})"
            # The keyboard reaches each action in the opened block, without hundreds of stops on the way.
            sheet.spots.append(Spot([cell], ShowAction(self.key[0], action.index), name, name, False))
        for status, path in paths.items():
            sheet.shape(path, wording.STATUSES[status].tone, status in _FILLED)


def _add_dot(path: QPainterPath, status: ItemStatus, centre: QPointF, radius: float) -> None:
    """Each status has a shape of its own: disc, ring, diamond, cross, dash, square and hollow square."""
    near, far = radius * 0.8, radius * 1.3
    square = QRectF(centre.x() - near, centre.y() - near, 2 * near, 2 * near)
    match status:
        case ItemStatus.DONE:
            path.addEllipse(centre, radius, radius)
        case ItemStatus.RUNNING:
            path.addEllipse(square)
        case ItemStatus.WAITING:
            path.addPolygon([centre + QPointF(x, y) for x, y in ((0, -far), (far, 0), (0, far), (-far, 0))])
            path.closeSubpath()
        case ItemStatus.FAILED:
            path.addPolygon([square.topLeft(), square.bottomRight()])
            path.addPolygon([square.topRight(), square.bottomLeft()])
        case ItemStatus.DENIED:
            path.addPolygon([centre - QPointF(near, 0), centre + QPointF(near, 0)])
        case _:
            path.addRect(square)


@dataclass(slots=True)
class ActionLine(Row):
    """A sub-agent's is the head of its card."""

    action: Item
    is_open: bool

    def plain(self) -> str:
        return f"{self.action.text[:PIECE_CHARACTERS]} ({wording.STATUSES[self.action.status].word})"

    def separator(self) -> str:
        return "\n"

    def draw(self, sheet: Sheet) -> None:
        action = self.action
        is_card = action.action is ActionKind.SUBAGENT
        top, inset, height = (px(6), PADDING, px(HEADER)) if is_card else (px(2), 0, px(_ACTION))
        left, right, middle = sheet.left + inset, sheet.right - inset, top + height / 2
        status = wording.STATUSES[action.status]
        note = wording.elapsed(action) if action.status is ItemStatus.DONE else status.word
        text_left, text_right = left + 2 * px(INDENT) - 2, right - px(100)
        style, size = Style(code=action.action is ActionKind.COMMAND), 13
        title = action.text[:PIECE_CHARACTERS]
        if not self.is_open:
            metrics = QFontMetricsF(font_of(style, px(size)))
            room = text_right - text_left - px(8)
            title = metrics.elidedText(first_line(title, 200), Qt.TextElideMode.ElideRight, room)
        passage = sheet.text([Run(title, style)], text_left, round(middle - px(20) / 2), text_right, size)
        sheet.height = top + height + passage.height - passage.line_height
        box = QRectF(sheet.left, top, sheet.right - sheet.left, sheet.height - top)
        if is_card:
            sheet.panel(box, "card", bottom=not self.is_open)
        sheet.icon(chevron(self.is_open), left - 1, middle)
        sheet.icon(wording.kind_of(action).icon, left + px(INDENT) - 1, middle)
        sheet.icon(status.icon, right - px(14), middle, status.tone)
        sheet.label(note, QRectF(text_right, top, px(100 - 21), height), at_right=True)
        name = fold_name(self.plain(), self.is_open)
        area = box if is_card else box.adjusted(-6, 0, 6, 0)
        sheet.spots.append(Spot([area], Toggle(self.key[0], ("item", action.index)), name))
