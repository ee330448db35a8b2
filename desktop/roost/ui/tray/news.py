"""What is worth a notification: chats that finish, fail or wait while out of view."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from roost.model.chats import Chat, TurnStatus
from roost.model.operations.system import Show
from roost.ui.attention import is_stuck, reports_to_you
from roost.ui.chat_list import chat_sign
from roost.ui.link import Link
from roost.ui.tray.drawing import Mood
from roost.ui.tray.overview import Overview, one_line
from roost.ui.workers.groups import group_key
from roost.ui.workers.words import whose

_GATHER_SECONDS = 1
_QUIET_SECONDS = 5  # between two notifications
_FRESH_SECONDS = 15  # a notification repeats what the one that it replaces said this recently
_MOST_LINES = 4


@dataclass(frozen=True)
class Message:
    title: str  # never an agent's words: some services take a title for markup, and others would show escapes
    body: str
    target: Show
    mood: Mood = Mood.IDLE


class News(QObject):
    arrived = Signal(object)  # a Message
    outdated = Signal()  # all that the last one told of is seen or answered

    def __init__(self, link: Link, overview: Overview, is_in_view: Callable[[str], bool]) -> None:
        super().__init__()
        self._link, self._overview, self._is_in_view = link, overview, is_in_view
        self._outcomes = {chat.id: _outcome(chat) for chat in link.chats.values()}
        self._decisions = set(link.decisions)
        self._untold: list[str] = []
        self._told: dict[str, float] = {}  # when, by chat
        self._quiet_until = 0.0
        self._tell_soon = QTimer(self, singleShot=True)
        self._tell_soon.timeout.connect(self._tell)
        link.chat_changed.connect(self._on_change)
        link.decisions_changed.connect(self._on_change)

    def close(self) -> None:
        self._link.chat_changed.disconnect(self._on_change)
        self._link.decisions_changed.disconnect(self._on_change)
        self._tell_soon.stop()

    def _on_change(self, chat: str) -> None:
        outcome = _outcome(self._link.chats[chat]) if chat in self._link.chats else None
        has_ended = outcome not in (None, self._outcomes.get(chat))
        is_news = (
            has_ended and self._is_worth_telling(self._link.chats[chat])
        ) or self._link.decisions.keys() - self._decisions
        self._outcomes[chat], self._decisions = outcome, set(self._link.decisions)
        if is_news and self._link.settings.notifications and not self._is_in_view(chat):
            self._untold.append(chat)
            if not self._tell_soon.isActive():
                seconds = max(_GATHER_SECONDS, self._quiet_until - time.monotonic())
                self._tell_soon.start(round(seconds * 1000))
        if chat in self._told and not any(map(self._state, self._told)):
            self._told.clear()
            self.outdated.emit()

    def _is_worth_telling(self, ended: Chat) -> bool:
        """Of an outside owner's workers that simply finish, only the last is."""
        chats = self._link.chats
        if not (ended.worker and ended.worker.owner and ended.status is TurnStatus.COMPLETED):
            return reports_to_you(ended, chats)
        busy = {group_key(chat) for chat in chats.values() if chat.worker and chat.status.is_open}
        return reports_to_you(ended, chats) and group_key(ended) not in busy

    def _tell(self) -> None:
        now = time.monotonic()
        untold = {chat: now for chat in self._untold if self._state(chat) and not self._is_in_view(chat)}
        self._untold.clear()
        if untold:
            fresh = {chat: at for chat, at in self._told.items() if now - at < _FRESH_SECONDS}
            self._told, self._quiet_until = fresh | untold, now + _QUIET_SECONDS
            self.arrived.emit(self._message([chat for chat in self._told if self._state(chat)]))

    def _message(self, ids: list[str]) -> Message:
        chats = sorted((self._link.chats[each] for each in ids), key=lambda chat: not self._waits(chat))
        waiting = sum(map(self._waits, chats))
        mood = Mood.NEEDS_YOU if waiting else Mood.IDLE
        if len(chats) == 1:
            (chat,) = chats
            title, state = self._headline(chat), self._state(chat.id)
            lines = [one_line(_name(chat)), *[state] * (state != title)]
            lines += [one_line(whose(chat, self._link.chats))] * bool(chat.worker and not chat.is_private)
            return Message(title, "\n".join(lines), Show(chat.id), mood)
        failed = sum(chat.status is TurnStatus.FAILED and not self._waits(chat) for chat in chats)
        counts = {"waiting for you": waiting, "failed": failed, "finished": len(chats) - waiting - failed}
        title = ", ".join(f"{count} {state}" for state, count in counts.items() if count)
        lines = [f"{one_line(_name(chat), 32)} · {self._state(chat.id)}" for chat in chats[:_MOST_LINES]]
        lines += [f"and {len(chats) - _MOST_LINES} more"] * (len(chats) > _MOST_LINES)
        return Message(title, "\n".join(lines), Show(inbox=True), mood)

    def _headline(self, chat: Chat) -> str:
        if self._requests(chat):
            return "Waiting for you"
        return "Blocked" if chat.is_blocked else chat_sign(chat).word

    def _requests(self, chat: Chat) -> list[str]:
        return [each.title for each in self._link.decisions.values() if each.chat == chat.id]

    def _waits(self, chat: Chat) -> bool:
        return bool(self._requests(chat)) or is_stuck(chat)

    def _state(self, chat_id: str) -> str:
        """Empty once there is nothing left to tell."""
        if not (chat := self._link.chats.get(chat_id)):
            return ""
        if chat.is_private and self._requests(chat):
            return self._headline(chat)
        if requests := self._requests(chat):
            return one_line(requests[0]) + f" (+{len(requests) - 1} more)" * (len(requests) > 1)
        is_news = chat.unread and _outcome(chat) and chat_id not in self._overview.trials
        if not is_news or not reports_to_you(chat, self._link.chats):
            return ""
        return self._headline(chat) if chat.is_private else one_line(chat_sign(chat).word)


def _name(chat: Chat) -> str:
    """The desktop may keep a notification in its history."""
    return "A private chat" if chat.is_private else chat.title


def _outcome(chat: Chat) -> tuple[str, int] | None:
    if chat.is_blocked:
        return "blocked", chat.turn_count
    has_ended = chat.status in (TurnStatus.COMPLETED, TurnStatus.FAILED)
    return (chat.status, chat.turn_count) if has_ended else None
