"""The plan's main commands, under the header of a chat whose project has a plan."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from roost.model.operations.planning import Topic
from roost.model.plans import Mode, Plan, TaskStatus
from roost.ui.board.watch import PlanWatch
from roost.ui.composer.consultations import Consultations
from roost.ui.composer.topics import DESCRIPTIONS
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.menu import PopupMenu

_QUESTIONS = (Topic.BRIEF, Topic.NEXT, Topic.STATUS, Topic.CHECK, Topic.GUARD, Topic.CHANGES)
_DEEDS = (Topic.IMPLEMENTED, Topic.DONE, Topic.HANDOFF)
_MARGINS = (10, 3, 16, 4)


class PlanBar(QFrame):
    def __init__(
        self, current: OpenChat, plans: PlanWatch, running: Consultations, choose: Callable[[Topic], None]
    ) -> None:
        super().__init__()
        self._current, self._plans, self._running, self._choose = current, plans, running, choose
        self._buttons = {
            topic: Button(f"/{topic}", partial(choose, topic), style="quiet", tip=DESCRIPTIONS[topic])
            for topic in _QUESTIONS + _DEEDS
        }
        self._folded: list[Topic] = []
        self._more = Button(on_click=self._show_folded, style="quiet", icon="ellipsis", tip="More commands")
        questions, deeds = ([self._buttons[each] for each in group] for group in (_QUESTIONS, _DEEDS))
        for button in deeds:
            button.tone = "text"
        self.setObjectName("header")
        self.setAccessibleName("Plan commands")
        self.setLayout(row(*questions, self._more, STRETCH, *deeds, spacing=0, margins=_MARGINS))
        self.setMinimumWidth(1)  # buttons fold away instead of widening the window
        self.hide()
        for changed in (current.changed, plans.changed, running.changed):
            changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        board = self._plans.boards.get(self._current.project)
        plan = board.plan if board and not self._current.is_worker else None
        self.setVisible(bool(plan))
        if not plan:
            return
        questions, deeds = list(_QUESTIONS), self._deeds(plan)
        room = self.width() - _MARGINS[0] - _MARGINS[2]
        self._folded = []
        while questions and self._width_of(questions + deeds) > room:
            self._folded.insert(0, questions.pop())
        busy = {each.text for each in self._running.in_view if not each.problem}
        for topic, button in self._buttons.items():
            button.setVisible(topic in questions + deeds)
            button.setEnabled(button.text() not in busy)
        self._more.setVisible(bool(self._folded))

    def _width_of(self, topics: list[Topic]) -> int:
        buttons = [self._buttons[each] for each in topics] + [self._more] * bool(self._folded)
        return sum(each.sizeHint().width() for each in buttons)

    def _deeds(self, plan: Plan) -> list[Topic]:
        task = self._current.chat.task if self._current.chat else None
        if not task or task.feature != plan.feature:
            return []
        applies = {
            Topic.IMPLEMENTED: task.is_claimed and plan.mode is not Mode.STANDARD,
            Topic.DONE: task.is_claimed or task.status is TaskStatus.IMPLEMENTED,
            Topic.HANDOFF: task.is_claimed,
        }
        return [each for each in _DEEDS if applies[each]]

    def _show_folded(self) -> None:
        menu = PopupMenu(self)
        for topic in self._folded:
            menu.add(f"/{topic}", partial(self._choose, topic))
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))
