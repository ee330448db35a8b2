import pytest

from tests.support.tasks import commit
from tests.ui.plan_chat.notes import CODE, plan


@pytest.fixture
def coded(sandbox, repository):
    commit(sandbox, CODE)
    return repository


@pytest.fixture
def planned(sandbox, coded):
    commit(sandbox, plan())
    return coded
