"""The sidebar's chats, by project."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent

from roost.model.chats import Activity, Chat, Project, TurnStatus
from roost.ui.agent_words import stall_sign
from roost.ui.chat.actions import ChatActions
from roost.ui.link import Link
from roost.ui.transcript.wording import WORK
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import EntryList
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.soon import Soon
from roost.ui.wording import Sign, in_a_line
from roost.ui.workers.entries import group_entry, rest_entry
from roost.ui.workers.folds import Heading, Line
from roost.ui.workers.groups import Groups, group_key, is_put_away
from roost.ui.workers.words import STATES, short

_STATES: dict[Activity | TurnStatus, Sign] = {
    Activity.NEEDS_APPROVAL: WORK[Activity.NEEDS_APPROVAL],
    Activity.NEEDS_ANSWER: WORK[Activity.NEEDS_ANSWER],
    Activity.RECONNECTING: Sign("Reconnecting", "wifi-off", "waiting"),
    TurnStatus.QUEUED: Sign("Queued", "clock"),
    TurnStatus.RUNNING: Sign("Working", "loader-circle", "link"),
    TurnStatus.COMPLETED: Sign("Finished", "circle-check", "ok"),
    TurnStatus.FAILED: Sign("Failed", "circle-x", "error"),
    TurnStatus.INTERRUPTED: Sign("Interrupted", "circle-pause"),
}


def chat_sign(chat: Chat) -> Sign:
    if chat.stall:
        return stall_sign(chat.stall)
    if chat.wait and chat.status is not TurnStatus.RUNNING:
        why = chat.wait.text.removesuffix(".")
        return Sign(why, "ban", "error") if chat.is_blocked else Sign(why, "clock")
    if chat.worker and not chat.status.is_open:
        sign = STATES[chat.state]
        return sign._replace(word=sign.word.capitalize())
    return _STATES.get(chat.activity) or _STATES[chat.status]


def named_projects(link: Link) -> list[tuple[str, Project]]:
    """In order. Two of one name are told apart by the folders that hold them."""
    names = Counter(project.name for project in link.projects.values())
    return [
        (project.name if names[project.name] == 1 else "/".join(project.folder.split("/")[-2:]), project)
        for project in sorted(link.projects.values(), key=lambda each: (each.name.casefold(), each.folder))
    ]


def chat_entry(chat: Chat, choose: Callable[[], object], detail: str = "") -> Entry:
    state, icon, tone = chat_sign(chat)
    state += ", unread" * chat.unread + ", pinned" * chat.pinned + ", always allowing" * chat.always_allow
    end_icon = "shield-check" if chat.always_allow else "archive" if chat.archived else "pin" * chat.pinned
    if chat.is_private and end_icon:  # in words, since the lock gives way to the other icon
        detail = in_a_line("Private", detail)
    elif chat.is_private:
        state, end_icon = f"{state}, private", "lock"
    title = short(chat.title) if chat.worker else chat.title
    # A chat's worker is read by that chat, so a dot on each would only be noise.
    is_unread = chat.unread and not (chat.worker and chat.worker.parent)
    return Entry(title, choose, detail, icon, tone, chat.id, state, end_icon, is_unread=is_unread)


class ChatList(EntryList):
    def __init__(self, link: Link, actions: ChatActions) -> None:
        super().__init__("Chats", 14)
        self._link = link
        self._navigator = actions.navigator
        self._actions, self._folds = actions, actions.workers.folds
        self._groups = Groups(())
        self._rebuild_soon = Soon(self, self._rebuild)
        self.lit_key = self._revealed = ""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._on_menu)
        link.chat_changed.connect(self._rebuild_soon.ask)
        link.projects_changed.connect(self._rebuild_soon.ask)
        self._folds.changed.connect(self._on_fold)
        self._rebuild()

    def light(self, key: str) -> None:
        self.lit_key = key
        self._rebuild_soon.ask()

    def neighbour(self, step: int) -> str | None:
        chats = [entry.key for entry in self.entries if entry.key in self._link.chats]
        start = chats.index(self.lit_key) if self.lit_key in chats else min(-step, 0)
        return chats[(start + step) % len(chats)] if chats else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Right unfolds a group. Left folds it, also from one of its workers."""
        row = self.currentIndex().row()
        key = self.entries[row].key if row >= 0 else ""
        is_right = event.key() == Qt.Key.Key_Right
        if (chat := self._link.chats.get(key)) and is_right and key in self._groups.under:
            key = self._groups.under[key].key
        elif chat and chat.worker:
            key = group_key(chat)
        if key not in self._groups.by_key or not (is_right or event.key() == Qt.Key.Key_Left):
            super().keyPressEvent(event)
        elif is_right != self._folds.is_open(key):
            self.setCurrentIndex(self.model().index([entry.key for entry in self.entries].index(key), 0))
            self._folds.set_open(key, is_right)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The open chat stays in view when the list shrinks, as it does when the usage bars appear."""
        super().resizeEvent(event)
        lit = self._lit_index()
        if lit.isValid() and 0 <= self.visualRect(lit).top() < event.oldSize().height():
            self.scrollTo(lit)

    def _lit_index(self) -> QModelIndex:
        rows = (row for row, entry in enumerate(self.entries) if entry.key == self.lit_key)
        return self.model().index(next(rows, -1), 0)

    def _on_fold(self) -> None:
        row = self.currentIndex().row()
        self._rebuild()
        if not self.currentIndex().isValid():  # the row for older ones has given way to them
            self.setCurrentIndex(self.model().index(row, 0))

    def _rebuild(self) -> None:
        # By creation, not by last change: rows that jump about while agents work get clicked by mistake.
        known = self._link.chats
        listed = [chat for chat in known.values() if not is_put_away(chat, known) or chat.id == self.lit_key]
        unowned = (chat for chat in listed if not chat.worker)
        chats = sorted(unowned, key=lambda chat: (not chat.pinned, -chat.created_at))
        groups, selected = Groups(listed), self.lit_key or ""
        self._groups = groups
        entries = []
        for name, project in named_projects(self._link):
            start = partial(self._navigator.new_chat, project.folder)
            state = f"New chat in {project.folder}"
            entries.append(
                Entry(name, start, key=project.folder, state=state, end_icon="plus", is_heading=True)
            )
            for chat in chats:
                if chat.project == project.folder:
                    entries += map(self._entry, (Line(chat, 0), *self._folds.under(chat, groups, selected)))
            entries += map(self._entry, self._folds.alone(project.folder, groups, selected))
        self.set_entries(entries, keep_place=True)
        if selected != self._revealed:
            self._revealed = selected
            lit = self._lit_index()
            if lit.row() > 0 and entries[lit.row() - 1].is_heading:  # it says whose chat this is
                self.scrollTo(lit.siblingAtRow(lit.row() - 1))
            self.scrollTo(lit)

    def _entry(self, line: Line) -> Entry:
        if isinstance(what := line.what, Chat):
            entry = chat_entry(what, partial(self._navigator.open_chat, what.id))
        elif isinstance(what, Heading):
            entry = group_entry(what, self._folds, self._link.chats)
        else:
            entry = rest_entry(what, self._folds)
        return replace(entry, depth=line.depth) if line.depth else entry

    def _on_menu(self, point: QPoint) -> None:
        index, place = self.indexAt(point), self.viewport().mapToGlobal(point)
        key = self.entries[index.row()].key if index.isValid() else ""
        if key in self._link.chats:
            self._actions.menu.popup(self._link.chats[key], place)
        elif key in self._groups.by_key:
            self._actions.workers.show_menu(self._groups.by_key[key], place)
        elif key in self._link.projects:
            menu, workers = PopupMenu(self), self._actions.workers
            menu.add("New Chat", partial(self._navigator.new_chat, key))
            menu.add("Clean Up Worktrees…", lambda: self._link.do(self._actions.work.clean_up(key)))
            if workers.in_project(key):
                menu.add("Clean Up Workers…", lambda: self._link.do(workers.clean_up_project(key)))
            menu.add("Close Project…", partial(self._navigator.close_project, key))
            menu.popup(place)
