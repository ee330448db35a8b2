"""Redrawing once for a burst of changes."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_A_FRAME = 16


class Soon(QTimer):
    """Asking again does not put it off, so steady changes cannot starve it."""

    def __init__(
        self, parent: QObject | None, act: Callable[[], object], milliseconds: int = _A_FRAME
    ) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(act)

    def ask(self) -> None:
        if not self.isActive():
            self.start()
