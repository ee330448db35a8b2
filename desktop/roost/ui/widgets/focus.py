"""Showing a window again."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget


def show_afresh(window: QWidget) -> None:
    """Under X11 Qt lets go of a hidden window's focus late, and never activates one that returns sooner."""
    if window.isHidden() and (handle := window.windowHandle()) and handle == QGuiApplication.focusWindow():
        handle.destroy()
    window.show()
