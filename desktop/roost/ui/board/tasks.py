"""The cards and the opened task: side by side, or in a narrow window one at a time."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from roost.model.plans import Board, TaskStatus
from roost.ui.board.cards import TaskCards
from roost.ui.board.deeds import Deeds
from roost.ui.board.detail import TaskDetail
from roost.ui.board.faces import Face, faces_of
from roost.ui.link import Link
from roost.ui.widgets.button import Button
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.widgets.toggles import Tick
from roost.ui.wording import Sign

_SIDE_BY_SIDE = 860


class Tasks(QWidget):
    crowded = Signal()  # `needs_the_room` has changed

    def __init__(self, link: Link, deeds: Deeds, picker: Picker) -> None:
        super().__init__()
        self.needs_the_room = False  # the opened task has the page to itself
        self._link, self._deeds = link, deeds
        self._board: Board | None = None
        self._wanted: str | None = None  # it may not be in the plan as last read
        self._is_open = False
        self.cards, self.detail = TaskCards(), TaskDetail(link, deeds, picker, self.show_task)
        self._search, self._hide_done, self._nothing = Field("Find a task"), Tick("Hide done"), Placeholder()
        self._nothing.say(Sign("No task matches", "search"))
        back = Button("All tasks", self._close, style="quiet", icon="arrow-left")
        self._back, self._edge = holding(row(back, STRETCH, margins=(10, 8, 0, 0))), QFrame()
        self._edge.setObjectName("edge")
        self._edge.setFixedWidth(1)
        finding = row(self._search, self._hide_done, margins=(1, 0, 0, 0))
        self._list = holding(column(finding, self.cards, self._nothing, spacing=2, margins=(19, 12, 15, 0)))
        self._pane = holding(column(self._back, self.detail, spacing=0))
        halves = row(self._list, self._edge, self._pane, spacing=0)
        halves.setStretchFactor(self._list, 9)
        halves.setStretchFactor(self._pane, 11)
        self.setLayout(halves)
        self._pane.hide()
        self._search.textChanged.connect(self._fill)
        self._search.returnPressed.connect(self.cards.setFocus)
        self._hide_done.toggled.connect(self._fill)
        self.cards.moved.connect(self._show_selected)
        self.cards.opened.connect(self._open)

    def present(self, board: Board) -> None:
        self._board = board
        self._fill()

    def reset(self) -> None:
        self._board, self._wanted, self._is_open = None, None, False
        self.cards.select(None)
        self._search.clear()

    def show_task(self, task: str, *, opened: bool = True) -> None:
        self._wanted, self._is_open = task, opened
        self._fill()

    def take_focus(self) -> None:
        (
            self.detail if self.needs_the_room else self.cards if self.cards.entries else self._search
        ).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            if not self._pane.isAncestorOf(self.window().focusWidget() or self):
                self._search.clear()
            self._close()
        elif event.key() == Qt.Key.Key_Down and self._search.hasFocus():
            self.cards.setFocus()
        elif event.text() == "/":
            self._search.setFocus()
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        if not (board := self._board):
            return
        faces = faces_of(board, self._link)
        wanted = self._wanted if self._wanted in faces else None
        self.cards.show_faces(faces, self._search.text(), with_done=not self._hide_done.isChecked())
        keys = self.cards.keys
        if wanted and wanted not in keys:  # each of these fills it again
            self._search.clear()
            self._hide_done.setChecked(False)
            return
        if wanted or not self.cards.selected:
            self._wanted = None if wanted else self._wanted
            self._is_open = self._is_open and bool(wanted or self._wanted)
            self.cards.select(wanted or min(keys, key=lambda key: _urgency(faces[key]), default=None))
        self.cards.setVisible(bool(keys))
        self._nothing.setVisible(not keys)
        self._show_selected()

    def _show_selected(self) -> None:
        face = self.cards.faces.get(self.cards.selected or "")
        if face and self._board and self._board.plan:
            self.detail.present(self._board.project, self._board.plan, face)
        self._arrange()

    def _open(self) -> None:
        self._is_open = True
        self._arrange()
        if self.needs_the_room:
            self.detail.setFocus()

    def _close(self) -> None:
        self._is_open = False
        self._arrange()
        self.take_focus()

    def _arrange(self) -> None:
        is_wide, has_task = self.width() >= _SIDE_BY_SIDE, bool(self.cards.selected)
        is_alone = self._is_open and has_task and not is_wide
        self._pane.setVisible(is_wide or is_alone)
        self._list.setVisible(not is_alone)
        self._edge.setVisible(is_wide)
        self._back.setVisible(is_alone)
        self.detail.setVisible(has_task)
        if is_alone != self.needs_the_room:
            self.needs_the_room = is_alone
            self.crowded.emit()


def _urgency(face: Face) -> tuple[bool, ...]:
    """For the task that the page opens at."""
    status = face.task.status
    return (
        not face.trouble,
        status is not TaskStatus.IN_PROGRESS,
        not face.is_next,
        status is TaskStatus.DONE,
    )
