"""The sidebar's chats, by project."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer

from roost.model.chats import Activity, Chat, Project, TurnStatus
from roost.ui.agent_words import stall_sign
from roost.ui.chat.actions import ChatActions
from roost.ui.link import Link
from roost.ui.transcript.wording import WORK, Sign
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import EntryList
from roost.ui.widgets.menu import PopupMenu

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
        detail = " · ".join(filter(None, ("Private", detail)))
    elif chat.is_private:
        state, end_icon = f"{state}, private", "lock"
    return Entry(chat.title, choose, detail, icon, tone, chat.id, state, end_icon, is_unread=chat.unread)


class ChatList(EntryList):
    def __init__(self, link: Link, actions: ChatActions) -> None:
        super().__init__("Chats", 14)
        self._link = link
        self._navigator = actions.navigator
        self._actions = actions
        self._rebuild_soon = QTimer(self, singleShot=True, interval=16)
        self._rebuild_soon.timeout.connect(self._rebuild)
        self.lit_key = ""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._on_menu)
        link.chat_changed.connect(self._on_change)
        link.projects_changed.connect(self._on_change)
        self._rebuild()

    def light(self, key: str) -> None:
        self.lit_key = key
        self._on_change()

    def neighbour(self, step: int) -> str | None:
        chats = [entry.key for entry in self.entries if not entry.is_heading]
        start = chats.index(self.lit_key) if self.lit_key in chats else min(-step, 0)
        return chats[(start + step) % len(chats)] if chats else None

    def _on_change(self) -> None:
        if not self._rebuild_soon.isActive():
            self._rebuild_soon.start()

    def _rebuild(self) -> None:
        # By creation, not by last change: rows that jump about while agents work get clicked by mistake.
        chats = sorted(self._link.chats.values(), key=lambda chat: (not chat.pinned, -chat.created_at))
        entries = []
        for name, project in named_projects(self._link):
            start = partial(self._navigator.new_chat, project.folder)
            state = f"New chat in {project.folder}"
            entries.append(
                Entry(name, start, key=project.folder, state=state, end_icon="plus", is_heading=True)
            )
            entries += (
                chat_entry(chat, partial(self._navigator.open_chat, chat.id))
                for chat in chats
                if chat.project == project.folder and (not chat.archived or chat.id == self.lit_key)
            )
        self.set_entries(entries, keep_place=True)

    def _on_menu(self, point: QPoint) -> None:
        index, place = self.indexAt(point), self.viewport().mapToGlobal(point)
        key = self.entries[index.row()].key if index.isValid() else ""
        if key in self._link.chats:
            self._actions.show_menu(self._link.chats[key], place)
        elif key in self._link.projects:
            menu = PopupMenu(self)
            menu.add("New Chat", partial(self._navigator.new_chat, key))
            menu.add("Clean Up Worktrees…", lambda: self._link.do(self._actions.work.clean_up(key)))
            menu.add("Close Project…", partial(self._navigator.close_project, key))
            menu.popup(place)
