"""What the Changes page says of an undo, and a click that was not meant."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roost.model.operations.system import ChangeSetting
from roost.ui.review.file_tree import FileTree
from roost.ui.widgets.button import Button
from roost.ui.widgets.notice import Notice
from tests.support.tasks import commit
from tests.support.waiting import until
from tests.ui.review.reviewer import LEFT, RETRYING, SEND, Reviewer, play_turn

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


async def review(desk):
    commit(desk.sandbox, {"send.py": SEND})
    await desk.open()
    await play_turn(desk, {"send.py": RETRYING, "todo.md": "Test it\n"})
    await (reviewer := Reviewer(desk)).open("Added line 12")
    return reviewer


async def undo(desk, button):
    undos = desk.chat.undos
    await desk.click(button)
    await desk.click("Tick all")
    await desk.click("Undo")
    await desk.closes_its_dialog()
    assert desk.chat.undos != undos


def state(desk, path):
    return next(entry.state for entry in desk.visible(FileTree)[0].entries if entry.key == path)


def hunk_buttons(desk):
    return sum(button.text() == "Undo hunk" for button in desk.visible(Button))


@pytest.mark.slow
async def test_what_is_undone_is_marked_not_offered_again_and_can_be_redone(repository, desk):
    reviewer = await review(desk)
    desk.press("U")
    await desk.sees("first pick its turn")
    await desk.photograph("undo-pick-a-turn")
    await desk.pick("Changes of", "Turn 1: Retry failed webhooks (2 files)")
    await desk.loses("first pick its turn")
    await until(lambda: hunk_buttons(desk) == 2)
    await undo(desk, "Undo hunk")
    await desk.sees("Undid a hunk of send.py in turn 1.")
    await until(lambda: hunk_buttons(desk) == 1 and state(desk, "send.py").endswith("1 hunk undone"))
    await desk.photograph("undone-hunk")
    desk.press("W")
    await reviewer.reads("Line 1: ")
    view = reviewer.view
    changed = [at for at, mark in enumerate(view.sheet.patch.marks) if mark in "+-"]
    assert [view.undone.covers(view.sheet.patch, at) for at in changed] == [True] * 5 + [False] * 2
    desk.press("W")
    await until(lambda: reviewer.view.sheet.patch.marks.count("@") == 2)
    await undo(desk, "Undo hunk")
    await until(lambda: not hunk_buttons(desk) and not desk.button("Undo file"))
    await desk.choose("todo.md")
    await undo(desk, "Undo file")
    await until(lambda: state(desk, "todo.md").endswith(", undone") and not desk.button("Undo file"))
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.photograph("undone-file")
    desk.window.resize(720, 600)
    await desk.click("Redo")
    await until(lambda: desk.button("Undo file") and (repository / "todo.md").exists())
    await desk.sees("Undid a hunk of send.py")
    await desk.pick("File", "send.py")
    await desk.photograph("undone-narrow")
    await desk.pick("Changes of", "Whole chat")
    await until(lambda: desk.button("Redo") and len(desk.visible(Notice)) == 1)


def second_click(button):
    """As Qt delivers it to whatever is under the pointer by then."""
    centre, plain = button.rect().center().toPointF(), Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(
        QEvent.Type.MouseButtonDblClick, centre, button.mapToGlobal(centre), LEFT, LEFT, plain
    )
    QApplication.sendEvent(button, event)
    QTest.mouseRelease(button, LEFT)


async def test_a_double_click_on_save_does_not_send_the_review(desk):
    await review(desk)
    desk.press("N", "C")
    await desk.fill("Comment", "Why?")
    await desk.click("Save")
    send, clicks = await until(lambda: desk.button("Send to agent")), []
    send.clicked.connect(lambda: clicks.append(1))
    second_click(send)
    assert not clicks
    await desk.click("Send to agent")
    await desk.settles(turns=2)
