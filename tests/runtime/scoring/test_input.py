from dataclasses import replace
from pathlib import Path

import pytest

from roost.model.errors import RoostError
from roost.model.operations.reading import ListChats
from roost.model.operations.scoring import (
    DropScorecard,
    PlanScorecard,
    ReadScorecard,
    RunScorecard,
    UseScorecard,
)
from roost.runtime.scoring.tasks_file import TasksFile
from tests.support.scoring import SCORE, STAND_IN, card_of, saved, task, tasks_file

TASK = '[[tasks]]\nprompt = "Go"\nclass = "short"\ncheck = "true"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no task"),
        ("trials = \n", "line 1: this is not valid TOML"),
        (TASK.replace("tasks", "task"), "cannot have `task`. Use tasks"),
        (TASK + "trials = 3", "task 1 cannot have `trials`. It must stand above the first table"),
        (TASK + TASK.replace('check = "true"', ""), "task 2: It lacks `check`"),
        (TASK.replace("short", "hard"), "one of short, regular, complex, not 'hard'"),
        (TASK.replace('"Go"', '" "'), "`prompt` is empty"),
        (TASK.replace("true", "make\xa0test"), "no-break space"),
        ('trials = "many"\n' + TASK, "in `trials`"),
        ("check_seconds = nan\n" + TASK, "in `check_seconds`"),
        ('prices = { "a/b" = { input = -1, output = 2 } }\n' + TASK, "the price of a/b"),
    ],
)
def test_a_mistake_in_a_file_of_tasks_is_named(tmp_path, text, cause):
    (file := tmp_path / "tasks.toml").write_text(text)
    with pytest.raises(RoostError, match=cause):
        TasksFile(file)


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    text = 'Trials = "7"\n[[Tasks]]\nPrompt = "Go"\nCLASS = " Short "\ncheck = """\ntrue\nfalse"""\n'
    (file := tmp_path / "tasks.toml").write_text(text, "utf-8-sig", newline="\r\n")
    read = TasksFile(file)
    assert (read.trials, read.tasks[0].request_class, read.tasks[0].check) == (7, "short", "true\nfalse")


async def test_what_cannot_run_is_refused_before_anything_is_spent(
    sandbox, repository, scripted_claude, roost
):
    for more, top, cause in [
        ({}, {"models": []}, "No model is chosen"),
        ({}, {"models": ["default"]}, "is not AGENT/MODEL"),
        ({}, {"models": ["nobody/default"]}, "There is no agent nobody"),
        ({}, {"models": ["claude/best"]}, "has no model best. It offers: default"),
        ({}, {"models": [STAND_IN, "codex/any"]}, "codex was not found"),
        ({}, {"trials": 0}, "1 or more"),
        ({}, {"trials": 10**9}, "A run can have 10,000"),
        ({}, {"prices": {"claude/best": {"input": 1, "output": 2}}}, "a price for claude/best"),
        ({"attachment": "gone.png"}, {}, "tasks/gone.png"),
        ({"check": "grep 'unclosed"}, {}, "The shell cannot read the check of “Go”"),
    ]:
        with pytest.raises(RoostError, match=cause):
            await roost.run(PlanScorecard(tasks_file(sandbox, task("Go", **more), **top), str(repository)))
    with pytest.raises(RoostError, match="not a Git repository"):
        await roost.run(PlanScorecard(tasks_file(sandbox, task("Go")), await roost.another_project()))


async def test_only_the_plan_that_was_shown_runs(sandbox, repository, scripted_claude, roost):
    file = tasks_file(sandbox, task("Go", "touch checked"))
    plan = await roost.run(PlanScorecard(file, str(repository), ("Claude/DEFAULT", STAND_IN), trials=2))
    assert (plan.turns, plan.entrants[0].name) == (2, STAND_IN)
    assert "saved but not used" in plan.warnings[0] and not (repository / "checked").exists()
    tasks_file(sandbox, task("Go", "touch something-else"))
    with pytest.raises(RoostError, match="changed since the plan was shown"):
        await roost.run(RunScorecard(file, plan.folder, plan.key, trials=2))
    assert not await roost.run(ListChats())


async def test_a_model_skips_a_task_whose_attachment_it_cannot_take(sandbox, repository, scripted_acp, roost):
    scripted_acp.offer("controls")
    (sandbox.folder("tasks") / "dot.png").write_bytes(b"\x89PNG")
    file = tasks_file(sandbox, task("See", attachment="dot.png"), task("Go"), models=["acp/north/swift"])
    plan = await roost.run(PlanScorecard(file, str(repository)))
    assert (plan.turns, plan.entrants[0].tasks) == (5, (1,))
    assert "skips “See”" in plan.warnings[0] and "No task is regular or complex" in plan.warnings[1]


async def test_a_refused_scorecard_leaves_the_one_in_use(sandbox, scripted_claude, roost):
    file = sandbox.root / "card.json"
    absent = replace(SCORE, agent="codex", model="any", passes=1)  # an agent that is not ready is no fault
    used = await roost.run(UseScorecard(saved(card := card_of(SCORE, absent), file)))
    assert (used.is_in_use, used.good) == (True, (SCORE,))
    for other, cause in [
        (card_of(replace(SCORE, model="retired")), "retired is no longer in the catalog"),
        (card_of(expires_at=card.made_at + 60), "expired"),
        ({"format": 2, "results": []}, "It has format 2"),
        ({"format": 1}, "missing required field `made_at`"),
    ]:
        with pytest.raises(RoostError, match=cause):
            await roost.run(UseScorecard(saved(other, file)))
    await roost.restart()
    assert (await roost.run(ReadScorecard())).card == card

    Path(sandbox.folders.scorecard).write_text("{")
    damaged = await roost.run(ReadScorecard())
    assert not damaged.card and "is not a scorecard" in damaged.fault
    assert not (await roost.run(DropScorecard())).fault and not sandbox.folders.scorecard.exists()
