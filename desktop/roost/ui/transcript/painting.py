"""Paints the placed rows, with the selection, the matches and whatever the pointer or keyboard is on."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from roost.ui.theme import look
from roost.ui.theme.icons import paint_icon
from roost.ui.transcript.passage import Passage
from roost.ui.transcript.scene import Scene
from roost.ui.transcript.scroller import Placed
from roost.ui.transcript.sheet import Sheet, Spot, px
from roost.ui.transcript.targets import CopyCode, Key, Link

_SPILL = 6  # how far a mark, a hover or a focus ring reaches beyond its row


class Damage:
    """Finds the part of the screen that a new arrangement changes. Most deltas change one row."""

    def __init__(self) -> None:
        self._shown: set[tuple[Sheet, int]] = set()
        self._state: object = None

    def since_last(self, scene: Scene | None, screen: QRect) -> QRect:
        shown = {(each.sheet, each.top) for each in scene.scroller.placed} if scene else set()
        state = (id(scene), scene.marked, scene.is_slow, scene.focused) if scene else None
        changed, is_same_state = shown ^ self._shown, state == self._state
        self._shown, self._state = shown, state
        if not is_same_state:
            return screen
        area = QRect()
        for sheet, top in changed:
            area |= QRect(0, top - _SPILL, screen.width(), sheet.height + 2 * _SPILL)
        return area


def paint_scene(painter: QPainter, scene: Scene, area: QRect, has_focus: bool) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    if scene.is_slow:
        painter.setPen(look.color("dim"))
        column = QRectF(scene.left, 0, scene.width, scene.scroller.height)
        painter.drawText(column, Qt.AlignmentFlag.AlignCenter, "Loading this chat…")
    for placed in scene.scroller.placed:
        if placed.bottom + _SPILL < area.top() or placed.top - _SPILL > area.bottom():
            continue
        painter.translate(scene.left, placed.top)
        _paint_row(painter, scene, placed, has_focus)
        painter.translate(-scene.left, -placed.top)


def _paint_row(painter: QPainter, scene: Scene, placed: Placed, has_focus: bool) -> None:
    key, sheet = placed.row.key, placed.sheet
    sheet.paint_ground(painter)
    if isinstance(scene.marked, tuple) and key[: len(scene.marked)] == scene.marked:
        if look.is_decorated:
            painter.fillRect(QRectF(-12, 4, scene.width + 24, sheet.height), look.color("link", 0.08))
        painter.fillRect(QRectF(-12, 4, 2, sheet.height), look.color("link"))
    if sheet.passage:
        _paint_passage(painter, scene, key, sheet.passage, has_focus)
    if scene.hovered or scene.focused or scene.marked:
        for spot in sheet.spots:
            _paint_spot(painter, scene, spot, has_focus and scene.focused == (key, spot.target))


def _paint_passage(painter: QPainter, scene: Scene, key: Key, passage: Passage, has_focus: bool) -> None:
    selection = scene.selection
    if selection and (span := selection.span_in(key)):
        for box in passage.boxes(*span):
            painter.fillRect(box, look.color("selection"))
    if scene.query:
        painter.setPen(look.color("waiting"))
        painter.setBrush(look.color("waiting", 0.28 if look.is_decorated else 0))
        for box in passage.match_boxes(scene.query):
            painter.drawRoundedRect(box.adjusted(-0.5, 1.5, 0.5, -0.5), 3, 3)
    passage.paint(painter)
    if has_focus and scene.shows_caret and selection and selection.caret.key == key:
        for box in passage.boxes(selection.caret.position, selection.caret.position):
            painter.fillRect(box.adjusted(-1, 2, 1, -1), look.color("link"))


def _paint_spot(painter: QPainter, scene: Scene, spot: Spot, is_focused: bool) -> None:
    for box in spot.boxes:
        if isinstance(spot.target, CopyCode) and spot.target == scene.marked:
            painter.fillRect(box, look.color("card"))
            icon = QRectF(box.center().x() - px(7), box.center().y() - px(7), px(14), px(14))
            paint_icon(painter, "check", icon, "ok")
        elif spot.target == scene.hovered and isinstance(spot.target, Link):
            painter.fillRect(QRectF(box.left(), box.bottom() - px(3), box.width(), 1), look.color("link"))
        elif spot.target == scene.hovered:
            painter.setPen(Qt.PenStyle.NoPen if look.is_decorated else QPen(look.color("line")))
            painter.setBrush(look.color("text", 0.05 if look.is_decorated else 0))
            painter.drawRoundedRect(box, 7, 7)
        if is_focused:
            painter.setPen(QPen(look.color("link"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(-1, 1, 1, -1), 6, 6)
