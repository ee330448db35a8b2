"""Waiting approvals and questions, one at a time, in any order."""

from functools import partial

from PySide6.QtWidgets import QWidget

from roost.ui.chat.deck import Deck
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import HEIGHT, Button
from roost.ui.widgets.keys import key_name
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.text import Label

TO_THE_REQUEST = "Ctrl+J"


class WaitingDecisions(QWidget):
    def __init__(self, current: OpenChat, return_to: QWidget, *, of_all_chats: bool = False) -> None:
        super().__init__()
        self._current, self._link, self._of_all_chats = current, current.link, of_all_chats
        self._deck = Deck(self._link, return_to, is_under_its_chat=not of_all_chats)
        self._position = 0
        self._asker = Label(font=text_font(11), tone="dim")
        self._asker.setFixedHeight(HEIGHT)
        key = Label(f"{key_name(TO_THE_REQUEST)} to answer", text_font(12), "dim")
        key.setContentsMargins(0, 0, 4, 0)
        self._count = Label(font=text_font(12), tone="dim")
        back = Button(
            on_click=partial(self._step, -1), style="quiet", icon="chevron-left", tip="Previous request"
        )
        on = Button(on_click=partial(self._step, 1), style="quiet", icon="chevron-right", tip="Next request")
        self._pager = holding(row(self._count, 4, back, on, spacing=0))
        heading = row(self._asker, STRETCH, key, self._pager, margins=(4, 0, 0, 0))
        self.setLayout(column(heading, self._deck, spacing=0))
        for label in (self._asker, key):
            label.setVisible(of_all_chats)
        self.hide()
        current.switched.connect(self.refresh)
        self._link.decisions_changed.connect(self.refresh)

    def take_focus(self) -> None:
        if card := self._deck.card:
            card.take_focus()

    def refresh(self) -> None:
        waiting = self._waiting()
        if self._deck.shown in waiting:
            self._show(self._deck.shown, waiting)
        else:
            self._show(waiting[min(self._position, len(waiting) - 1)] if waiting else None, waiting)

    def _waiting(self) -> list[str]:
        return [
            decision.id
            for decision in self._link.decisions.values()
            if decision.chat == self._current.id or (self._of_all_chats and decision.chat in self._link.chats)
        ]

    def _step(self, by: int) -> None:
        waiting = self._waiting()
        self._show(waiting[(self._position + by) % len(waiting)], waiting)

    def _show(self, decision: str | None, waiting: list[str]) -> None:
        self._position = waiting.index(decision) if decision else 0
        self._count.setText(f"{self._position + 1} of {len(waiting)} waiting")
        self._pager.setVisible(len(waiting) > 1)
        if decision:
            chat = self._link.chats[self._link.decisions[decision].chat]
            self._asker.setText(f"Waiting for you · {chat.title}".upper())
        self._deck.turn_to(decision)
        self.setVisible(decision is not None)
