"""The box for a commit's message or a pull request's description."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.ui.composer.editor import Editor, framed
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.keys import key_name
from roost.ui.widgets.layout import column
from roost.ui.widgets.text import note


class MessageBox(QWidget):
    """Enter starts a new line here, since such a text has paragraphs."""

    def __init__(self, name: str, text: str, submit: Callable[[], None], outcome: str) -> None:
        super().__init__()
        self.editor = Editor(name, least_lines=3)
        self.editor.setPlaceholderText(name)
        self.editor.set_text(text)
        self.editor.key_takers.append(self._take_enter)
        self.editor.submitted.connect(submit)
        keys = key_name("Ctrl+Return")
        hint = [note(f"{keys} {outcome}.")] if outcome else []
        self.setLayout(column(framed(self.editor), *hint, spacing=2))
        self.setFocusProxy(self.editor)

    def required(self) -> str:
        if not (text := self.editor.text().strip()):
            self.setFocus()
            raise RoostError("Write a message for the commit.")
        return text

    def _take_enter(self, event: QKeyEvent) -> bool:
        if is_plain := is_enter(event) and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.editor.insertPlainText("\n")
            self.editor.ensureCursorVisible()
        return is_plain
