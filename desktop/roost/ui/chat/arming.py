"""The pause that keeps a key or a click meant for something else from answering a request."""

from PySide6.QtCore import QObject, QTimer, Signal

_PAUSE_MILLISECONDS = 400


class Arming(QObject):
    changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_armed = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(lambda: self._set(True))

    def restart(self) -> None:
        self._pause.start()
        self._set(False)

    def admits(self) -> bool:
        """An attempt that comes too early begins the pause anew, so that no run of them gets through."""
        if not self.is_armed:
            self.restart()
        return self.is_armed

    def _set(self, is_armed: bool) -> None:
        self.is_armed = is_armed
        self.changed.emit(is_armed)
