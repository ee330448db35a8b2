import asyncio

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from roost.model.chats import Prompt
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision, Ask, UpdateChat
from roost.model.operations.system import ChangeSetting, Show
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import ask_commands, exit_now, play, question, say
from tests.support.waiting import until


async def start(desk, title, *steps, **options):
    turn = await desk.link.run(Ask(Prompt(play(*steps)), folder=str(desk.sandbox.project), **options))
    await desk.link.run(UpdateChat(turn.chat, title=title))
    return turn.chat


async def open_inbox(desk, waiting):
    await until(lambda: len(desk.link.decisions) == waiting)
    desk.press("Ctrl+I")
    return desk.window.pages.currentWidget()


async def press_when_read(desk, key):
    await until(lambda: desk.window.pages.currentWidget()._arming.is_armed)
    desk.press(key)


def titles(desk):
    return [decision.title for decision in desk.link.decisions.values()]


@pytest.mark.slow
async def test_everything_is_worked_off_from_the_keyboard(scripted_claude, desk):
    await desk.open()
    page = await open_inbox(desk, 0)
    await desk.sees("Nothing needs you")
    await desk.photograph("inbox-empty")
    assert not page.clock.isActive()
    await start(desk, "Retry webhooks", say("I will run two checks."), ask_commands(2))
    await until(lambda: len(desk.link.decisions) == 2)
    await start(desk, "Pick a colour", question(), read_only=True)
    failed = await start(desk, "Move to zsh", exit_now(3), read_only=True)
    await until(lambda: len(page.rows.keys) == 4)
    assert [entry.text for entry in page.rows.entries] == [
        *("Waiting for you · 3", "Run echo 0", "Run echo 1", "Which colour?"),
        *("Unread · 1", "Move to zsh"),
    ]
    await until(lambda: desk.window.sidebar.inbox.accessibleDescription() == "3 waiting, 1 unread")
    await desk.sees("An agent is waiting")
    await desk.photograph("inbox-unselected")
    await press_when_read(desk, "A")
    assert not page.rows.selected
    desk.press("Down")
    await desk.sees("I will run two checks.", page.pane.transcript.visible_text)
    waited = page.rows.entries[1].detail
    await until(lambda: page.rows.entries[1].detail != waited)
    await desk.photograph("inbox")
    await desk.link.run(ChangeSetting("appearance", "light"))
    desk.window.resize(720, 480)
    await until(lambda: desk.button("Always allow in this run"))
    await desk.photograph("inbox-narrow")
    await press_when_read(desk, "A")
    await until(lambda: page.rows.selected and "Run echo 0" not in desk.text())
    await press_when_read(desk, "D")
    await desk.sees("A answers")
    await press_when_read(desk, "A")
    await desk.photograph("inbox-question")
    desk.press("Space")
    await until(lambda: desk.press("Tab") or QApplication.focusWidget() is desk.button("Send answer"))
    desk.press("Return")
    await desk.sees("Unread · 3")
    desk.press("Down", "Home")
    await desk.photograph("inbox-unread")
    await press_when_read(desk, "R")
    await until(lambda: failed not in page.rows.keys)
    desk.press("Return")
    await desk.reads("Allowed 1 of 2.")
    await until(lambda: desk.window.sidebar.inbox.accessibleDescription().endswith("1 unread"))
    await open_inbox(desk, 0)
    await desk.sees("You chose: Red", page.pane.transcript.visible_text)
    await desk.click("Mark all as read")
    await desk.sees("Nothing needs you")


@pytest.mark.slow
async def test_held_and_repeated_keys_and_stray_typing_allow_only_what_was_read(scripted_claude, desk):
    await desk.open()
    await start(desk, "Checks", ask_commands(4))
    page = await open_inbox(desk, 4)
    desk.press("A")
    await until(lambda: desk.button("Allow") and page._arming.is_armed)
    desk.type("banana and a salad")
    await press_when_read(desk, "A")
    await until(lambda: len(desk.link.decisions) == 3)
    for is_held in (False, True):
        for _ in range(25):  # for longer than a card takes to arm
            event = QKeyEvent(
                QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a", is_held
            )
            QApplication.sendEvent(QApplication.focusWidget(), event)
            await asyncio.sleep(0.03)
    assert titles(desk) == ["Run echo 1", "Run echo 2", "Run echo 3"]


