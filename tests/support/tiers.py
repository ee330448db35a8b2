"""Which tests `make test` leaves to `make test-slow`, so that it stays under ten minutes. CI runs both."""

import pytest

from tests.support.agents.fixtures import PROGRAMS

_COSTLY_FIXTURES = {*PROGRAMS, "cli"}


def starts_a_real_program(item):
    """An agent, or Roost as a process of its own. Either costs seconds."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    named = [value for name, value in parameters.items() if "scripted" not in name]
    is_named = "sandbox" in item.fixturenames and any(each in PROGRAMS for each in named)
    return is_named or not _COSTLY_FIXTURES.isdisjoint(item.fixturenames)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if starts_a_real_program(item) and not item.get_closest_marker("essential"):
            item.add_marker("slow")
