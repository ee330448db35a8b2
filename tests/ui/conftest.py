import asyncio
import gc

import pytest
from PySide6.QtGui import QDesktopServices

from roost.model.settings import Settings
from roost.ui.event_loop import EventLoop
from roost.ui.garbage import collect_garbage_here
from roost.ui.theme import look
from tests.support.desk import Desk


@pytest.fixture(scope="session")
def application(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    collect_garbage_here()
    yield qapp
    gc.unfreeze()
    gc.collect()
    gc.enable()


@pytest.fixture
def loop(application):
    look.apply(Settings())
    with EventLoop(application) as qt_loop:
        asyncio.set_event_loop(qt_loop)
        yield qt_loop
    asyncio.set_event_loop(None)


@pytest.fixture
def desk(sandbox, monkeypatch):
    monkeypatch.setenv("HOME", str(sandbox.home))  # where Qt's file dialog starts, and keeps its history
    desk = Desk(sandbox)
    for scheme in ("http", "https"):
        QDesktopServices.setUrlHandler(scheme, desk.browser, "visit")
    yield desk
    for scheme in ("http", "https"):
        QDesktopServices.unsetUrlHandler(scheme)
