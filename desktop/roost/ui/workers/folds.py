"""Which rows of the groups are shown. The sidebar and the canvas fold together."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from roost.model.chats import Chat
from roost.ui.attention import needs_you
from roost.ui.link import Link
from roost.ui.workers.groups import Group, Groups, group_key

T = TypeVar("T")

_AT_FIRST = 6  # workers of a group, and groups of a project that stand alone
_MORE = 50


@dataclass(frozen=True)
class Heading:
    group: Group
    is_open: bool


@dataclass(frozen=True)
class Rest:
    """It stands for the older ones that are left out."""

    of: str  # a group's key, or a project for its groups
    number: int
    noun: str

    @property
    def key(self) -> str:
        return f"{self.of}\0rest"


@dataclass(frozen=True)
class Line:
    what: Chat | Heading | Rest
    depth: int


class Folds(QObject):
    changed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._is_open = {group_key(chat): True for chat in link.chats.values() if _is_at_work(chat)}
        self._extra: Counter[str] = Counter()
        link.chat_changed.connect(self._on_chat)

    def is_open(self, group: str) -> bool:
        return self._is_open.get(group, False)

    def set_open(self, group: str, is_open: bool) -> None:
        self._is_open[group] = is_open
        del self._extra[group]
        self.changed.emit()

    def show_more(self, rest: Rest) -> None:
        self._extra[rest.of] += _MORE
        self.changed.emit()

    def under(self, chat: Chat, groups: Groups, selected: str = "", depth: int = 1) -> Iterator[Line]:
        """The rows beneath a chat that owns workers."""
        if group := groups.under.get(chat.id):
            yield Line(Heading(group, self.is_open(group.key)), depth)
            yield from self._members(group, groups, selected, depth)

    def alone(self, project: str, groups: Groups, selected: str = "") -> Iterator[Line]:
        """The rows of the groups whose owner has no row of its own."""

        def must_show(group: Group) -> bool:
            return any(chat.status.is_open or chat.id == selected for chat in group.family)

        shown, left_out = self._newest(project, groups.alone(project), must_show)
        for group in shown:
            yield Line(Heading(group, self.is_open(group.key)), 0)
            yield from self._members(group, groups, selected, 1)
        if left_out:
            yield Line(Rest(project, left_out, "group"), 0)

    def _members(self, group: Group, groups: Groups, selected: str, depth: int) -> Iterator[Line]:
        is_open = self.is_open(group.key)

        def must_show(worker: Chat) -> bool:
            own = groups.under.get(worker.id)
            return any(
                chat.id == selected or (chat.status.is_open if is_open else needs_you(chat))
                for chat in (worker, *(own.family if own else ()))
            )

        if is_open:
            shown, left_out = self._newest(group.key, group.workers, must_show)
        else:
            shown, left_out = list(filter(must_show, group.workers)), 0
        for worker in shown:
            yield Line(worker, depth)
            yield from self.under(worker, groups, selected, depth + 1)
        if left_out:
            yield Line(Rest(group.key, left_out, "worker"), depth)

    def _newest(self, key: str, among: Sequence[T], must_show: Callable[[T], bool]) -> tuple[list[T], int]:
        most = _AT_FIRST + self._extra[key]
        if len(among) == most + 1:  # the row that says so would take as much room
            most += 1
        shown = [*among[:most], *filter(must_show, among[most:])]
        return shown, len(among) - len(shown)

    def _on_chat(self, chat_id: str) -> None:
        """A group opens when it first gets to work, and never shuts by itself under the pointer."""
        if (chat := self._link.chats.get(chat_id)) and _is_at_work(chat):
            self._is_open.setdefault(group_key(chat), True)


def _is_at_work(chat: Chat) -> bool:
    return bool(chat.worker and chat.status.is_open)
