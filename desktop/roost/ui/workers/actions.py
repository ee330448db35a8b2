"""What can be done to a worker, and to many. Each dialog is imported when it is first wanted."""

import asyncio
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, folder_name
from roost.model.errors import RoostError
from roost.model.operations.chatting import StopChat
from roost.model.operations.delegating import DiscardQueued, GroupAction, TendGroup
from roost.model.operations.reading import ListUnsent
from roost.ui.landing.actions import WorkActions
from roost.ui.link import Link
from roost.ui.widgets.menu import PopupMenu
from roost.ui.workers.calls import as_owner
from roost.ui.workers.folds import Folds
from roost.ui.workers.groups import Group, with_their_own, workers_of
from roost.ui.workers.words import owner_name, short


def can_resume(chat: Chat) -> bool:
    return bool(chat.worker and chat.state.is_resumable)


def can_compact(chat: Chat) -> bool:
    return bool(chat.worker and chat.agent and not chat.status.is_open)


class WorkerActions(QObject):
    discarded = Signal()

    def __init__(self, window: QWidget, link: Link, work: WorkActions) -> None:
        super().__init__()
        self.discarding: set[str] = set()  # chats whose messages are held for an instant on their way out
        self._window, self._link, self._work = window, link, work
        self.folds = Folds(link)

    async def resume(self, chat: Chat) -> None:
        from roost.ui.workers.resume import Resume

        await self._work.alone(chat.id, lambda: Resume(self._window, self._link, chat).ask())

    async def compact(self, chat: Chat) -> None:
        from roost.ui.workers.compact import Compact

        if not can_compact(chat):
            raise RoostError("A worker can be compacted once it has worked and has stopped.")
        await self._work.alone(chat.id, lambda: Compact(self._window, self._link, chat).ask())

    async def discard_queued(self, chat: Chat) -> None:
        if not await self._link.run(ListUnsent(chat.id)):
            raise RoostError(f"“{short(chat.title)}” has no queued or held message.")
        self.discarding.add(chat.id)
        try:
            await self._link.run(DiscardQueued(chat.id, **as_owner(chat)))
        finally:
            self.discarding.discard(chat.id)
            self.discarded.emit()

    async def cancel(self, workers: Iterable[Chat]) -> None:
        """The whole groups of these, and of their own workers."""
        family = with_their_own(workers, self._link.chats)
        busy = [chat for chat in family if chat.status.is_open or chat.is_resuming]
        owners = {(chat.worker.owner, chat.worker.root) for chat in busy if chat.worker and chat.worker.owner}
        groups = (TendGroup(owner, GroupAction.STOP, workspace_root=root) for owner, root in owners)
        # The queued ones first, or each would start as the one before it ends.
        unowned = (chat for chat in busy if chat.worker and not chat.worker.owner)
        singles = (StopChat(chat.id) for chat in sorted(unowned, key=lambda chat: chat.wait is None))
        await asyncio.gather(*map(self._link.do, groups), *map(self._link.do, singles))

    async def cancel_own(self, parent: Chat) -> None:
        await self.cancel(workers_of(parent, self._link.chats))

    async def clean_up_own(self, parent: Chat) -> None:
        await self._clean_up(f"“{short(parent.title)}”", workers_of(parent, self._link.chats))

    async def clean_up_group(self, group: Group) -> None:
        worker = group.terms
        name = f"“{owner_name(worker, self._link.chats)}”" if worker.owner else "no owner"
        await self._clean_up(name, group.workers)

    async def clean_up_project(self, project: str) -> None:
        await self._clean_up(folder_name(project), self.in_project(project))

    def in_project(self, project: str) -> list[Chat]:
        return [chat for chat in self._link.chats.values() if chat.worker and chat.project == project]

    def are_busy(self, parent: Chat) -> bool:
        own = workers_of(parent, self._link.chats)
        return bool(own) and any(chat.status.is_open for chat in with_their_own(own, self._link.chats))

    def show_menu(self, group: Group, point: QPoint) -> None:
        menu, is_open = PopupMenu(self._window), self.folds.is_open(group.key)
        menu.add("Fold" if is_open else "Unfold", partial(self.folds.set_open, group.key, not is_open))
        if any(chat.status.is_open for chat in group.family):
            menu.add("Cancel All", lambda: self._link.do(self.cancel(group.workers)))
        if not all(chat.status.is_open for chat in group.family):
            menu.add("Clean Up Workers…", lambda: self._link.do(self.clean_up_group(group)))
        menu.popup(point)

    async def _clean_up(self, name: str, workers: list[Chat]) -> None:
        from roost.ui.workers.clean_up import CleanUp

        chats = self._link.chats
        family = with_their_own((chats[each.id] for each in workers if each.id in chats), chats)
        await self._work.alone(CleanUp.SUBJECT, lambda: CleanUp(self._window, self._link, name, family).ask())
