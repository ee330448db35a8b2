"""Which part of the scene is in view: zooming, panning and fitting. It moves only when it is asked to."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from roost.ui.canvas.backdrop import paint_backdrop
from roost.ui.canvas.faces import Picture
from roost.ui.canvas.layout import pitch_for
from roost.ui.canvas.scene import CanvasScene

ZOOM_STEP = 1.2
_SMALLEST, _LEGIBLE, _COMFORTABLE, _LARGEST = 0.03, 0.7, 0.9, 3.0
_MARGIN = 16
_KEPT_IN_VIEW = 80
_WORLD = 2_000_000  # far beyond any layout, so that Qt's scroll range never moves the view
_NOTCH = 120


class Camera(QGraphicsView):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.canvas = CanvasScene(self)
        self.anchor = ""  # a node that stays in its place, rather than the card in the middle
        self._is_steered = False
        self._window_height = 0
        self.setScene(self.canvas)
        self.setSceneRect(-_WORLD, -_WORLD, 2 * _WORLD, 2 * _WORLD)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def centre(self) -> QPointF:
        return QRectF(self.viewport().rect()).center()

    @property
    def is_cropped(self) -> bool:
        return bool(self.canvas.boxes) and not self._in_view().contains(self.canvas.extent)

    def scene_point(self, point: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(point)

    def show_picture(self, picture: Picture) -> None:
        """If rows must make room, the card in the middle of the view stays where it is."""
        before, middle = self.canvas.boxes, self.scene_point(self.centre).y()
        self.canvas.show_picture(picture)
        boxes = self.canvas.boxes
        cards = [row.chat.id for row in picture.rows if row.chat.id in before]
        held = [self.anchor] * (self.anchor in before and self.anchor in boxes)
        if kept := held or cards or [key for key in boxes if key in before]:
            anchor = min(kept, key=lambda key: abs(before[key].middle - middle))
            self._scroll(QPointF(0, before[anchor].y - boxes[anchor].y) * self.zoom)
        if boxes != before:
            self.anchor = ""
        if not before or (boxes != before and not self._in_view().intersects(self.canvas.extent)):
            self._is_steered = False
            self.frame()

    def frame(self) -> None:
        """Unless the user has chosen a view: everything, or as much as can still be read."""
        if not self._is_steered:
            self._fit(may_crop=True)

    def fit(self) -> None:
        self._fit(may_crop=False)
        self._is_steered = self.zoom < _LEGIBLE

    def zoom_to(self, zoom: float, around: QPointF) -> None:
        self._is_steered = True
        self._look_at(self.scene_point(around), around, max(_SMALLEST, min(_LARGEST, zoom)))

    def pan(self, by: QPointF) -> None:
        """Never so far that nothing is left to see."""
        self._is_steered = True
        shown = self.viewportTransform().mapRect(self.canvas.extent)
        room = QRectF(self.viewport().rect()).adjusted(*[_KEPT_IN_VIEW] * 2, *[-_KEPT_IN_VIEW] * 2)
        across = max(min(room.left() - shown.right(), 0), min(max(room.right() - shown.left(), 0), by.x()))
        down = max(min(room.top() - shown.bottom(), 0), min(max(room.bottom() - shown.top(), 0), by.y()))
        self._scroll(QPointF(across, down))

    def reveal(self, area: QRectF) -> None:
        if not self._in_view().contains(area):
            self._is_steered = True
            self.ensureVisible(area, _MARGIN, _MARGIN)
            self.moved.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned, modifiers = event.angleDelta(), event.modifiers()
        if modifiers & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier):
            notches = (turned.y() or turned.x()) / _NOTCH  # with Alt, X11 reports it as sideways
            self.zoom_to(self.zoom * ZOOM_STEP**notches, event.position())
            return
        by = QPointF(turned) * 0.7 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        is_sideways = modifiers & Qt.KeyboardModifier.ShiftModifier and not by.x()
        self.pan(QPointF(by.y(), 0) if is_sideways else by)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_to(self.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        was, self._window_height = self._window_height, self.window().height()
        if event.size().width() != event.oldSize().width():
            self.frame()
        elif was == self._window_height:  # a banner came or went, and no card may slide under the pointer
            self._scroll(QPointF(0, event.size().height() - event.oldSize().height()))

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        shown = self.viewportTransform()
        area = shown.mapRect(QRectF(rect)).toAlignedRect()
        painter.save()
        painter.resetTransform()
        paint_backdrop(painter, area, self.mapFromScene(QPointF()), shown.mapRect(self.canvas.extent))
        painter.restore()

    def _in_view(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    def _fit(self, *, may_crop: bool) -> None:
        canvas, room = self.canvas, self.viewport().rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        if not canvas.boxes or room.isEmpty():
            return
        canvas.pitch = pitch_for(canvas.picture.trees, room.height())
        canvas.show_picture(canvas.picture)
        whole = canvas.extent
        zoom = max(_SMALLEST, min(1, room.width() / whole.width(), room.height() / whole.height()))
        zoom = _COMFORTABLE if may_crop and zoom < _LEGIBLE else zoom
        reach_x, reach_y = room.width() / zoom / 2, room.height() / zoom / 2
        x = max(whole.center().x(), whole.right() - reach_x)
        spare = 2 * reach_y - whole.height()
        y = whole.top() + reach_y - max(0, min(spare / 2, canvas.pitch))  # new cards mostly come below
        if spare < -1 and (first := canvas.boxes.get(canvas.picture.foremost)):
            y = max(y, min(whole.bottom() - reach_y, first.middle))
        self._look_at(QPointF(x, y), self.centre, zoom)

    def _look_at(self, scene_point: QPointF, at: QPointF, zoom: float) -> None:
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self._scroll(at - self.viewportTransform().map(scene_point))

    def _scroll(self, by: QPointF) -> None:
        step = by.toPoint()
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - step.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - step.y())
        self.moved.emit()
