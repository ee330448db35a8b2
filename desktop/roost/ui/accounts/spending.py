"""Tokens and cost, by project and by chat."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtGui import QFont, QShowEvent

from roost.model.chats import Turn, first_line, folder_name
from roost.model.errors import RoostError
from roost.model.operations.accounts import ReadSpending, Spending
from roost.model.text import counted
from roost.ui.agent_words import NOTIONAL, cost
from roost.ui.chat_list import named_projects
from roost.ui.link import Link
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.card import Card
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import ShortList
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import Icon, Label, note
from roost.ui.wording import chevron, in_a_line, short_number

_TITLE = "Tokens and cost"
_LONGEST_NAME = 40


class SpendingCard(Card):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._spent: list[Spending] = []
        self._opened: set[str] = set()
        self._reading = link.latest()
        self._list, self._note = ShortList(_TITLE, most_rows=12), note("Adding up…")
        title = row(
            Icon("credit-card"),
            Label(_TITLE, text_font(14, QFont.Weight.DemiBold)),
            STRETCH,
            margins=(8, 8, 8, 8),
        )
        self.setLayout(
            column(title, self._list, row(self._note, margins=(8, 4, 8, 6)), spacing=0, margins=(8, 8, 8, 8))
        )
        self._list.hide()
        link.turn_changed.connect(self._on_turn)
        link.chat_changed.connect(self._on_chat)

    def showEvent(self, event: QShowEvent) -> None:
        self._reading.start(self._read())

    def _on_turn(self, turn: object) -> None:
        if self.isVisible() and isinstance(turn, Turn) and not turn.status.is_open:
            self._reading.start(self._read())

    def _on_chat(self, chat: str) -> None:
        if self.isVisible() and chat not in self._link.chats:
            self._draw()

    async def _read(self) -> None:
        try:
            self._spent = sorted(await self._link.run(ReadSpending()), key=lambda each: -_size([each]))
        except RoostError as error:
            self._list.set_entries(
                [Entry("Try again", lambda: self._reading.start(self._read()), icon="refresh-cw")]
            )
            self._list.show()
            self._note.setText(f"This could not be added up. {error.problem.message}")
        else:
            self._draw()

    def _draw(self) -> None:
        self._list.set_entries(entries := list(self._entries()), keep_place=True)
        self._list.setVisible(bool(entries))
        has_notional = any(each.notional is not None for each in self._spent)
        said = (
            "Only what the agents reported: a cost leaves out the turns that gave none."
            + f" {NOTIONAL}" * has_notional
        )
        self._note.setText(said if entries else "No chat has reported any tokens yet.")

    def _entries(self) -> Iterator[Entry]:
        chats, names = self._link.chats, {each.folder: name for name, each in named_projects(self._link)}
        projects: dict[str, list[Spending]] = {}
        for each in (each for each in self._spent if each.chat in chats):
            projects.setdefault(chats[each.chat].project, []).append(each)
        for folder, own in sorted(projects.items(), key=lambda pair: -_size(pair[1])):
            is_open, name = folder in self._opened, names.get(folder) or folder_name(folder)
            state = f"{counted(len(own), 'chat')}, {'expanded' if is_open else 'collapsed'}"
            yield Entry(
                name, partial(self._toggle, folder), _sums(own), chevron(is_open), key=folder, state=state
            )
            for each in own if is_open else ():
                title, sums = first_line(chats[each.chat].title, _LONGEST_NAME), _sums([each])
                yield Entry(title, detail=sums, icon="message-square", key=each.chat, state=sums)

    def _toggle(self, folder: str) -> None:
        self._opened ^= {folder}
        self._draw()


def _size(spent: Sequence[Spending]) -> int:
    return sum(each.tokens.input + each.tokens.output for each in spent)


def _sums(spent: Sequence[Spending]) -> str:
    read, written = sum(each.tokens.input for each in spent), sum(each.tokens.output for each in spent)
    return in_a_line(cost(spent), f"{short_number(read)} in, {short_number(written)} out")
