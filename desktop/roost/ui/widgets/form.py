"""A dialog that is filled in. It stays open while its work is tried, and shows a refusal inside."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QWidget

from roost.host.tasks import LatestTask
from roost.model.errors import Problem, RoostError
from roost.ui.theme.colors import Token
from roost.ui.widgets.button import HEIGHT
from roost.ui.widgets.dialogs import Dialog, opened
from roost.ui.widgets.layout import (
    STRETCH,
    Growing,
    Part,
    column,
    holding,
    order_tabs,
    replace_contents,
    row,
    tab_stops,
)
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.scroller import Scroller
from roost.ui.widgets.text import Label

Work = Callable[[], Awaitable[object]]

_WIDTH = 620
_NAME_WIDTH = 112
_WINDOW_MARGIN = 40


def line(name: str, *parts: Part) -> QWidget:
    """A name, and beside it these parts, one under another."""
    label = Label(name, tone="dim")
    label.setFixedSize(_NAME_WIDTH, HEIGHT)
    layout = row(label, Growing(column(*parts, spacing=4)), spacing=10)
    layout.setAlignment(label, Qt.AlignmentFlag.AlignTop)
    return holding(layout)


class FormDialog(Dialog):
    reveals_details = False  # of a refusal

    def __init__(
        self,
        parent: QWidget,
        title: str,
        searching: LatestTask,
        *,
        action: str,
        others: Sequence[QWidget] = (),
    ) -> None:
        lines, refusal = column(spacing=10), column()
        window_height = parent.window().height()
        body = (Scroller(lines, window_height), refusal)
        super().__init__(parent, title, *body, action=action, can_cancel=True, width=_WIDTH, others=others)
        self._lines, self._refusal = lines, refusal
        self._fitted_height = 0
        self._usual_work: Work | None = None
        self._wanted: asyncio.Future[Work | None] = asyncio.Future()
        self.picker = Picker(self, searching)
        self.setMinimumWidth(_WIDTH)
        self.setMaximumHeight(window_height - _WINDOW_MARGIN)

    def fill(self, *lines: Part) -> None:
        replace_contents(self._lines, *lines, STRETCH)

    def refuse(self, problem: Problem | None) -> None:
        notice = Notice(problem) if problem else None
        replace_contents(self._refusal, *filter(None, [notice]))
        if notice and self.reveals_details:
            notice.reveal()

    def tell(self, text: str, icon: str = "loader-circle", tone: Token = "dim") -> None:
        """News of work under way, or of its success, where a refusal would be."""
        replace_contents(self._refusal, Notice(Problem(text), icon=icon, tone=tone))

    def attempt(self, work: Work | None) -> None:
        """A second click, while the first is being tried, does nothing."""
        if not self._wanted.done():
            self._wanted.set_result(work)

    def accept(self) -> None:
        self.attempt(self._usual_work)

    def reject(self) -> None:
        self.attempt(None)

    async def is_carried_out(self, usual_work: Work) -> bool:
        self._usual_work = usual_work
        with opened(self):
            while work := await self._wanted:
                self.refuse(None)
                try:
                    await work()
                except RoostError as error:
                    self.refuse(error.problem)
                    self._wanted = asyncio.Future()
                else:
                    return True
        return False

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show) and (layout := self.layout()):
            order_tabs(tab_stops(layout))
        if event.type() == QEvent.Type.Resize:
            self.picker.setGeometry(self.rect())
        return is_handled

    def _fit(self, height: int) -> None:
        """It grows downwards, so that nothing moves under the pointer, until it would leave its window."""
        self.resize(self.width(), height)
        if (window := self.parentWidget()) and self.isVisible():
            overhang = self.geometry().bottom() - window.geometry().bottom()
            if overhang > 0 and self.height() != self._fitted_height:
                self.move(self.x(), self.y() - overhang - _WINDOW_MARGIN // 2)
            self._fitted_height = self.height()
