"""Follows the changes of one chat, or of one of its turns, while somebody looks."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from roost.model.changes import Changes
from roost.model.chats import Chat, Turn
from roost.model.errors import Problem, RoostError
from roost.model.events import Event, TurnRemoved
from roost.model.operations.reviewing import ListWritingTurns, ReadChanges
from roost.model.review import Viewed, WritingTurn
from roost.ui.link import Link


class ChangesWatch(QObject):
    changed = Signal()

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self.id = ""
        self.number: int | None = None
        self.changes: Changes | None = None  # None until they have been read
        self.problem: Problem | None = None
        self.turns: list[WritingTurn] = []
        self._link, self._reading = link, link.latest()
        self._is_awake = self._is_stale = False
        self._read_for: object = None
        link.chat_changed.connect(self._on_chat)
        link.turn_changed.connect(self._on_turn)
        link.action_ended.connect(self._on_action)

    @property
    def chat(self) -> Chat | None:
        return self._link.chats.get(self.id)

    @property
    def turn(self) -> WritingTurn | None:
        return next((turn for turn in self.turns if turn.number == self.number), None)

    def follow(self, chat: str, number: int | None = None) -> None:
        if (chat, number) != (self.id, self.number):
            self._reading.cancel()
            self._reading = self._link.latest()  # the cancelled one counts as running for a moment yet
            self.turns = self.turns if chat == self.id else []
            self.id, self.number, self.changes, self.problem = chat, number, None, None
            self.changed.emit()
            self.look_again()

    def set_awake(self, is_awake: bool) -> None:
        self._is_awake = is_awake
        self.look_again()

    def stop(self) -> None:
        self._is_awake = False
        self._reading.cancel()

    def look_again(self) -> None:
        """A read is never cut short for the next, or a busy agent would keep the page empty."""
        self._is_stale = True
        if self._is_awake and not self._reading.is_running:
            self._reading.start(self._read())

    def take(self, event: Event) -> None:
        if isinstance(event, Viewed) and event.chat == self.id and self.changes:
            marked = (event.path, event.version)
            files = (
                replace(file, is_viewed=event.is_viewed) if (file.path, file.version) == marked else file
                for file in self.changes.files
            )
            self.changes = replace(self.changes, files=tuple(files))
            self.changed.emit()

    async def _read(self) -> None:
        while self._is_stale and self._is_awake and (chat := self.chat):
            self._is_stale, self._read_for = False, _what_moves_files(chat)
            try:
                self.turns = await self._link.run(ListWritingTurns(self.id))
                # The first time, a diff is shown without waiting for every file's lines to be counted.
                read = ReadChanges(self.id, self.number, is_counted=self.changes is not None)
                self.changes, self.problem = await self._link.run(read), None
                self._is_stale |= not read.is_counted and bool(self.changes.files)
            except RoostError as error:
                self.changes, self.problem = None, error.problem
            self.changed.emit()

    def _on_chat(self, changed: str) -> None:
        if changed == self.id and self.chat and _what_moves_files(self.chat) != self._read_for:
            self.look_again()

    def _on_turn(self, turn: Turn | TurnRemoved) -> None:
        if turn.chat == self.id and isinstance(turn, Turn) and turn.step and not turn.status.is_open:
            self.look_again()

    def _on_action(self, chat: str) -> None:
        if chat == self.id and (not self.turn or self.turn.is_running):
            self.look_again()


def _what_moves_files(chat: Chat) -> object:
    return chat.status, chat.turn_count, chat.undos, chat.worktree, chat.is_landing, chat.is_landed
