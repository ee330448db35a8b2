"""A dialog around a log. What its buttons are refused shows inside it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.ui.link import Link
from roost.ui.parallel.log import Log
from roost.ui.widgets.card import Card
from roost.ui.widgets.dialogs import Dialog, is_accepted
from roost.ui.widgets.form import Work
from roost.ui.widgets.layout import Part, column, replace_contents
from roost.ui.widgets.notice import Notice


class LogDialog(Dialog):
    def __init__(
        self, parent: QWidget, link: Link, title: str, *above: Part, others: Sequence[QWidget]
    ) -> None:
        log, refusal = Log(), column()
        body = (*above, Card(column(log, margins=(12, 10, 4, 10))), refusal)
        super().__init__(parent, title, *body, action="Close", can_cancel=False, width=660, others=others)
        self.log, self._refusal = log, refusal
        self._acting = link.latest()

    async def stay_open(self) -> None:
        try:
            await is_accepted(self)
        finally:
            self._acting.cancel()

    def do(self, work: Work) -> None:
        async def attempt() -> None:
            replace_contents(self._refusal)
            try:
                await work()
            except RoostError as error:
                replace_contents(self._refusal, Notice(error.problem))

        if not self._acting.is_running:
            self._acting.start(attempt())
