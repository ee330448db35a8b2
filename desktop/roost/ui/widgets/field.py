"""Text fields, and the Enter that belongs to an input method."""

import time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from roost.ui.theme.fonts import text_font

_SAME_KEYSTROKE_SECONDS = 0.05


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class InputMethodGuard(QObject):
    """Swallows the Enter that confirms composed text. Some input methods pass it on, before or after."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        self._is_composing = False
        self._has_had_its_enter = False
        self._confirmed_at = 0.0
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QInputMethodEvent):
            if self._is_composing and not event.preeditString() and not self._has_had_its_enter:
                self._confirmed_at = time.monotonic()
            self._is_composing, self._has_had_its_enter = bool(event.preeditString()), False
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_just_confirmed = time.monotonic() - self._confirmed_at < _SAME_KEYSTROKE_SECONDS
            self._confirmed_at, self._has_had_its_enter = 0, is_enter(event)
            return is_enter(event) and (self._is_composing or is_just_confirmed)
        elif event.type() == QEvent.Type.FocusOut:
            self._is_composing = False
        return False


class Field(QLineEdit):
    def __init__(self, placeholder: str = "", name: str = "") -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(name or placeholder)
        self.setFont(text_font(13))
        InputMethodGuard(self)
