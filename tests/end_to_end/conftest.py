from contextlib import closing

import pytest

from tests.support.desktop import Desktop
from tests.support.outside import CommandLine, virtual_screen


@pytest.fixture
def screen(sandbox):
    with virtual_screen() as made:
        sandbox.environment |= {"DISPLAY": made.display, "XDG_RUNTIME_DIR": str(sandbox.folders.data)}
        yield made


@pytest.fixture
def desktop(sandbox, screen):
    with closing(Desktop(sandbox, screen)) as made:
        yield made


@pytest.fixture
def cli(sandbox):
    """Name `screen` before this one, so that Roost ends before its screen does."""
    sandbox.environment["SSH_CONNECTION"] = (
        "test"  # on a Mac, this is what keeps a verb from opening a window
    )
    with closing(CommandLine(sandbox)) as made:
        yield made
