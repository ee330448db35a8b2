"""Agents on the sandbox's PATH. Script a real one with `steps`, and a stand-in with `scripted.play`."""

import fcntl
from contextlib import closing

import pytest

from tests.support.agents.real_acp import RealJcode, RealOpenCode
from tests.support.agents.real_claude import RealClaude
from tests.support.agents.real_codex import RealCodex
from tests.support.agents.scripted import ScriptedAcp, ScriptedAgent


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
def opencode(sandbox):
    agent = RealOpenCode(sandbox)
    with closing(agent.model):
        yield agent


@pytest.fixture
def jcode(sandbox):
    agent = RealJcode(sandbox)
    with closing(agent.model):
        yield agent


@pytest.fixture(params=["codex", "claude", "opencode", "jcode"])
def any_real_agent(request):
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


@pytest.fixture
def scripted_acp(sandbox):
    """Already added in the sandbox's settings file."""
    return ScriptedAcp(sandbox)


@pytest.fixture(params=["codex", "claude", "acp"])
def any_scripted_agent(request):
    return request.getfixturevalue(f"scripted_{request.param}")


@pytest.fixture
def sign_in_port(tmp_path_factory):
    """Codex has one, so tests that run side by side take turns."""
    with (tmp_path_factory.getbasetemp().parent / "codex-sign-in").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
