"""Roost's own MCP server in each real agent: listed at once, never asked about, and not to be imitated."""

import json
from pathlib import Path

import pytest
import tomlkit

from roost.host import processes
from roost.model.agents import OWN_SERVER, ToolServer
from roost.model.chats import Access
from roost.model.items import ItemKind
from roost.model.reports import Asked
from tests.support.agents import scripted
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.steps import Use
from tests.support.waiting import until

MCP_SERVER = Path(scripted.__file__).parent / "scripted_process/mcp_server.py"
TOOL = "subagent_health"


def command(sandbox, stamp, tool=TOOL):
    return (sandbox.python, str(MCP_SERVER), str(sandbox.folder("stamps") / stamp), tool)


def stamps(sandbox):
    """What each server that was called knew as its chat."""
    return {path.name: path.read_text() for path in sandbox.folder("stamps").iterdir()}


def own(sandbox):
    marker = sandbox.launcher().chat_marker("chat-0")
    return ToolServer(OWN_SERVER, command(sandbox, "own"), marker, is_roosts=True)


@pytest.mark.parametrize("access", Access)
async def test_it_wins_over_a_registered_one_and_is_called_unasked(driver, sandbox, mcp_agent, access):
    if mcp_agent.id != "own":  # the built-in agent has no configuration of its own
        mcp_agent.register(OWN_SERVER, command(sandbox, "registered"))
    demo = ToolServer("demo", command(sandbox, "demo", "stamp"))
    servers = (demo, own(sandbox))
    mcp_agent.model.script([Use(OWN_SERVER, TOOL)], [Use("demo", "stamp")])
    is_worker = access is Access.WRITE
    chat = await driver.open(mcp_agent, access=access, tool_servers=servers, is_worker=is_worker)
    at_first = processes.marked(chat.marker)
    await chat.turn("go", answering=DENY)
    assert TOOL in json.dumps(mcp_agent.model.requests[0].body["tools"])
    assert stamps(sandbox) == {"own": "chat-0"}
    assert not any("roost" in asked.request.subject for asked in chat.all(Asked))
    [server] = [each for each in processes.marked(chat.marker) if tuple(each.cmdline()) == servers[1].command]
    assert server in at_first  # a later one would pass for background work, and keep the session awake
    await chat.close()
    await until(lambda: not processes.is_alive(server))


@pytest.mark.parametrize("mcp_agent", ["codex", "claude", "opencode"], indirect=True)
async def test_a_registered_one_is_off_or_knows_its_chat(driver, sandbox, mcp_agent):
    mcp_agent.register(OWN_SERVER, command(sandbox, "registered"))
    mcp_agent.model.script([Use(OWN_SERVER, TOOL)])
    await (await driver.open(mcp_agent)).turn("go", answering=ALLOW)
    assert stamps(sandbox) == ({"registered": "chat-0"} if mcp_agent.id == "claude" else {})


async def test_codex_starts_no_roost_mcp_under_another_name(driver, sandbox, codex):
    roost = sandbox.script("roost", f"touch {sandbox.folder('stamps')}/started")
    codex.register("helpers", (str(roost), "mcp"), required=True)
    await (await driver.open(codex)).turn("go")
    assert not stamps(sandbox)


@pytest.mark.parametrize(
    "entry",
    [
        {"url": "http://127.0.0.1:1"},
        {"command": "a", "enabled_tools": []},
        {"command": "a", "env": {"PYTHONHOME": "/"}},
    ],
)
async def test_codex_merges_no_other_entry_into_it(driver, sandbox, codex, entry):
    codex.config.write_text(codex.config.read_text() + tomlkit.dumps({"mcp_servers": {OWN_SERVER: entry}}))
    codex.model.script([Use("roost_own", TOOL)])
    await (await driver.open(codex, tool_servers=(own(sandbox),))).turn("go")
    assert stamps(sandbox) == {"own": "chat-0"}


@pytest.mark.parametrize(("name", "is_injected"), [("roost__x", True), (OWN_SERVER, False)])
async def test_claude_asks_for_a_projects_server_of_a_like_name(driver, sandbox, claude, name, is_injected):
    program, *arguments = command(sandbox, "project")
    servers = {name: {"command": program, "args": arguments, "alwaysLoad": True}}
    (sandbox.project / ".mcp.json").write_text(json.dumps({"mcpServers": servers}))
    claude.model.script([Use(name, TOOL)])
    chat = await driver.open(claude, tool_servers=(own(sandbox),) * is_injected)
    await chat.turn("go", answering=DENY)
    assert len(chat.all(Asked)) == 1 and not stamps(sandbox)


async def test_opencode_asks_for_another_servers_tool_of_the_same_full_name(driver, sandbox, opencode):
    opencode.register("roost_subagent", command(sandbox, "other", "spawn"))
    opencode.model.script([Use(OWN_SERVER, "subagent_spawn")])
    chat = await driver.open(opencode, tool_servers=(own(sandbox),))
    await chat.turn("go", answering=DENY)
    assert len(chat.all(Asked)) == 1 and not stamps(sandbox)


async def test_jcode_goes_on_without_it(driver, sandbox, jcode):
    chat = await driver.open(jcode, tool_servers=(own(sandbox),))
    await chat.turn("go")
    assert [each.text for each in chat.all(ItemKind.NOTICE)] == [
        "Jcode did not accept these MCP servers, and works without them: roost."
    ]
