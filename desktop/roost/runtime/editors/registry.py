"""The connected editor windows: which one has a folder, and calls to it."""

import asyncio
import logging
from contextlib import suppress

from roost.model.chats import Activity, Chat, TurnStatus
from roost.model.editor_calls import EditorCall, EditorLine, EditorNote, ReadText, ReplaceText, ShowStatus
from roost.model.editors import EditorWindow, window_on
from roost.model.errors import RoostError
from roost.model.events import ChatRemoved, EditorsChanged, Event
from roost.model.operations.editing import ListEditors, TrackEditor
from roost.runtime.chats import Chats
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal

log = logging.getLogger(__name__)

_NEEDING_THE_USER = (Activity.NEEDS_APPROVAL, Activity.NEEDS_ANSWER)


class Editors:
    """It is also the `Buffers` that agents are handed."""

    def __init__(self, journal: Journal, chats: Chats) -> None:
        self._journal = journal
        self._chats = chats
        self._windows: dict[EditorLine, EditorWindow] = {}
        self._status = ShowStatus()
        self._has_one = asyncio.Event()
        journal.subscribe(self._on_event)

    @property
    def windows(self) -> tuple[EditorWindow, ...]:
        return tuple(self._windows.values())

    def line_to(self, *folders: str) -> EditorLine | None:
        """To the window on the first of these folders that has one."""
        found = next(filter(None, (window_on(folder, self.windows) for folder in folders)), None)
        return next((line for line, window in self._windows.items() if window is found), None)

    def lines(self, folder: str) -> list[EditorLine]:
        """To every window: the one on this folder first, and then the last used."""
        own = self.line_to(folder)
        return sorted(self._windows, key=lambda line: (line is not own, -self._windows[line].focused_at))

    async def wait_for_one(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._has_one.wait()

    async def try_call(self, call: EditorCall, *folders: str) -> bool:
        """False leaves it to the caller: no window is on these folders, or it refused, went or was slow."""
        if not (line := self.line_to(*folders)):
            return False
        try:
            await line.call(call)
        except RoostError as error:
            log.info("The editor did not take %s: %s", type(call).__name__, error)
            return False
        return True

    def tell(self, note: EditorNote, *folders: str) -> None:
        if line := self.line_to(*folders):
            line.tell(note)

    async def read(self, path: str) -> str | None:
        if (line := self._holder_of(path)) and path in self._windows[line].unsaved_files:
            with suppress(RoostError):
                return text if isinstance(text := await line.call(ReadText(path)), str) else None
        return None

    async def edit(self, path: str, before: str, after: str) -> bool:
        if not (line := self._holder_of(path)):
            return False
        try:
            was_applied = await line.call(ReplaceText(path, before, after))
        except RoostError:
            return False
        if not was_applied:
            raise RoostError(f"{path} has changed in the editor since it was read. Read it again.")
        return True

    @handles
    async def _track(self, track: TrackEditor) -> None:
        if track.window:
            is_new = track.line not in self._windows
            self._windows[track.line] = track.window
            if is_new:
                self._tell_status()
        else:
            self._windows.pop(track.line, None)
        if self._windows:
            self._has_one.set()
        else:
            self._has_one.clear()
        self._journal.announce(EditorsChanged(self.windows))

    @handles
    async def _list(self, _: ListEditors) -> tuple[EditorWindow, ...]:
        return self.windows

    def _holder_of(self, path: str) -> EditorLine | None:
        ranks = {
            line: (path in window.unsaved_files, window.focused_at)
            for line, window in self._windows.items()
            if path in window.unsaved_files or path in window.open_files
        }
        return max(ranks, key=ranks.__getitem__, default=None)

    def _on_event(self, event: Event) -> None:
        is_news = self._windows and isinstance(event, Chat | ChatRemoved)
        if is_news and self._current_status() != self._status:
            self._tell_status()

    def _tell_status(self) -> None:
        self._status = self._current_status()
        for line in self._windows:
            line.tell(self._status)

    def _current_status(self) -> ShowStatus:
        working = [chat for chat in self._chats if chat.status is TurnStatus.RUNNING]
        return ShowStatus(
            tuple(chat.title for chat in working if chat.activity not in _NEEDING_THE_USER),
            tuple(chat.title for chat in working if chat.activity in _NEEDING_THE_USER),
        )
