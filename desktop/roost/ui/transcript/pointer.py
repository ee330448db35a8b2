"""The mouse: hovering, clicking and selecting."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QWidget

from roost.ui.transcript.scene import Scene
from roost.ui.transcript.selection import Place, Selection
from roost.ui.transcript.targets import Target

_SCROLL_MILLISECONDS = 16
_FASTEST_SCROLL = 120  # pixels a step


class Pointer:
    def __init__(self, viewport: QWidget, activate: Callable[[Target], None]) -> None:
        self._viewport = viewport
        self._activate = activate
        self._pressed_at: QPointF | None = None
        self._pressed_on: Target | None = None
        self._drag: tuple[Scene, QPointF] | None = None
        self._scrolling = QTimer(viewport, interval=_SCROLL_MILLISECONDS)
        self._scrolling.timeout.connect(self._scroll)

    def reset(self) -> None:
        self._pressed_at = self._pressed_on = self._drag = None
        self._scrolling.stop()

    def press(self, scene: Scene, event: QMouseEvent) -> None:
        spot, place = scene.spot_at(event.position()), _place_at(scene, event.position())
        self._pressed_at, self._pressed_on = event.position(), spot.target if spot else None
        scene.focused, scene.shows_caret = None, False
        if place and scene.selection and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            scene.selection, self._pressed_on = Selection(scene.selection.anchor, place), None
        else:
            scene.selection = Selection(place, place) if place else None

    def double_click(self, scene: Scene, event: QMouseEvent) -> None:
        self.press(scene, event)
        if self._pressed_on or not scene.selection:
            return
        key, position = scene.selection.caret
        passage = next(each.sheet.passage for each in scene.scroller.placed if each.row.key == key)
        assert passage
        cursor = passage.cursor(position)
        cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        scene.selection = Selection(Place(key, cursor.selectionStart()), Place(key, cursor.selectionEnd()))

    def move(self, scene: Scene, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed_at is None:
            self.hover(scene, point)
        elif (
            self._drag or (point - self._pressed_at).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            self._pressed_on, self._drag = None, (scene, point)
            self._extend(scene, point)
            if not self._scrolling.isActive() and not 0 <= point.y() < self._viewport.height():
                self._scrolling.start()

    def release(self) -> None:
        target = self._pressed_on
        self.reset()
        if target:
            self._activate(target)

    def hover(self, scene: Scene, point: QPointF | None) -> None:
        spot = None if point is None else scene.spot_at(point)
        is_on_text = point is not None and scene.left <= point.x() < scene.left + scene.width
        shape = Qt.CursorShape.IBeamCursor if is_on_text else Qt.CursorShape.ArrowCursor
        self._viewport.setCursor(Qt.CursorShape.PointingHandCursor if spot else shape)
        if scene.hovered != (target := spot.target if spot else None):
            scene.hovered = target
            self._viewport.update()

    def _scroll(self) -> None:
        assert self._drag
        scene, point = self._drag
        beyond = point.y() - max(0, min(point.y(), self._viewport.height() - 1))
        if not beyond:
            self._scrolling.stop()
            return
        scene.scroll_by(round(max(-_FASTEST_SCROLL, min(beyond, _FASTEST_SCROLL))))
        self._extend(scene, point)

    def _extend(self, scene: Scene, point: QPointF) -> None:
        if scene.selection and (place := _place_at(scene, point)):
            scene.selection = Selection(scene.selection.anchor, place)
            self._viewport.update()


def _place_at(scene: Scene, point: QPointF) -> Place | None:
    """The nearest place in the text on screen."""
    place = None
    for placed in scene.scroller.placed:
        if not (passage := placed.sheet.passage):
            continue
        local = scene.local(placed, point)
        if local.y() < passage.origin.y():
            return Place(placed.row.key, 0) if local.y() >= 0 or not place else place
        if point.y() < placed.bottom:
            return Place(placed.row.key, passage.position_at(local))
        place = Place(placed.row.key, passage.length)
    return place
