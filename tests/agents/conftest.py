import pytest

from tests.support.agents.driver import Driver


@pytest.fixture
def driver(sandbox, loop):
    made = Driver(sandbox)
    yield made
    loop.run_until_complete(made.close())
