"""The window's side of the bridge, with a stand-in for the editor."""

from contextlib import aclosing

import pytest

from roost.model.chats import Access
from roost.model.operations.system import ChangeSetting
from tests.support.agents.scripted import play, say
from tests.support.editor import StandInEditor, span
from tests.support.waiting import until
from tests.ui.review.reviewer import Reviewer, play_turn
from tests.ui.test_quick_ask import Popup


@pytest.fixture
def editor(sandbox):
    return aclosing(StandInEditor(sandbox))


async def prompt_for(desk, agent, text):
    before = len(agent.sent("session/prompt"))
    await desk.send(text)
    await desk.settles(turns=before + 1)
    return agent.sent("session/prompt")[-1]["prompt"][0]["text"]


async def test_the_context_goes_with_a_message_unless_it_is_removed_or_off(
    sandbox, scripted_acp, desk, editor
):
    await desk.open()
    a, b, outside = (
        str(path) for path in (sandbox.project / "src/a.py", sandbox.project / "b.py", "/secret.txt")
    )
    async with editor as window:
        await window.open(
            active_file=a, selection=span(3, 1, 5, 2), open_files=[a, b, outside], unsaved_files=[b]
        )
        await desk.sees("Editor: a.py:3-5")
        await desk.sees("Unsaved in your editor: b.py.")
        await desk.photograph("editor-context")
        assert (await prompt_for(desk, scripted_acp, "one")).splitlines()[3:] == [
            f"- Workspace root: {sandbox.project}",
            "- Active file: src/a.py",
            "- Selected range: 3:1-5:2",
            "- Open files: src/a.py, b.py",
            "- Files with unsaved changes: b.py",
        ]
        await desk.click("Remove editor context")
        assert await prompt_for(desk, scripted_acp, "two") == "two"
        await desk.sees("Editor: a.py:3-5")
        await desk.link.run(ChangeSetting("appearance", "light"))
        await desk.photograph("editor-context-light")
        await desk.click("Settings")
        await desk.sees("Connected: Code.")
        await desk.click("Tell agents what the editor shows")
        await until(lambda: not desk.link.settings.editor_context)
        desk.shell.navigator.open_chat(desk.chat.id)
        assert await prompt_for(desk, scripted_acp, "three") == "three"


async def test_a_window_on_another_folder_gives_no_context(sandbox, scripted_acp, desk, editor):
    await desk.open()
    async with editor as window:
        await window.open(other := sandbox.folder("other"), active_file=str(other / "a.py"))
        assert await prompt_for(desk, scripted_acp, "one") == "one"


async def test_adding_a_selection_leaves_the_keyboard_with_the_editor(scripted_acp, desk, editor):
    await desk.open()
    desk.window.hide()
    async with editor as window:
        await (await window.open()).share("add")
        await until(lambda: desk.page.composer.attachments.files)
        assert not desk.window.isVisible()
        await window.request("editor.reveal", folder=str(desk.sandbox.project))
        assert desk.window.isVisible()
        assert "```\nchosen\n```" in await prompt_for(desk, scripted_acp, "Why?")


async def test_a_remote_files_text_is_explained_in_the_last_project(scripted_acp, desk, editor):
    await desk.open()
    async with editor as window:
        await (await window.open("/far")).share("explain", folder=None)
        popup = Popup(desk)
        await popup.settles()
    assert (popup.chat.folder, popup.chat.access) == (str(desk.sandbox.project), Access.READ_ONLY)
    text = scripted_acp.sent("session/prompt")[0]["prompt"][0]["text"]
    assert "/far/a.py at 2:1-4:1 (line:column), a file that is not on this computer's disk" in text


async def test_open_chat_asks_about_a_folder_that_is_not_trusted(sandbox, scripted_acp, desk, editor):
    await desk.open()
    await desk.send(play(say("Hello")))
    await desk.settles()
    chat = desk.chat.id
    async with editor as window:
        await (await window.open()).request("editor.reveal", folder=str(sandbox.folder("new")))
        await desk.click("Trust and open")
        await until(lambda: not desk.chat)
        await window.request("editor.reveal", folder=str(sandbox.project))
        assert desk.chat.id == chat


async def test_the_changes_view_hands_a_diff_to_the_editor(repository, scripted_claude, desk, editor):
    await desk.open()
    await play_turn(desk, {"README.md": "one\n🐦\n"})
    await Reviewer(desk).open("🐦")
    async with editor as window:
        await window.open()
        await desk.click("Diff in editor")
        await desk.photograph("editor-diff")
        assert await until(lambda: window.got("show_diff")) == [
            {"path": str(repository / "README.md"), "before": "one\ntwo\nthree\n", "after": "one\n🐦\n"}
        ]
    await until(lambda: not desk.button("Diff in editor"))


async def test_settings_installs_the_extension_or_says_why_not(sandbox, desk):
    sandbox.script("code", "echo No room >&2; exit 1")
    await desk.open()
    await desk.click("Settings")
    await desk.click("Install extension")
    assert (await desk.refusal()).diagnostic == "No room\n"
    sandbox.script("code", "true")
    await desk.click("Install extension")
    await desk.sees("of the extension in code.")
    await until(lambda: desk.button("Tell agents what the editor shows"))
    await desk.photograph("editor-settings")
