"""What the tray and the notifications say of the chats."""

import asyncio
from collections.abc import Iterable

from roost.model.chats import Chat, first_line
from roost.model.events import Event
from roost.model.operations.chatting import StopChat
from roost.model.operations.scoring import CancelScorecard
from roost.model.scorecard import ScorecardState
from roost.model.text import printable
from roost.ui.attention import is_stuck
from roost.ui.link import Link
from roost.ui.tray.drawing import Mood

_LONGEST_LINE = 60


def one_line(text: str, length: int = _LONGEST_LINE) -> str:
    """An agent's words, for a menu or a notification. An ellipsis shows that there is more."""
    line = first_line(printable(text), length)
    return f"{line} …" if "\n" in text.strip() and not line.endswith("…") else line


class Overview:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.is_scoring = False
        self.trials: set[str] = set()  # a scorecard's chats, which come by the dozen and are nobody's news
        self.close = link.runtime.subscribe(self._on_event)

    @property
    def stuck(self) -> list[Chat]:
        """Only until they are seen: one may be left so for good."""
        return _oldest_first(chat for chat in self._link.chats.values() if chat.unread and is_stuck(chat))

    @property
    def busy(self) -> list[Chat]:
        chats = self._link.chats.values()
        return _oldest_first(
            chat for chat in chats if chat.status.is_open or chat.is_landing or chat.is_resuming
        )

    @property
    def working(self) -> list[Chat]:
        waiting = {decision.chat for decision in self._link.decisions.values()}
        return [chat for chat in self.busy if not (chat.id in waiting or chat.is_blocked or chat.is_resuming)]

    @property
    def stoppable(self) -> list[Chat]:
        return [chat for chat in self.busy if chat.status.is_open or chat.is_resuming]

    @property
    def mood(self) -> Mood:
        if self._link.decisions or self.stuck:
            return Mood.NEEDS_YOU
        return Mood.WORKING if self.working else Mood.IDLE

    @property
    def summary(self) -> str:
        counts = {
            "waiting for you": len(self._link.decisions) + len(self.stuck),
            "working": len(self.working),
        }
        return ", ".join(f"{count} {state}" for state, count in counts.items() if count) or "idle"

    async def stop_all(self) -> None:
        if self.is_scoring:
            await self._link.run(CancelScorecard())
        # The queued ones first, or each would start as the one before it ends.
        chats = sorted(self.stoppable, key=lambda chat: (chat.wait is None, -chat.created_at))
        await asyncio.gather(*(self._link.do(StopChat(chat.id)) for chat in chats))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ScorecardState):
            self.is_scoring = bool(event.run and event.run.is_running)
            self.trials.update(event.run.chats if event.run else ())


def _oldest_first(chats: Iterable[Chat]) -> list[Chat]:
    return sorted(chats, key=lambda chat: chat.created_at)
