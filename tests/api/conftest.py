import asyncio

import pytest

from roost.api.instance import Instance
from tests.support.editor import StandInEditor


@pytest.fixture
def server(sandbox, roost, loop):
    sandbox.folders.socket.write_text("left by a Roost that was killed")
    server = Instance(sandbox.folders.socket, roost.service, asyncio.Event()).server
    loop.run_until_complete(server.start())
    yield server
    server.stop_listening()
    loop.run_until_complete(server.close())


@pytest.fixture
def editor(sandbox, server, loop):
    """Each call gives another window, not yet connected."""
    made = []

    def make():
        made.append(StandInEditor(sandbox))
        return made[-1]

    yield make
    for each in made:
        loop.run_until_complete(each.aclose())