async def test_the_letters_keep_their_places_on_a_russian_keyboard(scripted_claude, desk):
    await desk.open()
    await start(desk, "Checks", ask_commands(2))
    page = await open_inbox(desk, 2)
    await until(lambda: desk.button("Allow") and page._arming.is_armed)
    event = QKeyEvent(QEvent.Type.KeyPress, ord("Ф"), Qt.KeyboardModifier.NoModifier, 38, 0, 0, "ф")
    QApplication.sendEvent(QApplication.focusWidget(), event)
    await until(lambda: titles(desk) == ["Run echo 1"])


async def test_no_card_slides_under_the_selection(scripted_claude, desk):
    await desk.open()
    await start(desk, "Checks", ask_commands(4))
    page = await open_inbox(desk, 4)
    first, second, third, _ = desk.link.decisions
    desk.press("Down")
    await desk.link.run(AnswerDecision(first, Answer(False)))
    await desk.loses("Run echo 0")
    assert page.rows.selected == second
    await desk.link.run(AnswerDecision(second, Answer(False)))
    await desk.sees("That one no longer waits")
    await press_when_read(desk, "A")
    desk.press("Down")
    assert page.rows.selected == third
    await press_when_read(desk, "D")
    await until(lambda: titles(desk) == ["Run echo 3"])


async def test_the_first_key_after_the_window_comes_forward_allows_nothing(scripted_claude, desk):
    async def comes_back():
        other.show()
        other.activateWindow()
        await until(other.isActiveWindow)
        await desk.window.present(Show())
        while not desk.window.isActiveWindow():
            await asyncio.sleep(0)

    await desk.open()
    await start(desk, "Checks", ask_commands(1))
    page, other = await open_inbox(desk, 1), QWidget()
    await until(lambda: desk.button("Allow") and page._arming.is_armed)
    await comes_back()
    desk.press("A", "Ctrl+J")
    await until(lambda: (allow := desk.button("Allow")) and allow.hasFocus())
    await comes_back()
    desk.press("Return")
    await desk.click("Deny")
    await desk.reads("Allowed 0 of 1.")
    other.close()


async def test_a_rule_is_made_by_keys_and_the_next_request_is_selected(scripted_claude, desk):
    await desk.open()
    await start(desk, "Checks", ask_commands(2))
    page = await open_inbox(desk, 2)
    await until(lambda: desk.button("Allow"))
    assert desk.tab_through(6)[2:] == ["Allow", "Deny", "Add a reason", "Always in this project"]
    desk.press("Return")
    menu = await until(QApplication.activePopupWidget)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(menu, key)
    await until(lambda: titles(desk) == ["Run echo 1"] and page.rows.selected in desk.link.decisions)
    assert desk.window.focusWidget() is page.rows


async def test_finished_chats_are_marked_as_fast_as_the_key_is_pressed(scripted_claude, desk):
    await desk.open()
    page = await open_inbox(desk, 0)
    for title in ("One", "Two", "Three"):
        await start(desk, title, say("Done."), read_only=True)
    await desk.sees("Unread · 3")
    await press_when_read(desk, "R")
    for left in (2, 1):
        await until(lambda left=left: len(page.rows.keys) == left)
        desk.press("R")
    await desk.sees("Nothing needs you")


@pytest.mark.slow
async def test_two_hundred_requests_have_one_card_and_no_clock_out_of_view(repository, scripted_claude, desk):
    await desk.open()
    for number in range(4):
        await start(desk, f"Batch {number}", ask_commands(50), worktree=NewWorktree(f"batch-{number}"))
    page = await open_inbox(desk, 200)
    assert page.rows.keys == list(desk.link.decisions) and page.clock.isActive()
    desk.press("End")
    assert page.rows.viewport().rect().contains(page.rows.visualRect(page.rows.currentIndex()).center())
    desk.press("PgUp", "Home", "Up")
    assert page.rows.selected == page.rows.keys[0]
    desk.press("End")
    last = page.rows.selected
    await desk.photograph("inbox-many")
    await press_when_read(desk, "A")
    await until(lambda: last not in desk.link.decisions and len(desk.link.decisions) == 199)
    assert len(page.pane.deck.children()) < 6
    desk.window.hide()
    assert not page.clock.isActive()
