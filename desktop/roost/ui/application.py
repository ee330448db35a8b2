"""The Qt application and its asyncio loop."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QEvent, Qt, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from roost.host.folders import Folders
from roost.host.settings_file import read_appearance
from roost.model.settings import Settings
from roost.ui.event_loop import EventLoop
from roost.ui.garbage import collect_garbage_here
from roost.ui.theme import look

log = logging.getLogger(__name__)

_NO_DISPLAY = "Neither DISPLAY nor WAYLAND_DISPLAY is set. `roost --help` lists verbs that need no window."


class Application(QApplication):
    quit_asked = Signal()  # by the Dock, or as the user logs out
    reopened = Signal()  # by a click in the Dock, with no window open

    def __init__(self) -> None:
        with _explaining_a_failed_start():
            super().__init__(["roost"])
        if sys.platform == "darwin":
            self.applicationStateChanged.connect(self._on_state_change)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Quit:
            return super().event(event)
        event.ignore()  # Qt would close the window, which only hides it in the tray
        self.quit_asked.emit()
        return True

    def _on_state_change(self, state: Qt.ApplicationState) -> None:
        is_active = state is Qt.ApplicationState.ApplicationActive
        if is_active and not any(window.isVisible() for window in self.topLevelWindows()):
            self.reopened.emit()


@contextmanager
def _explaining_a_failed_start() -> Iterator[None]:
    """Where the display cannot be reached, Qt would abort and advise reinstalling."""
    said: list[str] = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        if kind is QtMsgType.QtFatalMsg:
            from roost.host.environment import has_desktop  # too slow an import for the first paint

            # With no display at all, Qt blames a library that is not missing.
            causes = said if has_desktop(os.environ) else [_NO_DISPLAY]
            print("roost: No window can be opened on this display.", *causes, sep="\n", file=sys.stderr)
            os._exit(1)
        said.append(message)

    qInstallMessageHandler(hear)
    yield
    qInstallMessageHandler(None)
    sys.stderr.writelines(f"{message}\n" for message in said)


def run_application(folders: Folders, main: Callable[[Application], Coroutine[Any, Any, None]]) -> None:
    app = Application()
    app.setApplicationName("Roost")
    app.setDesktopFileName("roost")
    app.setQuitOnLastWindowClosed(False)
    collect_garbage_here()
    sys.excepthook = lambda *error: log.error("Unexpected failure", exc_info=error)
    look.apply(Settings(read_appearance(folders.settings)))
    with EventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        loop.run_until_complete(main(app))
