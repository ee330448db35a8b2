import pytest
from PySide6.QtGui import QGuiApplication

from tests.support.waiting import until
from tests.ui.transcript.stage import Stage


@pytest.fixture
def stage(sandbox):
    return Stage(sandbox)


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
