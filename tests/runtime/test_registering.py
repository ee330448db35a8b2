import asyncio
import json
import shutil
import subprocess
import sys

import pytest

from roost.agents.claude.launch import launch
from roost.host.folders import OWN_COMMAND, Folders
from roost.host.program import Program
from roost.model import limits
from roost.model.agents import SessionSpec
from roost.model.chats import Access
from roost.model.errors import RoostError
from roost.model.operations.registering import (
    CheckConnection,
    ListRegistrations,
    RegisterServer,
    UnregisterServer,
)
from roost.model.operations.system import ChangeSetting
from roost.model.registering import ServerEntry
from roost.runtime.handshake import shake_hands
from tests.support.waiting import until

FILES = {"codex": ".codex/config.toml", "claude": ".claude.json"}
FOREIGN = {
    "codex": '[mcp_servers.roost]\nurl = "http://127.0.0.1:1/birds"\n',
    "claude": '{"mcpServers": {"roost": {"command": "birds"}}}',
}
each_client = pytest.mark.parametrize("agent", FILES)


async def states(roost):
    """This waits for a repair that is under way."""
    return {each.agent: each.state for each in (await roost.run(ListRegistrations())).clients}


async def restart_in(roost, name, transfer=shutil.move):
    await roost.close()
    data = roost.sandbox.root / name
    transfer(roost.sandbox.folders.data, data)
    roost.sandbox.folders = Folders(data, data)
    roost.sandbox.environment["ROOST_HOME"] = str(data)
    await roost.start()


@each_client
async def test_the_entry_follows_a_data_folder_that_moves_but_not_a_copy(roost, sandbox, agent):
    file = sandbox.home / FILES[agent]
    await roost.run(RegisterServer(agent))
    await restart_in(roost, "moved")
    assert (await states(roost))[agent] == "current"
    assert f'"{sandbox.root}/moved"' in (repaired := file.read_text())
    await restart_in(roost, "copy", shutil.copytree)
    assert (await states(roost))[agent] == "foreign"
    assert file.read_text() == repaired


@each_client
async def test_an_entry_that_the_user_removed_or_redirected_is_not_repaired(roost, sandbox, agent):
    file = sandbox.home / FILES[agent]
    await roost.run(RegisterServer(agent))
    file.write_text(wrapped := file.read_text().replace(sys.executable, "/my/wrapper"))
    await restart_in(roost, "moved")
    assert (await states(roost))[agent] == "foreign" and file.read_text() == wrapped
    file.unlink()
    await restart_in(roost, "again")
    assert (await states(roost))[agent] == "absent" and not file.exists()


@each_client
async def test_somebody_elses_entry_is_never_changed_or_started(roost, sandbox, agent):
    (file := sandbox.home / FILES[agent]).parent.mkdir(exist_ok=True)
    file.write_text(FOREIGN[agent])
    for operation in (RegisterServer, UnregisterServer, CheckConnection):
        with pytest.raises(RoostError, match="this Roost did not put there"):
            await roost.run(operation(agent))
    assert file.read_text() == FOREIGN[agent]


async def test_nothing_is_written_for_a_user_who_never_registered(roost, sandbox):
    await roost.restart()
    await roost.run(UnregisterServer("claude"))
    assert await states(roost) == {"codex": "absent", "claude": "absent"}
    assert not list(sandbox.home.iterdir())
    assert not (sandbox.folders.data / "registrations.json").exists()


