"""The chats that a new task waits for."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, first_line
from roost.ui.link import Link
from roost.ui.widgets.button import cross
from roost.ui.widgets.chip import Chip, chip_rows
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, column, replace_contents, row
from roost.ui.widgets.picker import Picker


class TaskParents(QWidget):
    changed = Signal()

    def __init__(self, link: Link, picker: Picker) -> None:
        super().__init__()
        self.chats: tuple[Chat, ...] = ()
        self._link = link
        self._project = ""
        self._chips = column(spacing=4)
        self._add = Dropdown("Add a chat", self._entries, picker)
        self._add.tone = "dim"
        self.setLayout(column(self._chips, row(self._add, STRETCH), spacing=4))

    def follow(self, project: str) -> None:
        self._project = project
        self.set_chats(chat for chat in self.chats if chat.project == project)

    def set_chats(self, chats: Iterable[Chat]) -> None:
        self.chats = tuple(chats)
        replace_contents(self._chips, *chip_rows([self._chip(chat) for chat in self.chats], 2))
        self.changed.emit()

    def _chip(self, chat: Chat) -> Chip:
        def remove() -> None:
            self._add.setFocus()
            self.set_chats(each for each in self.chats if each is not chat)

        chip = Chip(cross(f"Do not wait for {chat.title}", remove))
        chip.show_as(chat.title, "clock", _name(chat))
        return chip

    def _entries(self) -> Iterator[Entry]:
        chosen = {chat.id for chat in self.chats}
        others = [
            chat
            for chat in self._link.chats.values()
            if chat.project == self._project and not chat.archived and chat.id not in chosen
        ]
        others.sort(key=lambda chat: (not chat.status.is_open, -chat.updated_at))
        if len(unfinished := [chat for chat in others if chat.status.is_open]) > 1:
            yield Entry(f"All {len(unfinished)} unfinished chats", partial(self._wait_for, *unfinished))
        yield from (Entry(_name(chat), partial(self._wait_for, chat)) for chat in others)
        if not others:
            yield Entry("This project has no other chat")

    def _wait_for(self, *chats: Chat) -> None:
        self.set_chats((*self.chats, *chats))


def _name(chat: Chat) -> str:
    """Tasks that compare agents share a title, so the branch tells them apart."""
    return first_line(chat.title, 60) + (f" · {chat.worktree.branch}" if chat.worktree else "")
