"""Moving about in a long chat."""

import gc

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from roost.model.items import ItemKind
from roost.model.operations.reading import ReadTurns
from roost.runtime.service import Service
from roost.ui.theme import look
from roost.ui.transcript.document import SafeDocument
from tests.support.history import action, item, message, ordinary_turns, prompt, turn, write_chat
from tests.support.waiting import until


def turns_read(stage):
    return sum(each.stop - each.start for each in stage.operations if isinstance(each, ReadTurns))


async def test_a_long_chat_opens_at_its_end_and_reads_only_where_it_is_shown(stage):
    await stage.show(*ordinary_turns(1000))
    assert "Answer 999." in stage.view.visible_text()
    stage.view.jump_to(400, 1)
    await stage.sees("Answer 400.")
    assert stage.point_of("Answer 400.").y() < 60
    stage.press(Qt.Key.Key_Home)
    await stage.sees("Question 0?")
    stage.press(Qt.Key.Key_End)
    await stage.sees("Answer 999.")
    assert turns_read(stage) < 100


async def test_scrolling_passes_every_turn_and_keeps_few_in_memory(stage):
    await stage.show(*ordinary_turns(90))
    seen = set()
    while "Question 0?" not in seen:
        stage.press(Qt.Key.Key_PageUp)
        await stage.settled()
        seen |= set(stage.view.visible_text().split("\n"))
    assert {f"Question {number}?" for number in range(87)} <= seen
    assert len(stage.view.scene.pager.turns) < 45


async def test_a_page_that_arrives_above_moves_nothing(stage):
    await stage.show(*ordinary_turns(60))
    while not stage.view.scene.pager.is_reading:
        stage.wheel(-100)
    place, numbers = stage.point_of("Question"), stage.view.scene.pager.numbers
    text = stage.view.visible_text()
    await stage.settled()
    assert stage.view.scene.pager.numbers != numbers
    assert (stage.point_of("Question"), stage.view.visible_text()) == (place, text)


async def test_the_scroll_bar_reaches_the_middle_and_both_ends(stage):
    await stage.show(*(turn(prompt(f"Question {number}?")) for number in range(1000)))
    bar = stage.view.verticalScrollBar()
    assert bar.value() == bar.maximum() > 0
    QTest.mousePress(bar, Qt.MouseButton.LeftButton, pos=QPoint(5, bar.height() - 10))
    for y, wanted in ((bar.height() // 2, range(450, 550)), (-20, [0]), (bar.height() + 20, [999])):
        QTest.mouseMove(bar, QPoint(5, y))
        await until(lambda: any(f"Question {n}?" in stage.view.visible_text() for n in wanted))  # noqa: B023
    QTest.mouseRelease(bar, Qt.MouseButton.LeftButton)


async def test_a_jump_opens_groups_and_shows_the_match_far_down_an_item(stage):
    thought = item(ItemKind.REASONING, "Filler.\n\n" * 5000 + "The NEEDLE is here.\n\n" + "Filler.\n\n" * 99)
    await stage.show(
        turn(prompt("Go"), thought, action("grep haystack"), message("Done.")), *ordinary_turns(40)
    )
    stage.view.highlight("needle")
    stage.view.jump_to(0, 1)
    await stage.sees("The NEEDLE is here.")
    await until(lambda: stage.pixels(look.color("waiting")))
    stage.view.highlight("")
    assert not stage.pixels(look.color("waiting"))
    stage.view.jump_to(0, 2)
    await stage.sees("grep haystack (done)")


async def test_switching_chats_while_one_loads_shows_only_the_last(stage, sandbox):
    other = write_chat(sandbox, [turn(prompt("The other chat"))])
    await stage.show(*ordinary_turns(3))
    stage.view.show_chat(stage.chat)
    stage.view.show_chat(other)
    await stage.sees("The other chat")
    assert "Question" not in stage.view.visible_text()
    stage.view.show_chat(None)
    assert stage.view.visible_text() == ""


async def test_a_page_that_cannot_be_read_says_so_and_can_be_tried_again(stage, sandbox):
    await stage.show(*ordinary_turns(2))
    started, stage.service = stage.service, Service(sandbox.folders, sandbox.launcher(), lambda *_: [])
    stage.view.show_chat(stage.chat)
    retry = stage.button("Try again")
    await until(retry.isVisible)
    stage.service = started
    assert "Roost is not running." in [label.text() for label in stage.view.findChildren(QLabel)]
    QTest.mouseClick(retry, Qt.MouseButton.LeftButton)
    await stage.sees("Answer 1.")
    assert not retry.isVisible()


@pytest.mark.slow
async def test_no_text_document_waits_for_the_garbage_collector(stage):
    """That may run on any thread, where destroying a Qt object can crash."""
    gc.collect()
    gc.disable()
    try:
        await stage.show(*ordinary_turns(20))
        stage.view.highlight("a")
        stage.view.select_all()
        stage.view.viewport().grab()
        stage.view.show_chat(None)
        assert not [each for each in gc.get_objects() if isinstance(each, SafeDocument)]
    finally:
        gc.enable()
