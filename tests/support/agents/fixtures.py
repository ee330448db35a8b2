"""Agents on the sandbox's PATH. Script a real one with `steps`, and a stand-in with `scripted.play`."""

import fcntl
from contextlib import closing

import pytest

from tests.support.agents.real_acp import RealJcode, RealOpenCode
from tests.support.agents.real_builtin import RealBuiltin
from tests.support.agents.real_claude import RealClaude
from tests.support.agents.real_codex import RealCodex
from tests.support.agents.scripted import ScriptedAcp, ScriptedAgent

PROGRAMS = ["codex", "claude", "opencode", "jcode"]
BUILTINS = ["builtin", "builtin_anthropic", "builtin_gemini"]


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


@pytest.fixture
def builtin(sandbox):
    """On an OpenAI-compatible endpoint, and already added in the sandbox's settings file."""
    yield from RealBuiltin(sandbox, "openai").serving()


@pytest.fixture
def builtin_anthropic(sandbox):
    yield from RealBuiltin(sandbox, "anthropic").serving()


@pytest.fixture
def builtin_gemini(sandbox):
    yield from RealBuiltin(sandbox, "gemini").serving()


@pytest.fixture(params=BUILTINS)
def any_builtin(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=PROGRAMS)
def any_program(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["codex", "claude", "opencode", "builtin"])
def mcp_agent(request):
    """One that takes MCP servers."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=[*PROGRAMS, *BUILTINS])
def any_real_agent(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["codex", "claude", *BUILTINS])
def rich_agent(request):
    """One that can do what ACP has no words for."""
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
