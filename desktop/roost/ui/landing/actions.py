"""What can be done with a chat's work. Each dialog is imported when it is first wanted."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.changes import Hunk
from roost.model.chats import Chat, Prompt
from roost.model.errors import RoostError
from roost.model.operations.landing import MendLanding
from roost.model.operations.parallel import RecreateWorktree
from roost.model.operations.undoing import Redo
from roost.ui.link import Link
from roost.ui.navigator import Navigator


class WorkActions:
    def __init__(self, window: QWidget, link: Link, navigator: Navigator) -> None:
        self._window, self._link, self._navigator = window, link, navigator
        self._occupied: set[str] = set()

    async def changes(self, chat: Chat) -> None:
        self._navigator.show_changes(chat.id)

    async def compare(self, chat: Chat) -> None:
        if not self.has_peers(chat):
            raise RoostError("No other chat of this project began with the same prompt.")
        self._navigator.compare(chat.id)

    def has_peers(self, chat: Chat) -> bool:
        others = (each for each in self._link.chats.values() if each.id != chat.id)
        return bool(chat.prompt_key) and any(
            (each.project, each.prompt_key) == (chat.project, chat.prompt_key) for each in others
        )

    async def undo(
        self, chat: Chat, number: int | None = None, path: str | None = None, hunk: Hunk | None = None
    ) -> None:
        from roost.ui.landing.undo import undo

        await self.alone(chat.id, partial(undo, self._window, self._link, chat, number, path, hunk))

    async def undo_all(self, chat: Chat) -> None:
        from roost.ui.landing.undo import undo

        await self.alone(chat.id, partial(undo, self._window, self._link, chat, 0, onwards=True))

    async def redo(self, chat: Chat, undo: str | None = None) -> None:
        await self.alone(chat.id, partial(self._link.run, Redo(chat.id, undo)))

    async def rewind(self, chat: Chat, number: int, take_back: Callable[[Prompt], None]) -> None:
        from roost.ui.landing.rewind import rewind

        await self.alone(chat.id, partial(rewind, self._window, self._link, chat, number, take_back))

    async def commit(self, chat: Chat) -> None:
        from roost.ui.landing.commit import commit

        await self.alone(chat.id, partial(commit, self._window, self._link, chat))

    async def update(self, chat: Chat) -> None:
        from roost.ui.landing.update import update

        await self.alone(chat.id, partial(update, self._window, self._link, chat))

    async def land(self, chat: Chat) -> None:
        """Shows the landing instead, if one is under way or has failed."""
        from roost.ui.landing.land import land

        await self.alone(chat.id, partial(land, self._window, self._link, chat))

    async def mend(self, chat: Chat) -> None:
        await self.alone(chat.id, partial(self._link.run, MendLanding(chat.id)))

    async def pull_request(self, chat: Chat) -> None:
        from roost.ui.landing.pull_request import pull_request

        await self.alone(chat.id, partial(pull_request, self._window, self._link, chat))

    async def recreate(self, chat: Chat) -> None:
        await self.alone(chat.id, partial(self._link.run, RecreateWorktree(chat.id)))

    async def clean_up(self, project: str) -> None:
        from roost.ui.landing.clean_up import CleanUp

        await self.alone(project, lambda: CleanUp(self._window, self._link, project).ask())

    async def alone(self, subject: str, work: Callable[[], Awaitable[object]]) -> None:
        """A double click does it once, and a dialog that was put away comes back instead."""
        from roost.ui.work_dialog import WorkDialog

        if subject in self._occupied:
            WorkDialog.bring_back(self._window, subject)
            return
        self._occupied.add(subject)
        self._link.told.emit(None)  # whatever was last said is about to be out of date
        try:
            await work()
        finally:
            self._occupied.remove(subject)
