"""ACP agents, MCP servers and containers, through the window."""

import json

from PySide6.QtWidgets import QApplication

from roost.host.settings_file import read_settings
from roost.model.settings import McpServer
from tests.support.agents.scripted import play, say_options, update
from tests.support.agents.steps import Run, Say
from tests.support.waiting import until


async def fill(desk, **fields):
    for name, text in fields.items():
        await desk.focus(name.replace("_", " "))
        desk.press("Ctrl+A")
        desk.type(text)


async def menu_of(desk, button):
    await desk.click(button)
    menu = await until(QApplication.activePopupWidget)
    return {action.text(): action.isEnabled() for action in menu.actions()}


async def test_an_agent_is_added_mended_used_changed_and_removed_in_settings(sandbox, scripted_acp, desk):
    sandbox.folders.settings.unlink()
    await desk.open()
    await desk.click("Settings")
    await desk.click("Add an ACP agent")
    await fill(desk, Id="Codex", Name="My agent", Command="acp", Environment="A='two words' oops")
    await desk.click("Save")
    await desk.sees("The id codex is taken.")
    await fill(desk, Id="Mine")
    await desk.click("Save")
    await desk.sees("'oops' has no =")
    await desk.photograph("agent-form")
    await fill(desk, Environment="A='two words'")
    desk.press("Return")
    await desk.sees("Found, not started yet")
    await desk.click("New chat")
    await desk.send("hello")
    await desk.reads("You said: hello")
    assert "My agent" in desk.transcript()
    await desk.click("Settings")
    await desk.click("Edit: My agent")
    await fill(desk, Context_size="8000")
    await desk.click("Save")
    await until(lambda: read_settings(sandbox.folders.settings).agents["mine"].context_size == 8000)
    assert read_settings(sandbox.folders.settings).agents["mine"].environment == {"A": "two words"}
    await desk.click("Add an MCP server")
    await fill(desk, Id="docs", Command_or_URL="http://127.0.0.1:1/mcp")
    await desk.click("Save")
    await until(lambda: desk.button("Edit: docs"))
    await desk.photograph("settings-agents")
    await desk.click("Remove: My agent")
    await desk.click("Remove")
    await desk.loses("My agent")
    kept = read_settings(sandbox.folders.settings)
    assert (kept.agents, kept.mcp_servers) == ({}, {"docs": McpServer(url="http://127.0.0.1:1/mcp")})


async def test_an_agents_models_modes_options_and_commands_become_controls(scripted_acp, desk):
    scripted_acp.offer("controls")
    await desk.open()
    await desk.send("/model scripted's default")
    await until(lambda: desk.button("Options"))
    models = await menu_of(desk, "Scripted")
    await desk.photograph("routes", QApplication.activePopupWidget())
    (south,) = (name for name in models if name.lower().startswith("swift") and "south" in name.lower())
    assert sum(name.lower().startswith("swift") for name in models) == 2
    assert [is_enabled for name, is_enabled in models.items() if name.endswith("unavailable")] == [False]
    await desk.choose_in_menu(south)
    await until(lambda: desk.button(south))
    assert not any("yolo" in name.lower() for name in await menu_of(desk, "Ask to write"))
    await desk.choose_in_menu("Plan")
    await until(lambda: desk.button("Plan"))
    control = desk.shell.current.agent.probe.controls[0]
    other = next(offer for offer in control.offers if not offer.is_default)
    await desk.click("Options")
    await desk.choose_in_menu(other.name)
    await until(lambda: desk.shell.current.choice.options)
    commands = update(
        "available_commands_update", availableCommands=[{"name": "new", "description": "Its own"}]
    )
    await desk.send(play(commands, say_options()))
    await desk.settles()
    await desk.reads('"south/swift"')
    assert all(json.dumps(value) in desk.transcript() for value in ("plan", other.id))
    await desk.photograph("controls")
    await desk.send("/agent-new thing")
    await desk.reads("You said: /new thing")


async def test_an_agent_that_needs_a_sign_in_names_its_methods(scripted_acp, desk):
    scripted_acp.sign_out()
    await desk.open()
    await desk.send("hello")
    await desk.settles("failed")
    (method, *_) = desk.link.agents["acp"].probe.sign_in_methods
    await desk.reads(method)
    await desk.click("Agents")
    await desk.sees(f"It signs in with: {method}")


async def test_jcode_is_labelled_before_its_first_use_and_kept_from_read_only_chats(
    sandbox, jcode, scripted_claude, desk
):
    await desk.open()
    assert "Jcode: never asks permission" in await menu_of(desk, "Auto")
    await desk.choose_in_menu("Jcode's default")
    await desk.sees("This agent never asks permission")
    await desk.photograph("jcode")
    assert not (await menu_of(desk, "Writes unasked"))["Read-only cannot be enforced"]
    QApplication.activePopupWidget().close()
    jcode.model.script([Run("touch made")], [Say("Made it.")])
    await desk.send("Make it")
    await desk.reads("Made it.")
    assert (sandbox.project / "made").exists()
    await desk.click("New chat")
    await desk.send("/model claude")
    await until(lambda: desk.button("Claude Code"))
    await desk.send("/model auto")
    await desk.click("Ask to write")
    await desk.choose_in_menu("Read-only")
    offered = await menu_of(desk, "Auto")
    assert {name: is_enabled for name, is_enabled in offered.items() if "Jcode" in name} == {
        "Jcode: not in a read-only chat": False
    }
    QApplication.activePopupWidget().close()


async def test_a_project_with_a_dev_container_is_offered_it(sandbox, scripted_claude, desk):
    (sandbox.folder("мой проект/.devcontainer") / "devcontainer.json").write_text('{"workspaceFolder": "/"}')
    sandbox.script("devcontainer", 'echo "$1 $2 $3" > "$HOME/asked"; shift 3; exec "$@"')
    await desk.open()
    await until(lambda: desk.button("Run an agent in this project's Dev Container…"))
    await desk.photograph("dev-container")
    await desk.click("Run an agent in this project's Dev Container…")
    await desk.choose("Claude Code")
    await desk.sees("Add an agent")
    await desk.photograph("dev-container-form")
    await desk.click("Save")
    await until(lambda: desk.button("Claude Code in мой проект"))
    await desk.send("hello")
    await desk.reads("You said: hello")
    assert (sandbox.home / "asked").read_text() == f"exec --workspace-folder {sandbox.project}\n"
