import pytest

from tests.ui.tour.tourist import Tourist


@pytest.fixture
def desk(sandbox, monkeypatch):
    monkeypatch.setenv("HOME", str(sandbox.home))
    return Tourist(sandbox)
