"""A real agent spawns a worker through `roost mcp`, waits for it and reads its result."""

import re
import subprocess

import pytest

from roost.host import processes
from roost.host.folders import OWN_COMMAND
from roost.host.settings_file import change_setting
from roost.model.agents import OWN_SERVER
from tests.support.agents.steps import Say, Use
from tests.support.outside import eventually

TASK, RESULT = "Count the herons", "There are seven herons."
MCP = (*OWN_COMMAND, "mcp")
OPTIONS = {
    "codex": {"required": True, "default_tools_approval_mode": "approve"},
    "claude": {"alwaysLoad": True},
}
BY_ITSELF = {
    "codex": ["exec", "--skip-git-repo-check", "Delegate"],
    "claude": ["-p", "Delegate", f"--allowedTools=mcp__{OWN_SERVER}"],
}


def field_in(request, name):
    """As the last result gave it."""
    return re.findall(f'"{name}":"(.*?)"', request.text)[-1]


def worker_in(request):
    return re.search('"id":"([0-9a-f]{32})"', request.text)[1]


def script_delegating(parent, builtin):
    """The worker is the built-in agent. The parent ends by saying the output that it was last given."""
    builtin.model.script([Say(RESULT)], when=TASK)
    parent.model.script(
        [Use(OWN_SERVER, "subagent_spawn", {"requestId": "one", "task": TASK, "model": builtin.id})],
        lambda request: [Use(OWN_SERVER, "subagent_wait", {"ids": [worker_in(request)]})],
        lambda request: [Use(OWN_SERVER, "subagent_status", {"id": worker_in(request)})],
        lambda request: [Say(field_in(request, "output"))],
    )


def register(sandbox, agent):
    agent.register(OWN_SERVER, MCP, env={"ROOST_HOME": str(sandbox.folders.data)}, **OPTIONS[agent.id])


def test_in_a_chat_that_roost_runs(sandbox, mcp_agent, builtin, cli):
    change_setting(sandbox.folders.settings, "worker_tools", True)
    change_setting(sandbox.folders.settings, "sleep_minutes", 0.001)
    if mcp_agent.id in OPTIONS:
        register(sandbox, mcp_agent)
    cli("trust", sandbox.project, "--yes")
    script_delegating(mcp_agent, builtin)
    answer = cli.json("ask", "--agent", mcp_agent.id, "--approve", "none", "Delegate")
    assert (answer["status"], answer["text"]) == ("completed", RESULT)
    assert answer["chat"] in field_in(mcp_agent.model.requests[-1], "ownerId")
    eventually(lambda: not processes.marked({processes.CHAT_VARIABLE: answer["chat"]}))  # it sleeps


@pytest.mark.essential
def test_in_the_program_by_itself(sandbox, real_agent, builtin, cli):
    register(sandbox, real_agent)
    cli.start("serve")  # one that Codex had to start would lack the variable with the worker's key
    eventually(sandbox.folders.socket.exists)
    cli("trust", sandbox.project, "--yes")
    script_delegating(real_agent, builtin)
    finished = subprocess.run(
        [real_agent.program, *BY_ITSELF[real_agent.id]],
        cwd=sandbox.project,
        env=sandbox.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=90,
        check=False,
    )
    assert (finished.returncode, finished.stdout.strip()) == (0, RESULT), finished.stderr
    assert [chat["status"] for chat in cli.json("chats")] == ["completed"]


def test_a_registered_server_gives_no_workers_to_a_chat_without_the_setting(
    sandbox, real_agent, builtin, cli
):
    register(sandbox, real_agent)
    cli("trust", sandbox.project, "--yes")
    spawn = Use(OWN_SERVER, "subagent_spawn", {"requestId": "one", "task": TASK, "model": builtin.id})
    real_agent.model.script([spawn])
    answer = cli.json("ask", "--agent", real_agent.id, "--approve", "all", "Delegate")
    assert answer["status"] == "completed"
    assert [chat["id"] for chat in cli.json("chats")] == [answer["chat"]]
