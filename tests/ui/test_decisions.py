import asyncio
import json

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from roost.model.decisions import Answer, Option, Question
from roost.ui.chat.questions import QuestionSheet
from roost.ui.widgets.code_view import CodeView
from tests.support.agents.scripted import ask_commands, hang, play, question
from tests.support.agents.steps import Ask, Call, Delegate, Run, Say
from tests.support.waiting import until


def click_at(window, point):
    """As the system sends it, so that Qt picks the widget. QTest would run the loop inside this task."""
    left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
    for kind, held in ((QEvent.Type.MouseButtonPress, left), (QEvent.Type.MouseButtonRelease, none)):
        event = QMouseEvent(
            kind, point, window.mapToGlobal(point), left, held, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(window.windowHandle(), event)


async def test_waiting_requests_are_answered_in_any_order(scripted_claude, desk):
    await desk.open()
    await desk.send(play(ask_commands(3)))
    await desk.sees("1 of 3 waiting")
    await desk.click("Previous request")
    await desk.sees("3 of 3 waiting")
    await desk.click("Technical details")
    raw = next(view for view in desk.visible(CodeView) if view.accessibleName() == "Technical details")
    assert json.loads(raw.toPlainText())["input"] == {"command": "echo 2"}
    await desk.click("Deny")
    await desk.sees("2 of 2 waiting")
    assert [each.title for each in desk.link.decisions.values()] == ["Run echo 0", "Run echo 1"]
    await desk.click("Allow")
    await until(lambda: len(desk.link.decisions) == 1)
    await desk.click("Allow")
    await desk.reads("Allowed 2 of 3.")


async def test_neither_a_double_click_nor_a_second_enter_allows_the_next_request(scripted_claude, desk):
    await desk.open()
    await desk.send(play(ask_commands(3)))
    await until(lambda: desk.button("Allow"))
    desk.press("Ctrl+J", "Return")
    await until(lambda: len(desk.link.decisions) == 2)
    allow = await until(lambda: desk.button("Allow"))
    desk.press("Return")
    point = allow.mapTo(desk.window, allow.rect().center())
    click_at(desk.window, point)
    await until(lambda: len(desk.link.decisions) < 2 and desk.button("Deny") and not desk.button("Allow"))
    click_at(desk.window, point)
    await desk.click("Deny")
    await desk.reads("Allowed 2 of 3.")


@pytest.mark.slow
async def test_a_run_of_clicks_allows_only_the_request_that_it_began_on(scripted_claude, desk):
    await desk.open()
    await desk.send(play(ask_commands(4)))
    allow = await until(lambda: len(desk.link.decisions) == 4 and desk.button("Allow"))
    point = allow.mapTo(desk.window, allow.rect().center())
    for _ in range(40):  # for longer than two cards take to arm
        click_at(desk.window, point)
        await asyncio.sleep(0.03)
    assert len(desk.link.decisions) == 3


async def test_always_allow_is_visibly_on_revocable_and_gone_at_stop(scripted_claude, desk):
    await desk.open()
    await desk.send(play(ask_commands(2)))
    await desk.click("Always allow in this run")
    await desk.reads("Allowed 2 of 2.")
    await desk.sees("Always allow is on")
    await desk.photograph("always")
    await desk.click("Revoke")
    await desk.settles()
    await desk.send(play(ask_commands(1), hang()))
    await desk.click("Always allow in this run")
    await desk.sees("Always allow is on")
    await desk.click("Stop")
    await desk.loses("Always allow is on")


async def test_a_real_agents_question_is_answered_in_the_sheet(real_agent, desk):
    real_agent.model.script([Ask("Which store?", ("SQLite", "Postgres"))], [Say("Noted.")])
    await desk.open()
    await desk.send("Set it up")
    await desk.reads("Waiting for an answer")
    assert "Always allow" not in desk.text()
    await desk.click("Hide")
    assert "Which store?" not in desk.text().replace(desk.transcript(), "") and desk.link.decisions
    await desk.click("Show")
    await desk.click("Postgres")
    await desk.photograph("question")
    await desk.click("Send answer")
    await desk.reads("Noted.")
    assert real_agent.model.requests[-1].text.count("Postgres") > real_agent.model.requests[-1].text.count(
        "SQLite"
    )


async def test_plan_mode_asks_for_commands_and_ends_when_the_plan_is_accepted(claude, desk):
    await desk.open()
    desk.press("Ctrl+K")
    await desk.choose("Mode: Plan")
    await until(lambda: desk.button("Plan"))
    claude.model.script([Run("touch x")])
    await desk.send("Plan it")
    await desk.sees("Run a command?")
    await desk.click("Deny")
    await desk.settles()
    name = claude.model.requests[0].text.partition(f"{claude.home}/plans/")[2].partition(".md")[0]
    plan = {"file_path": f"{claude.home}/plans/{name}.md", "content": "# Steps\n**Do** it"}
    claude.model.script([Call("Write", plan)], [Call("ExitPlanMode", {})])
    await desk.send("Show me")
    await desk.sees("Follow this plan?")
    await desk.reads("Do it")
    await desk.photograph("plan")
    await desk.click("Allow")
    await desk.settles(turns=2)
    assert desk.chat.choice.mode is None and "Do it" in desk.transcript()


async def test_an_approval_says_when_a_subagent_is_asking(real_agent, desk):
    real_agent.model.script([Delegate("Count the herons")])
    real_agent.model.script([Run("touch x")], when="Count the herons")
    await desk.open()
    await desk.send(f"/model {real_agent.id}")  # the fast model that Auto would pick has other tools
    await until(lambda: desk.button(real_agent.name))
    await desk.send("go")
    await desk.sees("Asked by a sub-agent")


async def test_cancelling_a_question_tells_the_agent(scripted_agent, desk):
    await desk.open()
    await desk.send(play(question()))
    await desk.click("Cancel")
    await desk.reads("You chose: nothing")


async def test_several_questions_are_stepped_through_and_sent_together(desk):
    options, answers = (Option("Red", "Warm"), Option("Blue")), []
    questions = [
        Question("one", "One?", options=options),
        Question("many", "Many?", options=options, multiple=True),
    ]
    await desk.open()
    desk.window.banners.addWidget(QuestionSheet([*questions, Question("free", "Name?")], answers.append))
    await desk.sees("1 of 3")
    assert not desk.button("Next")
    for name in ("Red", "Next", "Red", "Blue", "Back", "Blue", "Next"):
        await desk.click(name)
    await desk.focus("Or write your own answer")
    desk.type("Teal")
    desk.press("Return")
    desk.type("Heron")
    assert answers == []
    desk.press("Tab", "Return")
    assert answers == [
        Answer(True, replies={"one": ("Blue",), "many": ("Red", "Blue", "Teal"), "free": ("Heron",)})
    ]


async def test_a_command_is_shown_whole_with_its_hidden_characters_spelt_out():
    view = CodeView("Command")
    view.show()
    view.show_text("rm x\r\u202eecho <b>safe</b>\n" + "line\n" * 50_000 + "the end")
    assert view.toPlainText().startswith("rm x\\r\\u202eecho <b>safe</b>\n")

    def scrolled_to_the_end():
        view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
        return view.toPlainText().endswith("the end")

    await until(scrolled_to_the_end)
    assert view.toPlainText().count("line\n") == 50_000
    view.close()
