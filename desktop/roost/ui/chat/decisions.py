"""A chat's waiting approvals and questions, one at a time, in any order."""

from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from roost.model.decisions import Answer, Decision
from roost.model.operations.chatting import AlwaysAllow, AnswerDecision
from roost.ui.chat.approval import ApprovalCard
from roost.ui.chat.questions import QuestionSheet
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.text import Label


class WaitingDecisions(QWidget):
    def __init__(self, current: OpenChat, return_to: QWidget) -> None:
        super().__init__()
        self._current, self._link, self._return_to = current, current.link, return_to
        self._cards: dict[str, ApprovalCard | QuestionSheet] = {}  # kept, with what was typed, until answered
        self._shown: str | None = None
        self._position = 0
        self._count = Label(font=text_font(12), tone="dim")
        back = Button(
            on_click=partial(self._step, -1), style="quiet", icon="chevron-left", tip="Previous request"
        )
        on = Button(on_click=partial(self._step, 1), style="quiet", icon="chevron-right", tip="Next request")
        self._pager = holding(row(STRETCH, self._count, 4, back, on, spacing=0))
        self._column = column(self._pager, spacing=0)
        self.setLayout(self._column)
        self.hide()
        current.switched.connect(self._refresh)
        self._link.decisions_changed.connect(self._refresh)

    def take_focus(self) -> None:
        if self._shown:
            self._cards[self._shown].take_focus()

    def _waiting(self) -> list[str]:
        return [
            decision.id for decision in self._link.decisions.values() if decision.chat == self._current.id
        ]

    def _step(self, by: int) -> None:
        waiting = self._waiting()
        self._show(waiting[(self._position + by) % len(waiting)], waiting)

    def _refresh(self) -> None:
        waiting = self._waiting()
        if self._shown in waiting:
            self._show(self._shown, waiting)
        else:
            self._show(waiting[min(self._position, len(waiting) - 1)] if waiting else None, waiting)
        for answered in self._cards.keys() - self._link.decisions.keys():
            self._cards.pop(answered).deleteLater()

    def _show(self, decision: str | None, waiting: list[str]) -> None:
        if decision != self._shown and self._shown:
            # Never on to the next card: a second Enter must not approve what nobody has read.
            if (focus := QApplication.focusWidget()) and self._cards[self._shown].isAncestorOf(focus):
                self._return_to.setFocus()
            self._cards[self._shown].hide()
        self._shown = decision
        self._position = waiting.index(decision) if decision else 0
        self._count.setText(f"{self._position + 1} of {len(waiting)} waiting")
        self._pager.setVisible(len(waiting) > 1)
        self.setVisible(decision is not None)
        if decision and decision not in self._cards:
            self._cards[decision] = self._card(self._link.decisions[decision])
            self._column.addWidget(self._cards[decision])
        if decision:
            self._cards[decision].show()

    def _card(self, decision: Decision) -> ApprovalCard | QuestionSheet:
        def answer(given: Answer) -> None:
            if decision.id in self._link.decisions:
                self._link.do(AnswerDecision(decision.id, given))

        if decision.request.questions:
            return QuestionSheet(decision.request.questions, answer)
        always = partial(self._link.do, AlwaysAllow(decision.chat))
        return ApprovalCard(
            decision.request, self._current.require(), self._link.chats.values(), answer, always
        )
