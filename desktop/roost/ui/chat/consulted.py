"""Above the composer: a command of the plan or the graph at work, or its card while no agent has it."""

from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QWidget

from roost.model import chats
from roost.model.code import IndexProgress
from roost.model.errors import Problem
from roost.ui.composer.consultations import Consultation, Consultations
from roost.ui.composer.topics import RUN_THE_CHECKS
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.transcript.text.report import cleaned
from roost.ui.transcript.wording import card_fault
from roost.ui.widgets.button import HEIGHT, Button, cross
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.layout import STRETCH, column, replace_contents, row
from roost.ui.widgets.scroller import Scroller
from roost.ui.widgets.text import Icon, Label, note


def card_text(card: chats.Card, most_lines: int) -> CodeView:
    view = CodeView(f"Result of {card.title}", most_lines, code_font(12))
    view.show_text(cleaned(card.text))
    return view


def card_verdict(card: chats.Card | None) -> list[Label]:
    return [Label(card_fault(card.title), text_font(12), "error")] if card and card.has_failed else []


class Consulted(Scroller):
    def __init__(self, current: OpenChat, consultations: Consultations) -> None:
        cards = column(spacing=4)
        super().__init__(cards, most_height=260)
        self._current, self._consultations, self._cards = current, consultations, cards
        self._shown: list[tuple[Consultation, Problem | None]] = []
        self._doings: dict[Consultation, Label] = {}
        self._indexing: dict[str, IndexProgress] = {}
        self.hide()
        consultations.changed.connect(self._refresh)
        current.link.indexing.connect(self._on_indexing)

    def _refresh(self) -> None:
        shown = [(each, each.problem) for each in self._consultations.in_view]
        if shown != self._shown:
            self._shown, self._doings = shown, {}
            replace_contents(self._cards, *(self._card(each) for each, _ in shown))
            self.setVisible(bool(shown))
        self._say_doings()

    def _on_indexing(self, progress: IndexProgress) -> None:
        self._indexing[progress.root] = progress
        if progress.is_over:
            del self._indexing[progress.root]
        self._say_doings()

    def _say_doings(self) -> None:
        here = (
            each
            for root, each in self._indexing.items()
            if PurePath(self._current.folder).is_relative_to(root)
        )
        progress = next(here, None)
        for consultation, label in self._doings.items():
            if progress:
                label.setText(f"Indexing the code: {progress.done:,} of {progress.total:,} files")
            else:
                label.setText(
                    "Running the checks…" if consultation.call.topic in RUN_THE_CHECKS else "Working…"
                )

    def _card(self, one: Consultation) -> QWidget:
        title = Label(chats.first_line(one.text, 60))
        title.setMinimumHeight(HEIGHT)
        if not (one.card and one.problem):
            self._doings[one] = doing = Label(font=text_font(12), tone="dim")
            return Card(row(Icon("loader-circle", "link"), title, doing, STRETCH, margins=(14, 5, 6, 5)))
        dismiss = partial(self._consultations.drop, one)
        heading = row(
            *(Icon("circle-pause", "waiting"), title, *card_verdict(one.card), STRETCH),
            Button("Send to agent", partial(self._consultations.send_again, one)),
            cross("Dismiss this result", dismiss),
            spacing=6,
        )
        why = note(f"No agent has this yet. {one.problem.message}", "waiting")
        return Card(column(heading, card_text(one.card, 8), why, spacing=4, margins=(14, 5, 6, 9)))
