import asyncio
import json
import subprocess
import sys
import time

import pytest
import tomlkit

from roost.model import limits
from roost.model.errors import Problem, RoostError
from roost.model.operations.accounts import BeginSignIn
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ReadDetail
from roost.model.operations.registering import RegisterServer
from roost.model.operations.system import CheckAgents, ListAgents
from roost.model.registering import ServerEntry
from roost.runtime.handshake import shake_hands
from tests.limits.test_builtin import SLEEPER
from tests.support.agents.scripted import big_line, play, request, say, wait_for
from tests.support.agents.steps import Call
from tests.support.running import said
from tests.support.waiting import until

ENVELOPE = 1000  # more bytes than any scripted agent puts around an output


async def test_a_line_from_an_agent(sandbox, any_scripted_agent, roost):
    agent, gate = any_scripted_agent, sandbox.root / "gate"
    bystander = await roost.ask(play(wait_for(gate), say("unharmed")), agent, read_only=True)
    over = await roost.ended(await roost.ask(play(say("so far"), big_line(limits.AGENT_LINE_BYTES)), agent))
    assert (said(over), over.turn.problem.message) == (
        "so far",
        f"{agent.name} sent a message of more than 64 MiB.",
    )
    longest = play(big_line(limits.AGENT_LINE_BYTES - ENVELOPE))
    under = await roost.ended(await roost.ask(longest, chat=over.turn.chat))
    assert under.turn.status == "completed"
    assert len((await roost.run(ReadDetail(under.turn.id, under.items[-1].index))).output) > 10 * limits.MIB
    gate.touch()
    assert said(await roost.ended(bystander)) == "unharmed"


async def test_a_file_that_an_acp_agent_reads(sandbox, scripted_acp, roost):
    for name, over in (("under", ""), ("over", "x")):
        (sandbox.project / name).write_text("\n" * (limits.ATTACHMENT_BYTES - 4) + "last" + over)
    last = limits.ATTACHMENT_BYTES - 3
    reads = (request("fs/read_text_file", path=name, line=last) for name in ("over", "under"))
    refusal, content = said(await roost.ended(await roost.ask(play(*reads), scripted_acp))).split("\n")
    assert "up to 20 MiB" in refusal and json.loads(content) == {"content": "last"}


async def test_a_slow_start(sandbox, any_scripted_agent, roost, monkeypatch):
    def takes(seconds):
        sandbox.script(agent.id, f'sleep {seconds}; exec {program} "$@"')

    agent = any_scripted_agent
    program = (sandbox.bin / agent.id).rename(sandbox.root / "program")
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 2)
    takes(limits.AGENT_REPLY_SECONDS + 0.5)
    over = await roost.ended(await roost.ask("precious", agent))
    assert f"{agent.name} did not answer within 2 seconds." in over.turn.problem.message
    takes(limits.AGENT_REPLY_SECONDS - 0.8)
    assert said(await roost.ended(await roost.run(Ask.again(over.turn)))) == "You said: precious"


class LatePage(dict):
    """JSON that the scripted service takes a while to write."""

    seconds = 0

    def items(self):
        time.sleep(self.seconds)
        return super().items()


async def test_a_slow_read_of_usage(codex, roost):
    async def used(percent, seconds):
        codex.has_usage((300, percent, time.time() + 7200))
        page = codex.model.pages["/wham/usage"] = LatePage(codex.model.pages["/wham/usage"])
        page.seconds = seconds
        (status,) = (each for each in await roost.run(CheckAgents("codex")) if each.info.id == "codex")
        assert status.readiness == "ready"
        return [window.used_percent for window in status.usage.windows]

    codex.subscribe()
    assert await used(10, limits.USAGE_SECONDS - 1) == [10]
    assert await used(20, limits.USAGE_SECONDS + 0.5) == [10]
    assert await used(30, 0) == [30]


async def test_a_slow_sign_in(sign_in_port, codex, roost, monkeypatch):
    async def is_signed_in():
        return any(each.probe and each.probe.account for each in await roost.run(ListAgents()))

    codex.sign_out()
    monkeypatch.setattr(limits, "SIGN_IN_SECONDS", 3)
    await roost.run(BeginSignIn("codex"))
    (problem,) = await until(lambda: [each for each in roost.events if isinstance(each, Problem)])
    assert problem.message == "The sign-in was not finished within 0.05 minutes."
    address = (await roost.run(BeginSignIn("codex"))).sign_in.address
    await asyncio.sleep(limits.SIGN_IN_SECONDS - 1.2)
    await asyncio.to_thread(codex.come_back_from_browser, address)
    await until(is_signed_in)


async def test_a_slow_server_in_check_connection(sandbox, monkeypatch):
    """Nothing can slow `roost mcp` itself, so the entry is of a server that gives the same answers."""

    def checked(seconds):
        health = {"content": [{"text": json.dumps({"ready": True, "workspaceRoot": "/"})}]}
        results = ({}, {"tools": [{"name": "subagent_health"}]}, health)
        replies = "\n".join(json.dumps({"id": at, "result": each}) for at, each in enumerate(results, 1))
        server = sandbox.script("server", f"sleep {seconds}; cat <<'END'\n{replies}\nEND\ncat >/dev/null")
        return shake_hands(ServerEntry((str(server),)), "/", sandbox.environment)

    monkeypatch.setattr(limits, "MCP_START_SECONDS", 2)
    with pytest.raises(RoostError, match="did not answer within 2 seconds"):
        await checked(limits.MCP_START_SECONDS + 0.5)
    assert (await checked(limits.MCP_START_SECONDS - 0.7)).is_ready


async def test_the_waits_that_codex_keeps_for_a_registered_server(sandbox, codex, roost):
    """Codex enforces them, from the entry that Roost wrote. Here that entry's numbers are made smaller."""

    def run(start, *calls):
        (server := sandbox.root / "server.py").write_text(f"import time; time.sleep({start})\n{SLEEPER}")
        entry.update(command=sys.executable, args=[str(server)], required=True)
        codex.config.write_text(tomlkit.dumps(config))
        codex.model.script(*([Call("sleep", {"seconds": each}, "mcp__roost")] for each in calls))
        command = [codex.program, "exec", "--skip-git-repo-check", "Go"]
        options = {"cwd": sandbox.project, "env": sandbox.environment, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, text=True, **options)

    await roost.run(RegisterServer("codex"))
    entry = (config := tomlkit.parse(codex.config.read_text()))["mcp_servers"]["roost"]
    waits = (entry["startup_timeout_sec"], entry["tool_timeout_sec"])
    assert waits == (limits.MCP_START_SECONDS, limits.MCP_CALL_SECONDS)
    entry.update(startup_timeout_sec=2, tool_timeout_sec=2)
    late = run(2.5)
    assert late.returncode and "timed out" in late.stderr
    assert run(1, 2.2, 1.2).returncode == 0
    over, under = (each.text for each in codex.model.requests[1:])
    assert "timed out" in over and "Awake" not in over and "Awake" in under
