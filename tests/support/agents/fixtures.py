"""Agents on the sandbox's PATH. Script a real one with `steps`, and a stand-in with `scripted.play`."""

from contextlib import closing

import pytest

from tests.support.agents.real import RealClaude, RealCodex
from tests.support.agents.scripted import ScriptedAgent


@pytest.fixture
def codex(sandbox):
    agent = RealCodex(sandbox)
    with closing(agent.model):
        yield agent


@pytest.fixture
def claude(sandbox):
    agent = RealClaude(sandbox)
    with closing(agent.model):
        yield agent


@pytest.fixture(params=["codex", "claude"])
def real_agent(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def scripted_codex(sandbox):
    return ScriptedAgent(sandbox, "codex")


@pytest.fixture
def scripted_claude(sandbox):
    return ScriptedAgent(sandbox, "claude")


@pytest.fixture(params=["codex", "claude"])
def scripted_agent(request):
    return request.getfixturevalue(f"scripted_{request.param}")
