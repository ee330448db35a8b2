"""Noticing that a chat has changed files, which outdates whatever was said of its work."""

from collections.abc import Callable

from roost.model.chats import Chat, Turn
from roost.model.events import ChatRemoved, Event
from roost.runtime.parts import Parts


class FileChanges:
    """Gives the chat's id after a turn that changed any, and after an undo or a redo."""

    def __init__(self, parts: Parts, on_change: Callable[[str], None]) -> None:
        self._on_change = on_change
        self._open_turns: set[str] = set()  # also those whose last checkpoint is still to come
        self._undos = {chat.id: chat.undos for chat in parts.chats}
        self.close = parts.journal.subscribe(self._on_event)

    def _on_event(self, event: Event) -> None:
        match event:
            case ChatRemoved(chat):
                self._undos.pop(chat, None)
            case Chat():
                before, self._undos[event.id] = self._undos.get(event.id, event.undos), event.undos
                if before != event.undos:
                    self._on_change(event.id)
            case Turn() if event.status.is_open or (event.step and not event.step.after):
                self._open_turns.add(event.id)
            case Turn() if event.id in self._open_turns:
                self._open_turns.remove(event.id)
                if event.step and event.step.files:
                    self._on_change(event.chat)
