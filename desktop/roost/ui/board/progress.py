"""How far some tasks have come, as a bar and in words."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from roost.model.plans import PlanTask, TaskStatus
from roost.ui.board.faces import STATUSES
from roost.ui.theme import look

Tally = Counter[TaskStatus]

_UNDER_WAY = (TaskStatus.IMPLEMENTED, TaskStatus.IN_PROGRESS)


def tally_of(tasks: Iterable[PlanTask]) -> Tally:
    return Counter(task.status for task in tasks)


def in_words(tally: Tally, *, fully: bool = False) -> str:
    rest = (f"{tally[status]} {status.words}" for status in _UNDER_WAY if fully and tally[status])
    return " · ".join([f"{tally[TaskStatus.DONE]} of {tally.total()} done", *rest])


def paint_progress(painter: QPainter, box: QRectF, tally: Tally) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillPath(outline, look.color("line", 1 if look.is_decorated else 0.35))
    left = box.left()
    for status in (each for each in (TaskStatus.DONE, *_UNDER_WAY) if tally[each]):
        part, width = QPainterPath(), box.width() * tally[status] / tally.total()
        part.addRect(left, box.top(), width, box.height())
        painter.fillPath(
            outline.intersected(part), look.color(STATUSES[status].tone, 0.4 if status in _UNDER_WAY else 1)
        )
        left += width


class ProgressBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tally: Tally = Counter()
        self.setFixedHeight(6)

    def show_tally(self, tally: Tally) -> None:
        self._tally = tally
        self.setVisible(bool(tally))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_progress(painter, QRectF(self.rect()), self._tally)
