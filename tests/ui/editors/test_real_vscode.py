"""The packaged extension in a real VS Code. Starting one is slow, so each test is a journey of many steps."""

import asyncio
from contextlib import closing
from urllib.parse import unquote_plus

import pytest

from roost.model import limits
from roost.model.chats import Access, Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.editing import EditBuffer, OpenDiff, ReadBuffer
from roost.model.operations.reviewing import ReadChanges
from roost.model.operations.system import OpenInTerminal, OpenWorkspace
from tests.support.agents.scripted import ask_commands, play, say
from tests.support.agents.steps import Say
from tests.support.code_server import SECONDS, CodeServer
from tests.support.outside import CommandLine
from tests.support.tasks import commit
from tests.support.waiting import until
from tests.ui.review.reviewer import play_turn
from tests.ui.test_quick_ask import Popup

pytestmark = pytest.mark.timeout(900)

SEND = "".join(f"step_{number} = {number}\n" for number in range(1, 61))


@pytest.fixture
def cli(sandbox):
    with closing(CommandLine(sandbox)) as made:
        yield made


@pytest.fixture
def code(sandbox, cli, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_REPLY_SECONDS", SECONDS)
    editor = CodeServer(sandbox)
    assert cli("install-vscode").stdout.startswith("Installed version")
    return editor


async def test_selections_reach_the_model_and_its_links_reach_the_editor(repository, codex, code, desk):
    commit(desk.sandbox, {"send.py": SEND, "hooks.json": '{"retries": 3}\n'})
    await desk.open()
    async with code.showing(repository):
        await code.has_status("Roost: idle")
        await code.open("send.py")
        await explain_unsaved_text_in_two_places(code, desk, codex.model)
        await follow_a_link(code, desk)
        await add_and_ask(code, desk)
        await fix_with_diagnostics(code, desk, codex.model)


async def explain_unsaved_text_in_two_places(code, desk, model):
    model.script([Say("It starts at [the step](send.py:42).")])
    await code.type_at_top("🐦 = first 🪺 egg\n🐦 = второй `bird`\n")
    await code.press("Control+Home", *["ArrowRight"] * 4, "Control+Shift+ArrowDown", "Shift+End")
    await code.has_status("2 selections")
    await code.run("Roost: Explain Selection")
    await until(lambda: desk.shell.quick_ask.window)
    popup = Popup(desk)
    await popup.reads("It starts at the step.")
    unsaved = "(line:column), with changes that are not saved to disk"
    assert model.requests[0].prompts.endswith(
        "Explain the selection in send.py:1, 2.\n\n"
        f"Selected in send.py at 1:5-1:16 {unsaved}:\n```\nfirst 🪺 egg\n```\n\n"
        f"Selected in send.py at 2:5-2:18 {unsaved}:\n```\nвторой `bird`\n```"
    )
    assert "step_1" not in model.requests[0].text and popup.chat.access is Access.READ_ONLY
    assert (desk.sandbox.project / "send.py").read_text() == SEND
    await popup.settles()
    await popup.photograph("vscode-explained")
    await popup.click("Open in Roost  Ctrl+O")


async def follow_a_link(code, desk):
    await code.open("hooks.json")
    await desk.sees("Editor: hooks.json")
    await desk.click_in_transcript("the step")
    await code.sees("send.py", ".tab.active")
    await code.has_status("Ln 42, Col 1")
    assert await code.page.locator(".tab").count() == 2


async def add_and_ask(code, desk):
    await code.press("Shift+ArrowDown", "Shift+ArrowDown", "Control+Shift+J")
    await code.notifies("Added send.py:42-43 to your message in Roost.")
    await until(lambda: desk.button("Remove send.py:42-43"))
    await desk.sees("Editor: send.py:42-43")
    await desk.photograph("vscode-added")
    await code.choose_in_context_menu("Roost", "Ask About Selection")
    await until(lambda: Popup(desk).button("Remove send.py:42-43"))
    await Popup(desk).photograph("vscode-asking")
    desk.shell.quick_ask.window.hide()


async def fix_with_diagnostics(code, desk, model):
    model.script([Say("Mended.")], when="Fix the problems")
    await code.open("hooks.json")
    await code.sees("retries", ".editor-instance")
    await code.type_at_top("oops ")
    await code.page.locator(".squiggly-error").first.wait_for()
    await code.press("Control+a")
    await code.run("Roost: Fix Selection")
    await code.page.get_by_role("button", name="Save and Fix").click()
    await code.notifies("Unsaved in your editor: send.py.")
    await desk.reads("Mended.")
    assert '```\noops {"retries": 3}\n\n```\n\nThe editor reports there:\n- 1:1-1:5 error: ' in (
        model.requests[-1].prompts
    )
    assert (desk.sandbox.project / "hooks.json").read_text().startswith("oops")
    assert desk.chat.access is Access.WRITE
    await code.photograph("vscode-fixed")
    await desk.photograph("vscode-fixed-in-roost")


async def test_it_waits_for_trust_starts_roost_and_does_what_roost_asks(
    repository, scripted_claude, cli, code, desk
):
    commit(desk.sandbox, {"send.py": SEND, "large.txt": f"{'x' * 99}\n" * 3000})
    async with code.showing(repository, asks_for_trust=True):
        await wait_for_trust(code)
        await start_roost_and_refuse_bad_selections(code, cli)
        await desk.open()
        await code.has_status("Roost: idle")
        await read_and_edit_an_unsaved_buffer(code, desk)
        await show_what_waits(code, desk)
        await open_a_diff_a_worktree_and_a_terminal(code, desk)


async def wait_for_trust(code):
    await code.has_status("Restricted Mode")
    await code.run("View: Show Extensions")
    await code.page.locator(".extensions-search-container .monaco-editor").click()
    await code.page.keyboard.insert_text("@workspaceUnsupported roost")
    await code.sees("Roost", ".pane:has-text('Disabled in Restricted Mode') .extension-list-item")
    assert "Roost" not in await code.page.locator(".statusbar").first.inner_text()
    await code.run("Workspaces: Manage Workspace Trust")
    await code.page.locator(".workspace-trust-editor .monaco-button", has_text="Trust").first.click()
    await code.has_status("Roost: off")
    await code.page.locator(".monaco-modal-editor-block .codicon-close").first.click()
    await code.run("View: Show Explorer")


async def start_roost_and_refuse_bad_selections(code, cli):
    await code.open("large.txt")
    await code.run("Roost: Add Selection")
    await code.notifies("Nothing is selected. Select some text first.")
    assert not cli.sandbox.folders.socket.exists()
    await code.press("Control+a")
    await code.run("Roost: Add Selection")
    await code.notifies("The selection is 293 KiB, and Roost takes 256 KiB.")
    await code.has_status("Roost: idle")
    await code.open("send.py")
    await code.press("Control+Home", "Shift+End")
    await code.run("Roost: Explain Selection")
    await code.notifies("Roost does not trust this folder")
    await code.run("Roost: Diagnostics")
    await code.sees("Roost: connected", ".panel")
    await code.photograph("vscode-diagnostics")
    await asyncio.to_thread(cli, "trust", cli.sandbox.project, "--yes")
    await asyncio.to_thread(cli, "stop")
    await code.has_status("Roost: off")


async def read_and_edit_an_unsaved_buffer(code, desk):
    run, file = desk.link.run, desk.sandbox.project / "send.py"
    await desk.send(play(say("Hello")))
    await desk.settles()
    await code.type_at_top("🐦 typed\n")
    typed = await until(lambda: run(ReadBuffer(desk.chat.id, "send.py")))
    assert typed == f"🐦 typed\n{SEND}"

    async def is_as_typed():
        return await run(ReadBuffer(desk.chat.id, "send.py")) == typed

    for edited in (typed.replace("step_3 =", "changed ="), typed.replace("🐦", "🐧")):
        await run(EditBuffer(desk.chat.id, "send.py", typed, edited))
        assert (await run(ReadBuffer(desk.chat.id, "send.py")), file.read_text()) == (edited, SEND)
        with pytest.raises(RoostError, match="has changed in the editor"):
            await run(EditBuffer(desk.chat.id, "send.py", typed, "stale"))
        await code.press("Control+z")
        await until(is_as_typed)
    await code.press("Control+s")
    await until(lambda: not desk.link.editors[0].unsaved_files)
    await code.open("large.txt")
    await run(EditBuffer(desk.chat.id, "send.py", typed, edited))
    assert file.read_text() == edited


async def show_what_waits(code, desk):
    await desk.link.run(Ask(Prompt(play(ask_commands(1))), desk.chat.id))
    await code.has_status("Roost: 1 waiting")
    await code.photograph("vscode-waiting")
    await code.page.locator(".statusbar-item", has_text="Roost: 1 waiting").click()
    await until(lambda: desk.shell.navigator.page == "inbox")
    await code.run("Roost: Open Chat")
    await until(lambda: desk.shell.navigator.page == "chat")
    await desk.click("Deny")
    await code.has_status("Roost: idle")


async def open_a_diff_a_worktree_and_a_terminal(code, desk):
    run, sandbox = desk.link.run, desk.sandbox
    await play_turn(desk, {"README.md": "one\nthe agent's line\nthree\n"})
    (file,) = (await run(ReadChanges(desk.chat.id))).files
    await run(OpenDiff(desk.chat.id, file))
    await code.sees("the agent's line", ".monaco-diff-editor .modified")
    await code.sees("README.md (Roost)", ".tab.active")
    worktree = await desk.finished_in_a_worktree()
    async with code.page.expect_popup() as second_window:
        await run(OpenWorkspace(desk.chat.id))
    assert unquote_plus((await second_window.value).url).endswith(f"folder={worktree}")
    await (await second_window.value).close()
    started = sandbox.root / "started"
    sandbox.script("claude", f'echo "$TERM_PROGRAM in $PWD" > {started}; exec cat')
    await run(OpenInTerminal("claude", desk.chat.folder))
    await until(lambda: started.exists() and started.read_text() == f"vscode in {worktree}\n")
    await code.photograph("vscode-diff-and-terminal")
