"""The transcript widget. It passes Qt's events on to the parts that know what they mean."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QFrame, QToolTip

from roost.host.tasks import Tasks
from roost.model.chats import Chat
from roost.model.events import Event
from roost.model.operations import Runtime
from roost.ui.theme import look
from roost.ui.transcript import keyboard
from roost.ui.transcript.accessibility import SceneArea
from roost.ui.transcript.commands import Commands
from roost.ui.transcript.overlays import LatestButton, ProblemCard
from roost.ui.transcript.painting import Damage, paint_scene
from roost.ui.transcript.pointer import Pointer
from roost.ui.transcript.rows.base import LINE
from roost.ui.transcript.scene import Scene
from roost.ui.transcript.sheet import px
from roost.ui.transcript.sheets import Sheets
from roost.ui.transcript.text.syntax import Syntax
from roost.ui.widgets.text import plain_tip

_COPY_MARKDOWN = QKeySequence("Ctrl+Shift+C")
_WHEEL_NOTCH = 120


class TranscriptView(SceneArea):
    link_clicked = Signal(str)  # http, https or mailto
    file_clicked = Signal(str, int)  # a real path inside the chat's folder, and a line or 0
    deed_chosen = Signal(object)  # a TurnDeed

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self._runtime = runtime
        self._tasks = Tasks()
        self._query = ""
        self._damage = Damage()
        self._sheets = Sheets(Syntax(self._tasks, self._redraw))
        self._commands = Commands(
            self, runtime, self._tasks, self.link_clicked.emit, self.file_clicked.emit, self.deed_chosen.emit
        )
        self._pointer = Pointer(self.viewport(), self._commands.activate)
        self._latest = LatestButton(self.jump_to_latest)
        self._problem = ProblemCard(self._retry)
        for overlay in (self._latest, self._problem):
            overlay.setParent(self.viewport())
            overlay.hide()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.verticalScrollBar().actionTriggered.connect(self._follow_bar)
        self.verticalScrollBar().sliderReleased.connect(self._show_arrangement)
        look.changed.connect(self._redraw)
        self._unsubscribe = runtime.subscribe(self._follow)

    def show_chat(self, chat: Chat | None) -> None:
        """Opens at the latest message."""
        self._pointer.reset()
        if self.scene:
            self.scene.close()
        self.scene = (
            Scene(self._runtime, chat, self._tasks, self._sheets, self._show_arrangement) if chat else None
        )
        self.highlight(self._query)
        self._fit()

    async def dispose(self) -> None:
        self._unsubscribe()
        self.show_chat(None)
        await self._tasks.close()

    def jump_to(self, number: int, index: int = 0, occurrence: int = 0) -> None:
        """Shows and marks an item, or selects that occurrence in it of what is highlighted."""
        if self.scene:
            self.scene.jump_to(number, index, occurrence=occurrence)

    def jump_to_latest(self) -> None:
        if self.scene:
            self.scene.follow()

    def highlight(self, query: str) -> None:
        self._query = query
        if self.scene:
            self.scene.query = query
        self.viewport().update()

    def copy(self, as_markdown: bool = False) -> None:
        """The clipboard is filled a moment later: some of the selection may have to be read first."""
        self._commands.copy(as_markdown)

    def select_all(self) -> None:
        self._commands.select_all()

    def visible_text(self) -> str:
        return "\n".join(text for _, text in self.readable_rows())

    def _follow(self, event: Event) -> None:
        if self.scene:
            self.scene.pager.follow(event)

    def _retry(self) -> None:
        if self.scene:
            self.scene.pager.retry()

    def _redraw(self) -> None:
        self._sheets.clear()
        self._fit()

    def _fit(self) -> None:
        if self.scene:
            self.scene.resize(self.width(), self.viewport().height())  # the scroll bar lies in the margin
        else:
            self._show_arrangement()

    def _show_arrangement(self) -> None:
        scene, bar = self.scene, self.verticalScrollBar()
        if not bar.isSliderDown():
            value, page, maximum = scene.scroller.bar() if scene else (0, 0, 0)
            bar.setRange(0, maximum)
            bar.setPageStep(page)
            bar.setSingleStep(px(LINE))
            bar.setValue(value)
        self._problem.show_problem(scene.pager.problem if scene else None)
        if is_behind := bool(scene and scene.scroller.placed and not scene.scroller.is_following):
            self._latest.adjustSize()
            self._latest.move((self.width() - self._latest.width()) // 2, self.viewport().height() - 40)
        self._latest.setVisible(is_behind)
        self.viewport().update(self._damage.since_last(scene, self.viewport().rect()))

    def _follow_bar(self) -> None:
        bar = self.verticalScrollBar()
        if (scene := self.scene) and bar.sliderPosition() < bar.maximum():
            scene.move(lambda: scene.scroller.go_to_bar(bar.sliderPosition()))
        else:
            self.jump_to_latest()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), look.color("page"))
            if self.scene:
                paint_scene(painter, self.scene, event.rect(), self.hasFocus())

    def wheelEvent(self, event: QWheelEvent) -> None:
        lines = event.angleDelta().y() / _WHEEL_NOTCH * QApplication.wheelScrollLines()
        if self.scene:
            self.scene.scroll_by(-(event.pixelDelta().y() or round(lines * px(LINE))))
            self._pointer.hover(self.scene, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scene and event.button() == Qt.MouseButton.LeftButton:
            self._pointer.press(self.scene, event)
            self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.scene and event.button() == Qt.MouseButton.LeftButton:
            self._pointer.double_click(self.scene, event)
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.scene:
            self._pointer.move(self.scene, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer.release()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.scene:
            self._commands.show_menu(self.scene, event.pos())

    def viewportEvent(self, event: QEvent) -> bool:
        if self.scene and event.type() == QEvent.Type.Leave:
            self._pointer.hover(self.scene, None)
        elif self.scene and isinstance(event, QHelpEvent):
            spot = self.scene.spot_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(spot.tip if spot else ""), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.scene and self.scene.selection and self.scene.selection.caret.key
        if QKeySequence(event.keyCombination()) == _COPY_MARKDOWN:
            self.copy(as_markdown=True)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif self.scene and keyboard.press_key(self.scene, event, self._commands.activate):
            self.viewport().update()
            if self.scene.selection and self.scene.selection.caret.key != row:
                self.announce_row()
            self._announce_spot()
        else:
            event.ignore()

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        if self.hasFocus() and self.scene and keyboard.tab(self.scene, is_forward):
            self._announce_spot()
            return True
        return super().focusNextPrevChild(is_forward)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.scene and event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        ):
            keyboard.tab(self.scene, event.reason() == Qt.FocusReason.TabFocusReason)
            self._announce_spot()
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._pointer.reset()
        self.viewport().update()

    def _announce_spot(self) -> None:
        if self.scene and (focus := keyboard.focused_spot(self.scene)):
            self.announce(focus[1].name)
