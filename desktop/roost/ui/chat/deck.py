"""Shows one decision's card at a time: in a chat, in the inbox and in quick-ask."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from roost.model.decisions import Decision
from roost.model.operations import Operation
from roost.model.operations.chatting import AnswerDecision
from roost.ui.chat.approval import ApprovalCard
from roost.ui.chat.questions import QuestionSheet
from roost.ui.link import Link
from roost.ui.widgets.layout import column, order_tabs, tab_stops
from roost.ui.workers.words import asker

DecisionCard = ApprovalCard | QuestionSheet


class Deck(QWidget):
    def __init__(self, link: Link, return_to: QWidget, *, is_under_its_chat: bool) -> None:
        super().__init__()
        self.shown: str | None = None
        self.last_answered: str | None = None  # here, and not somewhere else
        self._link, self._return_to, self._is_under_its_chat = link, return_to, is_under_its_chat
        self._cards: dict[str, DecisionCard] = {}  # kept, with what was typed, until answered
        self._settling: set[str] = set()
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.hide()

    @property
    def card(self) -> DecisionCard | None:
        return self._cards.get(self.shown or "")

    def turn_to(self, decision: str | None) -> None:
        if decision != self.shown and (leaving := self.card):
            # Never on to the next card: a second Enter must not approve what nobody has read.
            if (focus := self.window().focusWidget()) and leaving.isAncestorOf(focus):
                self._return_to.setFocus()
            leaving.hide()
        self.shown = decision
        if decision and decision not in self._cards:
            self._cards[decision] = self._build(self._link.decisions[decision])
            self._column.addWidget(self._cards[decision])
            order_tabs(tab_stops(self._column))
        if self.card:
            self.card.show()
        self.setVisible(decision is not None)
        for answered in self._cards.keys() - self._link.decisions.keys():
            self._cards.pop(answered).deleteLater()

    def _build(self, decision: Decision) -> DecisionCard:
        settle = partial(self._settle, decision.id)
        if questions := decision.request.questions:
            asked_by = asker(self._link.chats[decision.chat], self._link.chats)
            return QuestionSheet(
                questions, lambda given: settle(AnswerDecision(decision.id, given)), asked_by
            )
        return ApprovalCard(decision, self._link, settle, shows_plan=not self._is_under_its_chat)

    def _settle(self, decision: str, operation: Operation[Any]) -> None:
        """A card stays until its answer is stored, and takes no second one meanwhile."""
        if decision in self._link.decisions and decision not in self._settling:
            self.last_answered = decision
            self._settling.add(decision)
            self._link.do(operation).add_done_callback(lambda _: self._settling.discard(decision))
