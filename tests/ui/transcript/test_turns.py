"""What a stored turn shows, and what opens in it."""

from roost.model.chats import Tokens, TurnStatus
from roost.model.errors import Problem
from roost.model.items import (
    ActionKind,
    Attachment,
    ChangeKind,
    Detail,
    FileChange,
    ItemKind,
    ItemStatus,
    PlanStep,
    StepStatus,
)
from roost.model.operations.reading import ReadDetail
from tests.support.history import action, item, message, prompt, turn


def lines(stage):
    return stage.view.visible_text().split("\n")


def details_read(stage):
    return [each.index for each in stage.operations if isinstance(each, ReadDetail)]


async def test_a_turn_reads_in_order_with_its_groups_collapsed(stage):
    await stage.show(
        turn(
            prompt("Fix **it**", attachments=(Attachment("log.txt", "/snapshot", "text/plain", 3),)),
            item(ItemKind.REASONING, "First thought", seconds=2),
            action("pytest", status=ItemStatus.FAILED),
            message("Trying again.", model="small"),
            item(ItemKind.REASONING, "Second thought", seconds=4),
            prompt("Use backoff"),
            action("Edit", ActionKind.EDIT, paths=("a.py", "b.py")),
            action("Survey", ActionKind.SUBAGENT),
            message("Fixed.", model="large"),
            reason="chosen by you",
            model="large",
            tokens=Tokens(12_300, 8000, 420),
        )
    )
    assert lines(stage) == [
        "Fix **it**",
        "log.txt",
        "Codex  small · chosen by you",
        "Thought for 6 s",
        "3 actions  2 done, 1 failed",
        "Trying again.",
        "Use backoff",
        "Codex  large",
        "Fixed.",
        "Completed · 3 actions · 1 failure · 1 sub-agent · 2 files · 12 s"
        " · 12.3k tokens in (8.0k cached), 420 out",
    ]
    stage.click("Thought for")
    assert lines(stage)[4:6] == ["First thought", "Second thought"]
    stage.click("Thought for")
    assert "First thought" not in lines(stage)


async def test_a_failed_turn_keeps_its_text_and_offers_its_diagnostic(stage):
    problem = Problem("Codex exited.", "panic at 0x0")
    await stage.show(turn(message("Half a sen"), status=TurnStatus.FAILED, problem=problem))
    assert lines(stage) == [
        "Codex  model not reported",
        "Half a sen",
        "Codex exited.",
        "Technical details",
        "Failed · 12 s",
    ]
    stage.click("Technical details")
    assert "panic at 0x0" in lines(stage)


async def test_a_detail_is_read_only_when_its_action_is_opened(stage):
    change = FileChange("a.py", ChangeKind.UPDATE, "@@ -1 +1 @@\n-old\n+new\n")
    detail = Detail("make all", "\x1b[31mbroken\x1b[0m\x1b[2J", 2, (change,))
    await stage.show(
        turn(action("build", detail=detail, paths=("src/a.py",)), action("other", detail=detail))
    )
    stage.click("2 actions")
    assert lines(stage)[2:4] == ["build (done)", "other (done)"]
    assert not details_read(stage)
    stage.click("build")
    await stage.sees("broken")
    assert lines(stage)[3:-2] == [
        *("Command · done · 2 s · exit code 2", "src/a.py", "make all"),
        *("@@ -1 +1 @@", "-old", "+new", "broken"),
    ]
    assert details_read(stage) == [0]


async def test_each_of_500_actions_has_a_dot_that_opens_it(stage):
    await stage.show(turn(*(action(f"step {n}", detail=Detail(output=f"result {n}")) for n in range(500))))
    dots = {point.toTuple() for name, point in stage.spots() if name.startswith("step")}
    assert len(dots) == 500
    assert all(stage.view.viewport().rect().contains(*dot) for dot in dots)
    stage.click_spot("step 321 ")
    await stage.sees("result 321")


async def test_a_sub_agent_holds_its_prompt_and_its_own_work(stage):
    await stage.show(
        turn(
            action("Survey", ActionKind.SUBAGENT, detail=Detail("Find the callers", "Two callers")),
            action("grep deliver", parent=0),
            message("Looking closer.", parent=0),
            action("ls"),
        )
    )
    stage.click("3 actions")
    assert lines(stage)[2:-1] == ["Survey (done)", "ls (done)"]
    stage.click("Survey")
    await stage.sees("Two callers")
    assert lines(stage)[4:-2] == ["Find the callers", "grep deliver (done)", "Looking closer.", "Two callers"]


async def test_long_output_shows_its_ends_until_asked_and_is_copied_whole(stage, copied):
    output = "\n".join(f"line {number}." for number in range(1000))
    await stage.show(turn(action("make", detail=Detail(output=output))), size=(1000, 1600))
    stage.click_spot("make")
    await stage.sees("line 999.")
    assert "line 0." in lines(stage) and "line 40." not in lines(stage)
    stage.click_spot("Copy Output")
    assert await copied() == output
    stage.click_spot("Show 944 more lines")
    assert "line 40." in lines(stage)


async def test_plans_show_progress_and_only_a_notice_with_a_detail_offers_one(stage):
    steps = (PlanStep("Read", StepStatus.DONE), PlanStep("Write", StepStatus.ACTIVE))
    await stage.show(
        turn(
            item(ItemKind.PLAN, steps=steps),
            item(ItemKind.NOTICE, "Reconnected."),
            item(ItemKind.NOTICE, "Compacted.", detail=Detail(output="The summary")),
        )
    )
    await stage.sees("Compacted.")
    assert lines(stage)[1:-1] == [
        *("Plan  1 of 2 done", "Done: Read", "In progress: Write"),
        *("Reconnected.", "Compacted."),
    ]
    stage.click_spot("Details")
    await stage.sees("The summary")


async def test_an_action_stays_under_the_pointer_when_its_long_output_arrives(stage):
    await stage.show(turn(action("make", detail=Detail(output="line\n" * 90))))
    stage.click("1 action")
    place = stage.point_of("make")
    stage.click("make")
    await stage.sees("line")
    assert stage.point_of("make") == place
