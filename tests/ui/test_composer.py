from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QImage, QInputMethodEvent
from PySide6.QtWidgets import QApplication

from roost.model import limits
from roost.model.chats import ContextUse
from tests.support import history
from tests.support.agents.scripted import play, say, wait_for
from tests.support.agents.steps import Hold, Run, Say
from tests.support.waiting import until


def drop(desk, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(desk.page, QDragEnterEvent(QPointF(9, 99), *rest))
    QApplication.sendEvent(desk.page, QDropEvent(QPointF(9, 99), *rest))


def paste_picture(desk):
    picture = QImage(8, 8, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.red)
    QGuiApplication.clipboard().setImage(picture)
    desk.press("Ctrl+V")
    QGuiApplication.clipboard().clear()


def attached(desk):
    return [file.name for file in desk.page.composer.attachments.files]


async def test_the_box_grows_with_its_text_up_to_a_limit(scripted_claude, desk):
    await desk.open()
    editor = await desk.focus("Message")
    low = editor.height()
    desk.press(*["Shift+Return"] * 3)
    await until(lambda: editor.height() > 2.5 * low)
    assert editor.verticalScrollBar().maximum() == 0
    desk.press(*["Shift+Return"] * 40)
    await until(lambda: editor.verticalScrollBar().maximum() > 0)
    assert editor.height() < 10 * low and desk.chat is None


async def test_a_starter_prompt_fills_the_box(scripted_claude, desk):
    await desk.open()
    await desk.click("Review my uncommitted changes")
    assert desk.draft == "Review my uncommitted changes"


async def test_each_chat_keeps_its_draft_and_attachments_across_a_restart(sandbox, scripted_claude, desk):
    first, _ = (
        history.write_chat(sandbox, history.ordinary_turns(1), title) for title in ("First", "Second")
    )
    (notes := sandbox.root / "мои notes.txt").write_text("as attached")
    await desk.open_chat(first)
    await desk.focus("Message")
    desk.type("for the first")
    await desk.click("Attach files")
    await desk.choose_file(notes)
    await until(lambda: attached(desk))
    await desk.choose("Second")
    assert (desk.draft, attached(desk)) == ("", [])
    await desk.focus("Message")
    desk.type("for the second")
    notes.write_text("changed since")
    await desk.restart()
    await desk.choose("First")
    await until(lambda: (desk.draft, attached(desk)) == ("for the first", ["мои notes.txt"]))
    snapshot = Path(desk.page.composer.attachments.files[0].path)
    assert snapshot.read_text() == "as attached"
    await desk.send("")
    await desk.reads("You said: for the first")
    await desk.choose("Second")
    await until(lambda: desk.draft == "for the second")
    await desk.choose("First")
    await desk.settles(turns=2)
    assert desk.draft == ""
    await desk.click("More")
    await desk.choose_in_menu("Delete…")
    await desk.click("Delete")
    await until(lambda: not snapshot.exists())
    assert notes.exists()


async def test_up_and_down_walk_through_earlier_prompts_and_never_replace_typing(
    sandbox, scripted_claude, desk
):
    turns = [history.turn(history.prompt(text)) for text in ("/literal", "two\nlines")]
    await desk.open_chat(history.write_chat(sandbox, turns))
    await desk.focus("Message")
    for keys, shown in (
        (["Up"], "two\nlines"),
        (["Up", "Up"], "//literal"),
        (["Down"], "two\nlines"),
        (["Down"], ""),
    ):
        desk.press(*keys)
        await until(lambda shown=shown: desk.draft == shown)
    desk.type("mine")
    desk.press("Up", "Return")
    await desk.reads("You said: mine")


async def test_at_completes_the_projects_files_but_not_ignored_ones(sandbox, scripted_claude, desk):
    sandbox.git("init", "-q")
    for name in ("send test.py", "resend.py", "send.log"):
        (sandbox.folder("мой проект/src") / name).touch()
    (sandbox.project / ".gitignore").write_text("*.log\n")
    await desk.open()
    await desk.focus("Message")
    desk.type("🐦 see @SEND")
    listed = desk.page.composer.completion.list
    await until(lambda: [entry.text for entry in listed.entries] == ["src/send test.py", "src/resend.py"])
    await desk.photograph("files")
    desk.press("Return")
    assert desk.draft == '🐦 see @"src/send test.py" '


@pytest.mark.parametrize("enter_comes_first", [True, False])
async def test_the_enter_that_confirms_composed_text_sends_nothing(scripted_claude, desk, enter_comes_first):
    def compose(field):
        commit = QInputMethodEvent()
        commit.setCommitString("鳥")
        QApplication.sendEvent(field, QInputMethodEvent("とり", []))
        steps = [lambda: desk.press("Return"), lambda: QApplication.sendEvent(field, commit)]
        for step in steps if enter_comes_first else reversed(steps):
            step()

    await desk.open()
    editor = await desk.focus("Message")
    desk.type("a ")
    compose(editor)
    desk.type(" flies")
    desk.press("Return")
    await desk.reads("You said: a 鳥 flies")
    await desk.send("/rename")
    compose(await desk.focus("Rename this chat"))
    desk.type("!")
    desk.press("Return")
    await until(lambda: desk.chat.title.endswith("鳥!"))


async def test_a_real_agent_is_steered_and_takes_a_pasted_image_and_a_dropped_file(sandbox, real_agent, desk):
    hold = Hold()
    real_agent.model.script([Say("Working", hold), Run("ls")], [Say("Steered.")])
    (notes := sandbox.root / "notes.txt").write_text("x")
    await desk.open()
    await desk.focus("Message")
    paste_picture(desk)
    drop(desk, notes)
    await until(lambda: attached(desk) == ["Pasted image.png", "notes.txt"])
    await desk.photograph("attachments")
    await desk.send("Look")
    await desk.reads("Working")
    seen = real_agent.model.requests[0]
    assert "iVBORw0KGgo" in seen.text and f"{sandbox.folders.data}/attachments/" in seen.prompts
    await desk.send("Use tabs")
    await desk.reads("Use tabs")
    hold.release()
    await desk.reads("Steered.")
    await desk.settles(turns=1)
    assert "Use tabs" in real_agent.model.requests[-1].text


async def test_attachments_past_a_limit_are_refused_by_name_and_the_rest_stay(sandbox, scripted_claude, desk):
    files = [sandbox.root / f"{number}.txt" for number in range(limits.ATTACHMENTS + 1)]
    for file in files:
        file.touch()
    (big := sandbox.root / "big.bin").write_bytes(b"x" * (limits.ATTACHMENT_BYTES + 1))
    files[0].write_bytes(b"x" * limits.ATTACHMENT_BYTES)
    await desk.open()
    drop(desk, big, sandbox.home, *files)
    await desk.sees("big.bin is larger than 20 MiB")
    assert "home is not a file" in desk.text() and "at most 10 attachments" in desk.text()
    await desk.photograph("many-attachments")
    await desk.click("Remove 3.txt")
    assert attached(desk) == [file.name for file in files[:10] if file.name != "3.txt"]


async def test_what_the_agent_cannot_take_stays_in_the_draft_and_blocks_nothing(scripted_claude, desk):
    await desk.open()
    await desk.send("hello")
    await desk.settles()
    paste_picture(desk)
    await until(lambda: attached(desk))
    await desk.send("/compact")
    await desk.sees("cannot take attachments")
    assert (desk.draft, attached(desk)) == ("/compact", ["Pasted image.png"])
    await desk.click("Remove Pasted image.png")
    desk.press("Ctrl+A")
    desk.type("next")
    desk.press("Return")
    await desk.reads("You said: next")


async def test_a_second_writer_is_told_and_its_queue_is_edited_discarded_and_held(
    sandbox, scripted_claude, desk
):
    await desk.open()
    await desk.send("Writer\n" + play(wait_for(sandbox.root / "go"), say("done")))
    await desk.settles("running")
    await desk.click("New chat")
    await desk.send("one")
    await desk.sees("“Writer” is writing in this checkout")
    for text in ("two", "three"):
        await desk.send(text)
    await until(lambda: desk.text().count("Queued") == 3)
    await desk.photograph("queued")
    await desk.click("Discard")
    await until(lambda: desk.text().count("Queued") == 2)
    await desk.click("Edit")
    await until(lambda: desk.draft == "two")
    await desk.click("Stop")
    await desk.sees("Held")
    (sandbox.root / "go").touch()
    await until(lambda: not any(chat.status.is_open for chat in desk.link.chats.values()))
    assert desk.chat.turn_count == 0
    await desk.click("Send")
    await desk.reads("You said: three")
    await desk.loses("Held")


async def test_model_effort_and_mode_come_from_the_catalog_and_are_remembered(codex, claude, desk):
    await desk.open()
    model = next(
        each for each in desk.link.agents["claude"].probe.models if each.efforts and not each.is_default
    )
    await desk.click("Auto")
    menu = await until(QApplication.activePopupWidget)
    assert [each.text() for each in menu.actions() if each.text() and not each.isEnabled()] == [
        "Codex",
        "Claude Code",
    ]
    await desk.photograph("models", menu)
    await desk.choose_in_menu(model.name)
    await until(lambda: desk.button(model.name))
    await desk.send("/effort LOW")
    await until(lambda: desk.button("Low effort"))
    await desk.click("Ask to write")
    await desk.choose_in_menu("Plan")
    await until(lambda: desk.button("Plan"))
    await desk.restart()
    assert all(map(desk.button, (model.name, "Low effort", "Plan")))
    await desk.send("Think")
    await desk.settles()
    (request,) = claude.model.requests
    assert (model.id in request.model, request.effort, "plan mode" in request.text.lower()) == (
        True,
        "low",
        True,
    )
    await desk.reads(request.model)


@pytest.mark.parametrize(("used", "tone"), [(70, "dim"), (71, "waiting"), (90, "waiting"), (91, "error")])
async def test_the_context_meter_warns_past_seventy_and_ninety_percent(sandbox, desk, used, tone):
    await desk.open_chat(
        history.write_chat(sandbox, history.ordinary_turns(1), context=ContextUse(used, 100))
    )
    assert (
        next(each for each in desk.visible() if getattr(each, "text", str)() == f"{used}% of context").tone
        == tone
    )
