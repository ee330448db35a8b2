"""One box of the canvas. It only paints: the view handles the pointer and the keys."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from roost.ui.canvas.faces import Deed, Face, Line, Shape, Span
from roost.ui.canvas.layout import Box
from roost.ui.theme import look
from roost.ui.theme.fonts import code_font, text_font, title_font
from roost.ui.theme.icons import paint_icon

_RADIUS = 10
_HALO = 7  # room for the shadow and the ring
_PADDING = 14
_BUTTON = 23
READABLE_ZOOM = 0.15  # further out, hundreds are in view and no text can be made out
_MIDDLE, _END = Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight


class Node(QGraphicsRectItem):
    def __init__(self, key: str, face: Face, box: Box) -> None:
        super().__init__()
        self.key, self.face = key, face
        self.area = QRectF(0, 0, box.width, box.height)
        self.is_ringed = self._is_hovered = False
        self._hovered_deed: Deed | None = None
        self.setRect(self.area.adjusted(-_HALO, -_HALO, _HALO, _HALO))
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setZValue(0.5 * (face.shape is Shape.FLAG))

    @property
    def scene_area(self) -> QRectF:
        return self.area.translated(self.pos())

    def show_face(self, face: Face) -> None:
        if face != self.face:
            self.update()
        self.face = face

    def ring(self, is_ringed: bool) -> None:
        self.is_ringed = is_ringed
        self.update()

    def hover(self, is_hovered: bool, deed: Deed | None = None) -> None:
        self._is_hovered, self._hovered_deed = is_hovered, deed
        self.update()

    def buttons(self) -> dict[Deed, QRectF]:
        """Icons in the upper right corner, and worded ones in the lower."""
        places, metrics = {}, QFontMetricsF(text_font(12, QFont.Weight.Medium))
        upper = lower = self.area.width() - 8
        for deed in reversed(self.face.deeds):
            if deed.icon:
                upper -= _BUTTON + 1
                places[deed] = QRectF(upper, 6, _BUTTON, _BUTTON)
            else:
                width = round(metrics.horizontalAdvance(deed.text)) + 18
                places[deed] = QRectF(lower - width, self.area.height() - _BUTTON - 6, width, _BUTTON)
                lower -= width + 5
        return places

    def deed_at(self, scene_point: QPointF) -> Deed | None:
        point = scene_point - self.pos()
        return next((deed for deed, place in self.buttons().items() if place.contains(point)), None)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if painter.worldTransform().m11() < READABLE_ZOOM:
            is_toned = self.face.shape in (Shape.CARD, Shape.FLAG)
            painter.fillRect(self.area, look.color(self.face.tone, 0.6) if is_toned else look.color("line"))
            return
        if self.face.shape is Shape.FLAG:
            self._paint_flag(painter)
            return
        self._paint_surface(painter)
        face, buttons = self.face, self.buttons()
        for deed, place in buttons.items():
            _paint_button(painter, deed, place, deed == self._hovered_deed)

        def write(
            line: Line, font: QFont, middle: float, icon: str = "", cut: Qt.TextElideMode = _END
        ) -> None:
            left = _PADDING + 2 * (face.shape is Shape.CARD)
            if icon:
                paint_icon(painter, icon, QRectF(left, middle - 7.5, 15, 15), face.tone)
                left += 22
            beside = (place.left() - 6 for place in buttons.values() if place.top() < middle < place.bottom())
            right = min(beside, default=self.area.width() - 10)
            _paint_line(painter, QRectF(left, middle - 12, right - left, 24), line, font, cut)

        title, small = (Span(face.title, "text"),), text_font(12)
        match face.shape:
            case Shape.CARD:
                write(title, text_font(14, QFont.Weight.DemiBold), 17)
                write(face.status, small, 37, face.icon)
                write(face.footer, small, 58)
            case Shape.VACANCY:
                write(title, text_font(14, QFont.Weight.DemiBold), 27, face.icon)
                write(face.status, small, 49)
            case Shape.GROUP:
                write(title, text_font(13, QFont.Weight.DemiBold), 17, face.icon)
                write(face.status, small, 38)
            case Shape.FOLD:
                write((Span(face.title),), small, self.area.center().y(), face.icon)
            case Shape.PROJECT | Shape.BRANCH:
                font = title_font(19) if face.shape is Shape.PROJECT else code_font(12)
                write(title, font, self.area.center().y() - 9, face.icon, _MIDDLE)
                write(face.status, small, self.area.center().y() + 11)

    def _paint_flag(self, painter: QPainter) -> None:
        """No wider than its words."""
        font = text_font(12)
        spare = max(0, self.area.width() - QFontMetricsF(font).horizontalAdvance(self.face.title) - 36) // 2
        pill = self.area.adjusted(spare, 0, -spare, 0)
        painter.setPen(QPen(look.color("link"), 2) if self.is_ringed else QPen(look.color("error")))
        painter.setBrush(look.color("card"))
        painter.drawRoundedRect(pill.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        paint_icon(painter, self.face.icon, QRectF(pill.left() + 8, pill.center().y() - 7, 14, 14), "error")
        _paint_line(painter, pill.adjusted(27, 0, -7, 0), (Span(self.face.title, "error"),), font, _MIDDLE)

    def _paint_surface(self, painter: QPainter) -> None:
        shape, edge = self.face.shape, self.area.adjusted(0.5, 0.5, -0.5, -0.5)
        is_raised = shape not in (Shape.VACANCY, Shape.FOLD)
        painter.setPen(Qt.PenStyle.NoPen)
        if is_raised and look.is_decorated:
            painter.setBrush(look.color("shadow", 0.012))
            for spread in range(1, 6):
                shadow = edge.adjusted(-spread, 2 - spread, spread, spread + 2)
                painter.drawRoundedRect(shadow, _RADIUS + spread, _RADIUS + spread)
        is_lit = self._is_hovered and self.face.open is not None
        pen = QPen(look.color("dim" if is_lit else "line"))
        if shape is Shape.VACANCY:
            pen = QPen(look.color("link" if is_lit else "wire"), 1, Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(look.color("card" if is_raised else "page"))
        painter.drawRoundedRect(edge, _RADIUS, _RADIUS)
        if shape is Shape.CARD:
            whole = QPainterPath()
            whole.addRoundedRect(self.area, _RADIUS, _RADIUS)
            painter.fillPath(whole.subtracted(whole.translated(3, 0)), look.color(self.face.tone))
        if self.is_ringed:
            painter.setPen(QPen(look.color("link"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.area.adjusted(-2, -2, 2, 2), _RADIUS + 2, _RADIUS + 2)


def _paint_button(painter: QPainter, deed: Deed, place: QRectF, is_hovered: bool) -> None:
    edge = place.adjusted(0.5, 0.5, -0.5, -0.5)
    painter.setPen(Qt.PenStyle.NoPen)
    if deed.is_primary:
        painter.setBrush(look.color("accent"))
        painter.drawRoundedRect(place, 7, 7)
    elif not deed.icon:
        painter.setPen(look.color("line"))
    painter.setBrush(look.color("on_accent" if deed.is_primary else "text", 0.09 * is_hovered))
    painter.drawRoundedRect(edge, 7, 7)
    if deed.icon:
        paint_icon(painter, deed.icon, place.adjusted(4.5, 4.5, -4.5, -4.5), "text" if is_hovered else "dim")
        return
    painter.setFont(text_font(12, QFont.Weight.Medium if deed.is_primary else QFont.Weight.Normal))
    painter.setPen(look.color("on_accent" if deed.is_primary else "text"))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, deed.text)


def _paint_line(painter: QPainter, area: QRectF, line: Line, font: QFont, cut: Qt.TextElideMode) -> None:
    metrics = QFontMetricsF(font)
    widths = [metrics.horizontalAdvance(span.text) for span in line]
    excess, x = sum(widths) - area.width(), area.left()
    longest = widths.index(max(widths)) if excess > 0 else None
    baseline = round(area.center().y() + metrics.capHeight() / 2)
    painter.setFont(font)
    for place, span in enumerate(line):
        room = min(widths[place] - excess * (place == longest), area.right() - x)
        is_cut = room < widths[place] - 0.5
        text = metrics.elidedText(span.text, cut, room) if is_cut else span.text
        painter.setPen(look.color(span.tone))
        painter.drawText(QPointF(x, baseline), text)
        x += metrics.horizontalAdvance(text)
