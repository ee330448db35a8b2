"""Private chats through the window and quick-ask."""

from contextlib import aclosing

from roost.model.chats import Choice
from roost.model.operations.system import ChangeSetting
from roost.ui.navigator import PROCESSES
from tests.support.agents.scripted import play, say
from tests.support.agents.steps import Say
from tests.support.editor import StandInEditor
from tests.support.traces import files_with
from tests.support.waiting import until
from tests.ui.test_composer import attached, drop, paste_picture
from tests.ui.test_quick_ask import Popup

SECRET = "quetzalcoatl"
MARK = "Private: Roost saves nothing of this chat"


def traces(desk, *words):
    return files_with(desk.sandbox.folders.data, SECRET, *words)


async def test_a_chat_is_made_private_after_its_draft_was_saved_and_leaves_nothing(repository, claude, desk):
    await desk.open()
    await desk.send("Paginate the orders API")
    await desk.settles(turns=1)
    await desk.click("New chat")
    (note := desk.sandbox.root / "note.txt").write_text(SECRET)
    await desk.fill("Message", f"Who is {SECRET}?")
    drop(desk, note)
    await until(lambda: attached(desk) and len(traces(desk)) > 1)
    await desk.photograph("private-off")
    await desk.click("Private")
    await until(lambda: not traces(desk))
    await desk.sees(MARK)
    assert (desk.draft, attached(desk)) == (f"Who is {SECRET}?", ["note.txt"]) and not desk.button("Worktree")
    await desk.photograph("private-new")
    paste_picture(desk)
    await until(lambda: len(attached(desk)) == 2)
    claude.model.script([Say(f"{SECRET} is a feathered serpent.")])
    desk.press("Return")
    await desk.reads("feathered serpent")
    await desk.settles(turns=1)
    chat = desk.chat
    assert [each.text for each in desk.shell.chat_list.entries if each.end_icon == "lock"] == [chat.title]
    assert chat.is_private and MARK in desk.text() and not desk.button("Private")
    await desk.fill("Message", f"More on {SECRET}")
    await desk.page.composer.draft.save_now()
    await desk.photograph("private-chat")
    await desk.click("What this means")
    await desk.sees("~/.claude/plans")
    await desk.photograph("private-meaning")
    await desk.click("Close")
    await desk.click("Changes")
    await desk.sees("A private chat takes no checkpoints")
    assert "No changes" not in desk.text()
    await desk.photograph("private-changes")
    desk.shell.navigator.show(PROCESSES)
    await desk.photograph("private-canvas")
    await desk.link.run(ChangeSetting("appearance", "light"))
    desk.window.resize(720, 560)
    await desk.click("New chat")
    await desk.loses(MARK)
    await desk.photograph("private-narrow-off")
    await desk.choose(chat.title)
    await until(lambda: desk.draft == f"More on {SECRET}")
    await desk.photograph("private-narrow")
    assert not traces(desk, chat.id, "Pasted image")
    await desk.close()
    assert not traces(desk, chat.id, "Pasted image")
    await desk.open()
    assert [each.title for each in desk.link.chats.values()] == ["Paginate the orders API"]


async def test_the_switch_stays_with_its_draft_and_turning_it_off_saves_that(scripted_claude, desk):
    await desk.open()
    await desk.send("first")
    await desk.settles(turns=1)
    await desk.click("New chat")
    await desk.click("Private")
    await desk.fill("Message", SECRET)
    paste_picture(desk)
    await until(lambda: attached(desk))
    await desk.choose("first")
    await desk.loses(MARK)
    await desk.click("New chat")
    await until(lambda: desk.draft == SECRET)
    assert MARK in desk.text() and not traces(desk, "Pasted image")
    for _ in range(3):
        await desk.click("Private")
    await until(lambda: traces(desk))
    await desk.restart()
    await desk.click("New chat")
    await until(lambda: (desk.draft, attached(desk)) == (SECRET, ["Pasted image.png"]))
    await desk.send("")
    await desk.settles(turns=1)
    assert not desk.chat.is_private


async def test_an_agent_that_would_save_it_is_named_before_anything_is_sent(scripted_acp, desk):
    await desk.open()
    desk.shell.current.choose(Choice(scripted_acp.id))
    await desk.click("Private")
    await desk.sees("cannot be asked to forget a private chat")
    desk.window.resize(720, 560)
    await desk.photograph("private-acp")


async def test_quick_ask_can_be_private_and_stays_so_in_the_window(scripted_claude, desk):
    await desk.open()
    popup = await Popup.summon(desk)
    await popup.click("Private")
    await popup.sees(MARK)
    await popup.photograph("private-quick")
    await popup.send(play(say(SECRET)))
    await popup.settles()
    assert popup.chat.is_private
    await popup.photograph("private-quick-answer")
    popup.press("Ctrl+N")
    await popup.fill("Message", f"More on {SECRET}")
    popup.press("Ctrl+O")
    await until(lambda: desk.window.isVisible() and desk.draft == f"More on {SECRET}")
    await desk.sees(MARK)
    await desk.close()
    assert not traces(desk)


async def test_a_selection_from_the_editor_is_not_saved_on_its_way_to_a_private_chat(scripted_claude, desk):
    await desk.open()
    await desk.click("Private")
    await desk.send("first")
    await desk.settles(turns=1)
    async with aclosing(StandInEditor(desk.sandbox)) as editor:
        await editor.open()
        await editor.share("add", SECRET)
        await until(lambda: attached(desk))
    await desk.send("What is this?")
    await desk.settles(turns=2)
    assert desk.chat.is_private and SECRET in str(scripted_claude.received) and not traces(desk)
