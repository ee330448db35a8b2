"""The Qt application and its asyncio loop."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import QAbstractEventDispatcher
from PySide6.QtWidgets import QApplication

from roost.host.folders import Folders
from roost.host.settings_file import read_appearance
from roost.model.settings import Settings
from roost.ui.event_loop import EventLoop
from roost.ui.theme import look

log = logging.getLogger(__name__)


def run_application(folders: Folders, main: Callable[[], Coroutine[Any, Any, None]]) -> None:
    app = QApplication(["roost"])
    app.setApplicationName("Roost")
    app.setDesktopFileName("roost")
    app.setQuitOnLastWindowClosed(False)
    collect_garbage_here()
    sys.excepthook = lambda *error: log.error("Unexpected failure", exc_info=error)
    look.apply(Settings(read_appearance(folders.settings)))
    with EventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        loop.run_until_complete(main())


def collect_garbage_here() -> None:
    """Python collects cycles on whichever thread allocates, and a Qt object that dies off its own crashes."""
    gc.disable()
    QAbstractEventDispatcher.instance().aboutToBlock.connect(_collect_if_due)


def _collect_if_due() -> None:
    young, middle, old = gc.get_count()
    if young > 5000:
        gc.collect(2 if old > 30 else 1 if middle > 10 else 0)
