"""Up and Down walk through earlier prompts, from an empty box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor

from roost.model.chats import Prompt
from roost.model.operations.reading import RecallPrompt
from roost.ui.composer.editor import Editor
from roost.ui.composer.slash import as_typed
from roost.ui.open_chat import OpenChat


class Recall:
    def __init__(self, current: OpenChat, editor: Editor) -> None:
        self._current, self._editor = current, editor
        self._work = current.link.latest()
        self._back = 0
        self._recalled = ""

    def take_key(self, event: QKeyEvent) -> bool:
        is_up = event.key() == Qt.Key.Key_Up
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if not (is_plain and (is_up or event.key() == Qt.Key.Key_Down)):
            return False
        text = self._editor.text()
        if text and text != self._recalled:
            return False  # typed or edited, so it must not be replaced
        if self._editor.textCursor().movePosition(
            QTextCursor.MoveOperation.Up if is_up else QTextCursor.MoveOperation.Down
        ):
            return False
        self._work.start(self._show((self._back if text else 0) + (1 if is_up else -1), text))
        return True

    async def _show(self, back: int, replacing: str) -> None:
        current = self._current
        key = current.key
        prompt = (
            await current.link.run(RecallPrompt(current.project, current.id, back)) if back > 0 else Prompt()
        )
        if prompt is not None and (key, replacing) == (current.key, self._editor.text()):
            self._back, self._recalled = back, as_typed(prompt)
            self._editor.set_text(self._recalled)
