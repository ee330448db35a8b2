import asyncio

import pytest
import qasync

from roost.model.settings import Settings
from roost.ui.theme import look


@pytest.fixture
def loop(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    look.apply(Settings())
    with qasync.QEventLoop(qapp) as qt_loop:
        asyncio.set_event_loop(qt_loop)
        yield qt_loop
    asyncio.set_event_loop(None)