async def test_each_set_up_is_registered_where_its_program_looks(real_agent, roost, sandbox):
    work, variable = sandbox.folder("home/work"), {"codex": "CODEX_HOME", "claude": "CLAUDE_CONFIG_DIR"}
    set_ups = {
        "work": {"environment": {variable[real_agent.id]: "$HOME/work"}},
        "same": {"name": "Same file"},
        "boxed": {"prefix": "env"},
    }
    for name, set_up in set_ups.items():
        await roost.run(ChangeSetting(f"agents.{name}", {"like": real_agent.id, **set_up}))
    await roost.run(RegisterServer("work"))
    assert await states(roost) == {"codex": "absent", "claude": "absent", "work": "current"}
    with pytest.raises(RoostError, match="cannot register"):
        await roost.run(RegisterServer("boxed"))
    asked = [real_agent.program, "mcp", "remove", "roost"]  # unlike `list`, this starts no server
    environment = sandbox.environment | {variable[real_agent.id]: str(work)}
    await asyncio.to_thread(subprocess.check_output, asked, env=environment, cwd=sandbox.project)
    assert (await states(roost))["work"] == "absent"


async def test_a_claude_code_that_was_running_keeps_the_entry_when_it_saves(claude, roost, sandbox):
    file = sandbox.home / FILES["claude"]
    file.write_text('{"mcpServers": {"docs": {"command": "/usr/bin/true"}}}')
    spec = SessionSpec(str(sandbox.project), Access.WRITE, {})
    running, _ = await launch(Program(sandbox.launcher(), "claude"), spec)
    try:
        await roost.run(RegisterServer("claude"))
        await running.call("mcp_toggle", serverName="docs", enabled=False)
        await until(lambda: "disabledMcpServers" in file.read_text())
    finally:
        await running.close()
    assert (await states(roost))["claude"] == "current"


async def test_an_entry_that_is_switched_off_is_repaired_and_stays_off(roost, sandbox):
    await roost.run(RegisterServer("codex"))
    with (sandbox.home / FILES["codex"]).open("a") as config:
        config.write("enabled = false\n")
    await restart_in(roost, "moved")
    assert (await states(roost))["codex"] == "disabled"


async def test_without_roost_home_the_entry_names_the_folders_that_roost_uses(roost, sandbox):
    await roost.close()
    del sandbox.environment["ROOST_HOME"]
    sandbox.folders = Folders(sandbox.folder("share/roost"), sandbox.folder("home/.config/roost"))
    sandbox.environment |= {"XDG_DATA_HOME": str(sandbox.root / "share"), "XDG_CONFIG_HOME": "/not/in/use"}
    await roost.start()
    await roost.run(RegisterServer("claude"))
    entry = json.loads((sandbox.home / ".claude.json").read_text())["mcpServers"]["roost"]
    assert [entry["command"], *entry["args"]] == [*OWN_COMMAND, "mcp"]
    assert entry["env"] == {"XDG_DATA_HOME": str(sandbox.root / "share")}


def answering(*results):
    replies = [json.dumps({"id": number, "result": each}) for number, each in enumerate(results, 1)]
    return "; ".join(f"read line; echo '{reply}'" for reply in replies) + "; cat >/dev/null"


@pytest.mark.parametrize(
    ("script", "message", "diagnostic"),
    [
        (None, "cannot be started: .*No such file", "server"),
        ('echo "key:$SECRET. mine:$MINE" >&2; exit 3', "ended before it answered", "key:. mine:1"),
        ("echo thinking >&2; cat >/dev/null", "did not answer within 2 seconds", "thinking"),
        (answering({}, {"tools": [{"name": "sing"}]}), "has no tool subagent_health", "sing"),
        (answering({}, {"tools": 5}), "does not understand", "TypeError"),
    ],
)
async def test_a_check_that_fails_says_why(sandbox, monkeypatch, script, message, diagnostic):
    monkeypatch.setattr(limits, "MCP_START_SECONDS", 2)
    server = sandbox.script("server", script) if script else sandbox.bin / "server"
    entry = ServerEntry((str(server),), other_variables={"MINE": "1"})
    with pytest.raises(RoostError, match=message) as failure:
        await shake_hands(entry, "/", sandbox.environment | {"SECRET": "dummy"})
    assert diagnostic in failure.value.problem.diagnostic
