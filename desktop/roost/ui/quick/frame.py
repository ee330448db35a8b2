"""A window without a frame, above all others, that is as tall as what it holds."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QCursor, QGuiApplication, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from roost.ui.theme import look
from roost.ui.widgets.focus import show_afresh
from roost.ui.widgets.layout import TabbedInOrder

_WIDTH = 660
_HEIGHT_FOR_A_LIST = 400
_FROM_THE_TOP = 0.14  # of the screen


class Floating(TabbedInOrder):
    def __init__(self) -> None:
        kind = Qt.WindowType
        super().__init__(None, kind.Tool | kind.FramelessWindowHint | kind.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._lists: list[QWidget] = []

    def make_room_for(self, *lists: QWidget) -> None:
        """These float over the contents, so no layout knows of them."""
        self._lists += lists
        for each in lists:
            each.installEventFilter(self)

    def appear(self, *, quietly: bool = False) -> None:
        if self.isHidden():
            self.setScreen(QGuiApplication.screenAt(QCursor.pos()) or self.screen())
            room = self.screen().availableGeometry()
            self._fit()
            self.move(room.center().x() - self.width() // 2, room.top() + int(room.height() * _FROM_THE_TOP))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, quietly)
        show_afresh(self)
        if not quietly:
            self.raise_()
            self.activateWindow()

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._fit()
        return is_handled

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._fit()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.childAt(event.position().toPoint()):
            self.windowHandle().startSystemMove()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(look.color("wire"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _fit(self) -> None:
        if not (layout := self.layout()):
            return
        room = self.screen().availableGeometry()
        width = min(_WIDTH, room.width())
        wraps = layout.hasHeightForWidth()
        height = layout.totalHeightForWidth(width) if wraps else layout.totalSizeHint().height()
        if any(not each.isHidden() for each in self._lists):
            height = max(height, _HEIGHT_FOR_A_LIST)
        self.setFixedSize(QSize(width, min(height, room.height())))
        if self.isVisible() and (overhang := self.geometry().bottom() - room.bottom()) > 0:
            self.move(self.x(), self.y() - overhang)
