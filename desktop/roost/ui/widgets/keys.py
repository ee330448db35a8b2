"""Keys as the user's system writes them."""

from PySide6.QtGui import QKeySequence


def key_name(key: str | QKeySequence) -> str:
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
