"""Asks what stands between the chats and their targets: conflicts, and pull requests' checks.

The answers come as events. Asleep, it has no timer and asks for nothing.
"""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.landing import ListConflicts, RefreshPullRequest
from roost.ui.link import Link

_REFRESH_MS = 30_000


class Prospects(QObject):
    changed = Signal()

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self.troubles: dict[str, str] = {}  # by chat: why its pull request could not be read again
        self._listing, self._refreshing = link.latest(), link.latest()
        self.clock = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self.clock.timeout.connect(lambda: self._refreshing.start(self._refresh(self._unsettled())))
        self._link = link
        self._is_awake = False
        self._stale: set[str] = set()
        self._heads: dict[str, str] = {}  # by chat, as last asked about
        link.chat_changed.connect(self._wind_clock)
        link.conflicts_changed.connect(self.changed)

    def set_awake(self, is_awake: bool) -> None:
        self._is_awake = is_awake
        if not is_awake:
            self.clock.stop()
            self._listing.cancel()
            self._refreshing.cancel()
            # Those may still be ending when the page is shown again, and must not count as running.
            self._listing, self._refreshing = self._link.latest(), self._link.latest()

    def look_again(self) -> None:
        self.seek_conflicts(*self._link.projects)
        if self._is_awake and not self._refreshing.is_running:
            self._refreshing.start(self._refresh(self._unmerged()))

    def seek_conflicts(self, *projects: str) -> None:
        self._stale.update(projects)
        if self._is_awake and not self._listing.is_running:
            self._listing.start(self._list())

    async def _list(self) -> None:
        while self._stale:
            project = self._stale.pop()
            if any(chat.worktree and chat.project == project for chat in self._link.chats.values()):
                with suppress(RoostError):  # the project's own node says so
                    await self._link.run(ListConflicts(project))

    async def _refresh(self, chats: list[Chat]) -> None:
        for chat in chats:
            assert chat.pull_request
            self._heads[chat.id] = chat.pull_request.head
            try:
                await self._link.run(RefreshPullRequest(chat.id))
                self.troubles.pop(chat.id, None)
            except RoostError as error:
                self.troubles[chat.id] = error.problem.message
            self.changed.emit()
        self._wind_clock()

    def _unmerged(self) -> list[Chat]:
        link = self._link
        shown = (chat for chat in link.chats.values() if not chat.archived and chat.project in link.projects)
        return [chat for chat in shown if chat.pull_request and not chat.is_merged]

    def _unsettled(self) -> list[Chat]:
        """Just after a push, the checks are not listed yet."""
        return [
            chat
            for chat in self._unmerged()
            if (request := chat.pull_request)
            and (request.checks_pending or request.head != self._heads.get(chat.id))
        ]

    def _wind_clock(self) -> None:
        if not self._is_awake or not self._unsettled():
            self.clock.stop()
        elif not self.clock.isActive():
            self.clock.start()
