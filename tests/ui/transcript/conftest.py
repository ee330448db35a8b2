import gc

import pytest
from PySide6.QtGui import QGuiApplication

from tests.support.waiting import until
from tests.ui.transcript.stage import Stage


@pytest.fixture
def stage(sandbox):
    gc.collect()  # an earlier test's loop still has Qt timers, and must not be collected on a worker thread
    return Stage(sandbox)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """Closes the stage before pytest-qt handles Qt's events, which would run its tasks with no loop."""
    try:
        return (yield)
    finally:
        if stage := pyfuncitem.funcargs.get("stage"):
            pyfuncitem.funcargs["loop"].run_until_complete(stage.close())


@pytest.fixture
def copied(loop):
    """Waits for the clipboard to be filled, and empties it again."""
    clipboard = QGuiApplication.clipboard()
    clipboard.clear()

    async def take():
        text = await until(clipboard.text)
        clipboard.clear()
        return text

    return take
