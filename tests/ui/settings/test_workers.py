import asyncio
import json
import shlex
import shutil
import subprocess

import pytest
from PySide6.QtWidgets import QApplication

from roost.host.folders import OWN_COMMAND, Folders
from roost.host.settings_file import read_settings
from roost.model.errors import RoostError
from roost.model.operations.registering import CheckConnection
from roost.model.operations.system import ChangeSetting
from tests.support.waiting import until


async def open_settings(desk):
    await desk.open()
    await desk.click("Settings")


async def listed_by(agent, sandbox):
    options = {"env": sandbox.environment, "cwd": sandbox.project, "stderr": subprocess.STDOUT, "text": True}
    return await asyncio.to_thread(subprocess.check_output, [agent.program, "mcp", "list"], **options)


async def photograph(desk, name, button):
    for look, width in (("light", 1280), ("dark", 720)):
        await desk.link.run(ChangeSetting("appearance", look))
        desk.window.resize(width, 800)
        await desk.photograph(f"{name}-{look}")
        await until(lambda: desk.button(button))
        await desk.photograph(f"{name}-{look}")


async def test_workers_are_granted_things_one_at_a_time(codex, desk, sandbox):
    def saved():
        return read_settings(sandbox.folders.settings)

    await open_settings(desk)
    await desk.click("Let Roost's chats start workers")
    await until(lambda: saved().worker_tools)
    assert not desk.button("Let workers ask to run commands")
    await desk.click("Let workers edit files")
    await desk.click("Let workers ask to run commands")
    await until(lambda: saved().worker_writes and saved().worker_shell)

    model = desk.link.agents["codex"].probe.models[-1]
    for entry, value, shown in (
        (model.name, f"codex/{model.id}", f"Codex · {model.name}"),
        ("Codex's default", "codex", "Codex"),
        ("Auto", "", "Auto"),
    ):
        await desk.pick("Default worker model", entry)
        await until(lambda value=value, shown=shown: saved().worker_model == value and desk.button(shown))
    await photograph(desk, "worker-settings", "Register: Claude Code")


async def test_registering_checking_and_unregistering(real_agent, desk, sandbox):
    name = real_agent.name
    trusted = {str(sandbox.project): {"hasTrustDialogAccepted": True}}  # or Claude Code starts no server
    (sandbox.home / ".claude.json").write_text(json.dumps({"projects": trusted}))
    await open_settings(desk)
    await desk.click(f"Register: {name}")
    await desk.sees(f"{name} has the tools from its next start.")
    listed = await listed_by(real_agent, sandbox)
    assert shlex.join([*OWN_COMMAND[1:], "mcp"]) in listed
    assert {"codex": "enabled", "claude": "Connected"}[real_agent.id] in listed

    await desk.click(f"Check connection: {name}")
    await desk.sees(f" tools. Workers can start in {sandbox.project}.")
    await desk.click("Copy the test prompt")
    assert "call `subagent_health` through MCP" in QApplication.clipboard().text()
    await photograph(desk, f"registered-{real_agent.id}", "Copy the server command")

    await desk.click(f"Unregister: {name}")
    await until(lambda: desk.button(f"Register: {name}"))
    assert "Connected, with" not in desk.text()
    assert "No MCP servers configured" in await listed_by(real_agent, sandbox)


@pytest.mark.slow
async def test_any_other_client_gets_a_command_that_connects_even_outside_a_project(desk, sandbox):
    await open_settings(desk)
    shutil.rmtree(sandbox.project)
    await desk.click("Copy the server command")
    copied = shlex.split(QApplication.clipboard().text())
    assert copied == ["/usr/bin/env", f"ROOST_HOME={sandbox.folders.data}", *OWN_COMMAND, "mcp"]
    await desk.click("Check connection: Any other MCP client")
    await desk.sees(" tools. Workers run only in a project that you have trusted.")


async def test_a_repair_that_failed_is_offered_with_its_cause(desk, sandbox):
    config = sandbox.home / ".codex" / "config.toml"
    await open_settings(desk)
    await desk.click("Register: Codex")
    await desk.sees(f"Registered · {config}")
    await desk.close()
    moved = shutil.move(sandbox.folders.data, sandbox.root / "moved")
    sandbox.folders, sandbox.environment["ROOST_HOME"] = Folders(moved, moved), str(moved)
    config.chmod(0o444)
    (sandbox.home / ".claude.json").write_text("{oops")

    await open_settings(desk)
    await desk.sees("Registered at Roost's old place")
    await desk.sees(".claude.json has a mistake")
    assert not desk.button("Check connection: Codex")
    with pytest.raises(RoostError, match="Repair the entry first"):
        await desk.link.run(CheckConnection("codex"))
    await desk.click("Repair: Codex")
    await desk.sees("config.toml is read-only")
    await photograph(desk, "registering-trouble", "Copy the server command")
    config.chmod(0o644)
    await desk.click("Repair: Codex")
    await desk.sees(f"Registered · {config}")
    assert str(moved) in config.read_text()


async def test_the_keyboard_reaches_the_clients_in_the_order_that_they_are_shown(desk):
    await open_settings(desk)
    (await until(lambda: desk.button("Register: Codex"))).setFocus()
    desk.press("Return")
    await until(lambda: QApplication.focusWidget().accessibleName() == "Unregister: Codex")
    assert desk.tab_through(2) == ["Register: Claude Code", "Check connection: Any other MCP client"]
