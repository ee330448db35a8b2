import asyncio

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest

from roost.model.decisions import Question, Request, RequestKind
from roost.model.items import ActionKind, ItemKind, ItemStatus
from roost.model.operations.chatting import RewindChat, StopChat
from roost.model.operations.reading import ReadTurns
from roost.model.reports import Asked, ItemReported, Reconnecting, Withdrawn
from tests.support.history import ordinary_turns
from tests.support.waiting import until

COMMAND = ItemReported("run", ItemKind.ACTION, ItemStatus.RUNNING, "npm test", action=ActionKind.COMMAND)


class Counter(QObject):
    def __init__(self, watched, kind):
        super().__init__()
        self.kind, self.count = kind, 0
        watched.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == self.kind
        return False


async def begin(stage, turns=1):
    await stage.show(*ordinary_turns(turns))
    await stage.ask()
    stage.agent.begin()


async def test_the_view_follows_until_the_user_scrolls_up(stage):
    await begin(stage, 20)
    stage.agent.stream("".join(f"Paragraph {number}.\n\n" for number in range(60)))
    await stage.sees("Paragraph 59.")
    latest = stage.button("Jump to latest")
    assert not latest.isVisible()
    stage.wheel(-200)
    place = stage.point_of("Paragraph 45.")
    stage.agent.stream("More.\n\n" * 40 + "The end.")
    await until(lambda: any(row.plain() == "The end." for row in stage.view.scene.scroller.rows))
    assert stage.point_of("Paragraph 45.") == place
    assert latest.isVisible()
    QTest.mouseClick(latest, Qt.MouseButton.LeftButton)
    assert "The end." in stage.view.visible_text()
    stage.wheel(-50)
    stage.wheel(50)
    stage.agent.stream("\n\nMore.\n" * 40 + "Really.")
    await stage.sees("Really.")
    assert not latest.isVisible()


async def test_deltas_that_overlap_a_page_being_read_are_neither_lost_nor_repeated(stage):
    await begin(stage)
    stage.agent.stream("one ")
    await stage.sees("one")
    chat, run = stage.view.scene.pager.chat, stage.run

    async def run_amid_deltas(operation):
        if not isinstance(operation, ReadTurns):
            return await run(operation)
        stage.run = run
        stage.agent.stream("two ")
        page = await run(operation)
        stage.agent.stream("three")
        await run(operation)  # by now that delta has been announced
        return page

    stage.run = run_amid_deltas
    stage.view.show_chat(chat)
    await stage.sees("three")
    assert "one two three" in stage.view.visible_text().split("\n")


async def test_a_final_text_that_differs_replaces_the_streamed_one(stage):
    await begin(stage)
    stage.agent.stream("A draft.\n\nOf two paragraphs.")
    await stage.sees("Of two")
    stage.agent.report(ItemReported("reply", ItemKind.MESSAGE, ItemStatus.DONE, "The real thing."))
    await stage.sees("The real thing.")
    assert "draft" not in stage.view.visible_text()


async def test_a_burst_of_deltas_is_painted_together(stage):
    await begin(stage)
    await stage.sees("Thinking")
    paints, began = Counter(stage.view.viewport(), QEvent.Type.Paint), asyncio.get_running_loop().time()
    for number in range(300):
        stage.agent.stream(f"w{number} ")
        await asyncio.sleep(0)
    await stage.sees("w299")
    assert paints.count <= 3 + 60 * (asyncio.get_running_loop().time() - began)


async def test_the_indicator_tells_the_kinds_of_work_apart(stage):
    await begin(stage)
    await stage.sees("Thinking…")
    question = Request(RequestKind.QUESTION, questions=(Question("q", "Which?"),))
    for report, text in (
        (COMMAND, "1 action  1 running\nnpm test\nRunning…"),
        (
            Asked("a", Request(RequestKind.COMMAND, "npm test"), "run"),
            "1 waiting\nnpm test\nWaiting for approval",
        ),
        (Withdrawn("a"), "Running…"),
        (Asked("b", question), "Waiting for an answer"),
        (Withdrawn("b"), "Running…"),
        (Reconnecting("offline"), "Reconnecting…"),
    ):
        stage.agent.report(report)
        await stage.sees(text)


async def test_open_output_grows_and_a_stopped_turn_keeps_what_it_had(stage):
    await begin(stage)
    stage.agent.stream("Partial tex")
    stage.agent.report(COMMAND)
    await stage.sees("npm test")
    stage.click_spot("npm test")
    await stage.sees("Command · running")
    stage.agent.stream("12 passing", key="run")
    await stage.run(StopChat(stage.chat.id))
    for text in ("Interrupted · 1 action", "12 passing", "Partial tex", "npm test (interrupted)"):
        await stage.sees(text)


async def test_a_rewind_removes_its_turns_and_the_chat_goes_on(stage):
    await stage.show(*ordinary_turns(3))
    await stage.run(RewindChat(stage.chat.id, 0))
    await until(lambda: stage.view.visible_text() == "")
    await stage.ask("A new start")
    await stage.sees("A new start")
    assert "Question" not in stage.view.visible_text()


@pytest.mark.slow
async def test_no_timer_is_left_once_the_chat_is_idle(stage, qapp):
    await begin(stage)
    stage.agent.stream("```python\npass\n```")
    stage.agent.end()
    await until(lambda: stage.view.visible_text().count("Completed") == 2)
    stage.view.jump_to(0)
    await until(lambda: not stage.view.scene.marked)
    timers = Counter(qapp, QEvent.Type.Timer)

    async def is_quiet():
        timers.count = 0
        await asyncio.sleep(0.6)
        return timers.count <= 2  # the sleep itself takes two

    await until(is_quiet, 10)
    qapp.removeEventFilter(timers)


async def test_repainting_only_what_changed_leaves_nothing_stale(stage):
    await begin(stage)
    view = stage.view
    for delta in ("Some words", " and more\n\n| a |", "\n|-|\n| b |\n\n```\n", "code\n", "```\nEnd"):
        stage.agent.stream(delta)
        await stage.settled()
    await stage.sees("End")
    await until(lambda: view.screen().grabWindow(view.winId()).toImage() == view.grab().toImage())
