"""Keys as the user's system writes and sends them."""

import sys

from PySide6.QtGui import QKeyEvent, QKeySequence

_LAST_LATIN = "\u024f"
_BY_PLACE = {0: "a", 2: "d", 15: "r"} if sys.platform == "darwin" else {38: "a", 40: "d", 27: "r"}


def key_name(key: str | QKeySequence) -> str:
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def letter_of(event: QKeyEvent) -> str:
    """A layout with no Latin letters, such as Russian, has Roost's one-letter keys where QWERTY has them."""
    text = event.text().lower()
    place = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    return _BY_PLACE.get(place, text) if text > _LAST_LATIN else text
