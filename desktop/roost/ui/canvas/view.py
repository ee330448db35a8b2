"""The canvas under the pointer and the keys."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from roost.ui.canvas.camera import ZOOM_STEP, Camera
from roost.ui.canvas.faces import Deed, Shape
from roost.ui.canvas.layout import neighbour
from roost.ui.canvas.node import READABLE_ZOOM, Node
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.text import plain_tip

Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP}


@dataclass
class _Press:
    at: QPointF
    key: str
    deed: Deed | None
    is_from_card: bool
    is_drag: bool = False


class CanvasView(Camera):
    wait_drawn = Signal(str, str)  # the chat that is to wait, and its parent
    hinted = Signal(str)  # what letting go would do; empty once the drag ends

    def __init__(self) -> None:
        super().__init__()
        self.current = ""
        self._press: _Press | None = None
        self._hovered: tuple[Node | None, Deed | None] = (None, None)
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription("Arrow keys move between cards. The list shows the same as a table.")
        self.viewport().setMouseTracking(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        node, deed = self._under(event.position())
        self._end_drag()
        if event.button() == Qt.MouseButton.MiddleButton or (
            event.button() == Qt.MouseButton.LeftButton and not node
        ):
            self._press = _Press(event.position(), "", None, is_from_card=False)
        elif event.button() == Qt.MouseButton.LeftButton and node:
            self._press = _Press(event.position(), node.key, deed, node.face.shape is Shape.CARD)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has acted already, and Retry may by now stand where Stop did."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (press := self._press):
            self._hover(*self._under(event.position()))
            return
        moved = event.position() - press.at
        press.is_drag |= moved.manhattanLength() >= QApplication.startDragDistance()
        if press.is_drag and press.is_from_card:
            self._pull(press.key, event.position())
        elif press.is_drag:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan(QPointF(moved.toPoint()))
            press.at += QPointF(moved.toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not (press := self._press):
            return
        node, deed = self._under(event.position())
        self._end_drag()
        if not node or press.key not in self.canvas.nodes:
            return
        if press.is_drag and press.is_from_card:
            if node.key != press.key and node.face.shape is Shape.CARD:
                self.wait_drawn.emit(node.key, press.key)
        elif not press.is_drag and (node.key, deed) == (press.key, press.deed):
            self._make_current(node.key, is_ringed=False)
            if deed:
                deed.do(self._on_screen(node, deed))
            elif node.face.open:
                self._hold_if_group(node)
                node.face.open()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        node = self.canvas.nodes.get(self.current) if is_by_key else self._under(QPointF(event.pos()))[0]
        if node and (menu := node.face.menu):
            menu.do(self._on_screen(node, menu) if is_by_key else event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, node = event.key(), self.canvas.nodes.get(self.current)
        if node and is_enter(event):
            self._hold_if_group(node)
        if key == Key.Key_Escape:
            self._end_drag()
        elif key in _ARROWS:
            self._step(*_ARROWS[key])
        elif key in _ZOOMS or key == Key.Key_0:
            self.zoom_to(self.zoom * _ZOOMS[key] if key in _ZOOMS else 1, self.centre)
        elif key == Key.Key_F:
            self.fit()
        elif not (node and node.is_ringed and node.face.take_key(event, self._on_screen(node))):
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._step(0, 0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._end_drag()
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._make_current(self.current, is_ringed=False)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            node, deed = self._under(QPointF(event.pos()))
            tip = deed.tip if deed else node.face.in_words if node else ""
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None, None)
        return super().viewportEvent(event)

    def _hold_if_group(self, node: Node) -> None:
        """Rows are about to come or go beneath it, and a second click must find it where it was."""
        self.anchor = node.key if node.face.shape is Shape.GROUP else ""

    def _under(self, point: QPointF) -> tuple[Node | None, Deed | None]:
        node = self.canvas.node_at(place := self.scene_point(point))
        return node, node.deed_at(place) if node and self.zoom >= READABLE_ZOOM else None

    def _on_screen(self, node: Node, deed: Deed | None = None) -> QPoint:
        corner = (node.buttons()[deed] if deed else node.area).bottomLeft()
        return self.viewport().mapToGlobal(self.mapFromScene(node.pos() + corner))

    def _hover(self, node: Node | None, deed: Deed | None) -> None:
        if (node, deed) == self._hovered:
            return
        if before := self._hovered[0]:
            before.hover(False)
        if node:
            node.hover(True, deed)
        self._hovered = node, deed
        is_live = deed or (node and node.face.open)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_live else Qt.CursorShape.ArrowCursor
        )

    def _pull(self, parent: str, point: QPointF) -> None:
        faces = self.canvas.picture.faces
        if parent not in faces:
            self._end_drag()
            return
        caught = self.canvas.pull_tether(parent, self.scene_point(point))
        self._make_current(caught or "", is_ringed=True)
        self.viewport().setCursor(Qt.CursorShape.DragLinkCursor if caught else Qt.CursorShape.CrossCursor)
        opening = f"“{faces[caught].title}” will" if caught else "Drop on a queued task to make it"
        self.hinted.emit(f"{opening} wait for “{faces[parent].title}”")

    def _end_drag(self) -> None:
        press, self._press = self._press, None
        if press and press.is_drag:
            self.canvas.drop_tether()
            self.viewport().unsetCursor()
            self.hinted.emit("")

    def _step(self, across: int, down: int) -> None:
        canvas = self.canvas
        if self.current in canvas.nodes:
            key = neighbour(canvas.boxes, self.current, across, down) or self.current
        else:
            key = canvas.picture.foremost or next(iter(canvas.nodes), "")
        self._make_current(key, is_ringed=True)
        if node := canvas.nodes.get(key):
            self.reveal(node.scene_area)
            if QAccessible.isActive():
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, node.face.in_words))

    def _make_current(self, key: str, *, is_ringed: bool) -> None:
        for each, rings in ((self.current, False), (key, is_ringed)):
            if node := self.canvas.nodes.get(each):
                node.ring(rings)
        self.current = key
