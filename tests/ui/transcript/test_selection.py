"""Selecting and copying, and doing without a mouse or a screen."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QVBoxLayout, QWidget
from shiboken6 import isValid

from roost.ui.theme import look
from roost.ui.transcript.view import TranscriptView
from tests.support.history import action, message, ordinary_turns, prompt, turn
from tests.support.waiting import until

LEFT = Qt.MouseButton.LeftButton
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
REPLY = (
    "## Plan\n\n- one **bold** step\n- two\n\n> a\n>\n> b\n\n"
    "```py\nx = 1\ny = 2\n```\n\n| a | b |\n|-|-|\n| c1 | d2 |"
)


def drag(stage, start, end):
    viewport = stage.view.viewport()
    QTest.mousePress(viewport, LEFT, pos=stage.point_of(start, "left"))
    QTest.mouseMove(viewport, stage.point_of(end, "right"))
    QTest.mouseRelease(viewport, LEFT, pos=stage.point_of(end, "right"))


async def test_a_drag_selects_across_messages(stage, copied):
    await stage.show(
        turn(message("😀 Skip this, **keep** [that](https://example.com).")), turn(prompt("Next one"))
    )
    opened = []
    stage.view.link_clicked.connect(opened.append)
    drag(stage, "keep", "Next")
    assert stage.pixels(look.color("selection"))
    stage.press(Qt.Key.Key_C, CONTROL)
    assert await copied() == "keep that.\n\nCompleted · 12 s\n\nNext"
    stage.press(Qt.Key.Key_C, CONTROL | SHIFT)
    assert await copied() == "**keep** [that](https://example.com).\n\nCompleted · 12 s\n\nNext"
    drag(stage, "that", "that")
    assert not opened


async def test_part_of_a_fence_or_a_table_is_copied_as_such(stage, copied):
    await stage.show_reply(REPLY)
    drag(stage, "y = 2", "y =")
    stage.view.copy(as_markdown=True)
    assert await copied() == "```py\ny =\n```"
    drag(stage, "c1", "d2")
    stage.view.copy()
    assert await copied() == "c1\td2"


async def test_a_double_click_selects_a_word(stage, copied):
    await stage.show_reply("alpha bravo charlie")
    QTest.mouseDClick(stage.view.viewport(), LEFT, pos=stage.point_of("rav"))
    stage.view.copy()
    assert await copied() == "bravo"


async def test_a_drag_past_the_edge_scrolls(stage, copied):
    await stage.show(*ordinary_turns(30))
    viewport = stage.view.viewport()
    QTest.mousePress(viewport, LEFT, pos=stage.point_of("Answer 29.", "right"))
    QTest.mouseMove(viewport, QPoint(300, -200))
    await until(lambda: stage.view.scene.selection.start.key[0] < 15)
    QTest.mouseRelease(viewport, LEFT, pos=QPoint(300, -200))
    stage.view.copy()
    text = await copied()
    assert "Question 16?" in text and text.endswith("Answer 29.")


async def test_select_all_copies_turns_that_are_not_in_memory(stage, copied):
    await stage.show(*ordinary_turns(100))
    stage.press(Qt.Key.Key_A, CONTROL)
    stage.press(Qt.Key.Key_C, CONTROL)
    questions = [line for line in (await copied()).split("\n") if line.startswith("Question")]
    assert questions == [f"Question {number}?" for number in range(100)]


async def test_the_menu_copies_a_message_exactly_as_it_was_written(stage, copied):
    reply = f"{REPLY}\n\n```\n" + "code\n" * 40 + f"```\n\n{'long ' * 1000}line"
    await stage.show_reply(reply)
    point = stage.point_of("long line")
    QApplication.sendEvent(
        stage.view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
    )
    menu = await until(QApplication.activePopupWidget)
    actions = {each.text(): each for each in menu.actions()}
    assert not actions["Copy"].isEnabled()
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(actions["Copy message"]).center())
    assert await copied() == reply


async def test_the_keyboard_selects_across_rows(stage, copied):
    await stage.show_reply("first words\n\nsecond part\n\n| a |\n|-|\n| b |\n\nlast")
    stage.press(Qt.Key.Key_Down, times=2)
    stage.press(Qt.Key.Key_Right, CONTROL)
    stage.press(Qt.Key.Key_Down, SHIFT)
    stage.press(Qt.Key.Key_Right, SHIFT, times=3)
    stage.view.copy()
    assert await copied() == "words\n\nsec"
    stage.press(Qt.Key.Key_Down, SHIFT, times=8)
    stage.view.copy()
    assert (await copied()).startswith("words\n\nsecond part\n\na\nb\n\nlast")


async def test_the_caret_scrolls_the_view(stage):
    await stage.show(*ordinary_turns(12))
    stage.press(Qt.Key.Key_Up, times=150)
    await stage.settled()
    stage.press(Qt.Key.Key_Up, times=150)
    assert "Question 0?" in stage.view.visible_text()


async def test_tab_reaches_all_that_can_be_clicked_and_then_leaves(stage, copied):
    await stage.show(turn(action("ls"), message("[docs](https://example.com)\n\n```\ncode\n```")))
    window, field, opened = QWidget(), QLineEdit(), []
    layout = QVBoxLayout(window)
    layout.addWidget(stage.view)
    layout.addWidget(field)
    window.resize(800, 600)
    window.show()
    window.activateWindow()
    stage.view.setFocus()
    await until(stage.view.hasFocus)
    stage.view.link_clicked.connect(opened.append)
    stage.view.scene.focused = None
    for _ in range(4):
        stage.press(Qt.Key.Key_Tab)
        stage.press(Qt.Key.Key_Return)
        await stage.settled()
    await stage.sees("Command · done")
    assert (opened, await copied()) == (["https://example.com"], "code")
    stage.press(Qt.Key.Key_Tab)
    assert stage.view.hasFocus()  # on the turn's Trace
    stage.press(Qt.Key.Key_Tab)
    assert field.hasFocus()
    stage.view.setParent(None)


async def test_a_screen_reader_finds_the_rows_as_a_list(stage):
    await stage.show_reply("**First** paragraph.\n\nSecond.")
    rows = QAccessible.queryAccessibleInterface(stage.view)
    children = [rows.child(index) for index in range(rows.childCount())]
    assert rows.role() == QAccessible.Role.List
    assert {child.role() for child in children} == {QAccessible.Role.ListItem}
    assert [child.text(QAccessible.Text.Name) for child in children][2:4] == ["First paragraph.", "Second."]
    assert children[3].rect().contains(stage.view.viewport().mapToGlobal(stage.point_of("Second.")))
    assert rows.indexOfChild(children[3]) == 3


async def test_rows_are_unregistered_with_their_view(stage):
    """Qt would delete them a second time when the app quits."""
    await stage.show_reply("Words")
    view = TranscriptView(stage)
    view.show_chat(stage.chat)
    await until(view.visible_text)
    row = QAccessible.queryAccessibleInterface(view).child(0)
    await view.dispose()
    view.deleteLater()
    await until(lambda: not isValid(row))
