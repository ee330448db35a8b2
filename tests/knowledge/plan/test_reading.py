"""What a plan means, what is wrong with it, and which task may start."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from roost.knowledge.plan import rules
from roost.knowledge.plan.reading import read_plan
from roost.model import limits
from roost.model.plans import PlanTask, TaskStatus, covers
from tests.support.plans import NOTES, SPEC, workflow
from tests.support.tasks import write

SAMPLE = Path(__file__).parent / "sample"


def plan_of(folder, spec=NOTES, mode="standard", **statuses):
    write(folder, {"spec/workflow.kvx": workflow(mode), SPEC: spec})
    plan = read_plan(folder)
    given = {name[1:].replace("_", "."): TaskStatus(status) for name, status in statuses.items()}
    return replace(
        plan, tasks=tuple(replace(each, status=given.get(each.id, each.status)) for each in plan.tasks)
    )


def test_the_sample_loads_with_no_error():
    plan = read_plan(SAMPLE)
    assert (plan.feature, len(plan.tasks), len(plan.work), plan.errors) == ("codify-v03", 20, 13, [])
    assert plan.task("4.1").requires == ("1.2", "3.2") and len(plan.criteria) == 29


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", " \t\n  ").replace("[task.1]", "[ task.1 ]").replace('", "', '"  ,"'),
        lambda text: re.sub(r'(?m)^\[?\w+|"(done|standard)"', lambda word: word[0].upper(), text),
        str.rstrip,
    ],
    ids=["crlf", "cr", "bom", "spaces", "capitals", "no last line end"],
)
def test_a_plan_as_people_save_it_is_the_same_plan(tmp_path, saved):
    shutil.copytree(SAMPLE, copy := tmp_path / "mon café")
    for file in copy.rglob("*.kvx"):
        file.write_bytes(saved(file.read_text()).encode())
    assert read_plan(copy) == read_plan(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ('requires = ["1.1"]', 'requires = ["1.9"]', 18, "task 1.2 requires the unknown task 1.9"),
        ('requires = ["1.1"]', "requires = 1.2", 18, "1.2 → 1.2"),
        ('do_1       = "Write it to a file."', "requires = [1.2]", 14, "1.1 → 1.2 → 1.1"),
        ('reqs       = ["1.1"]', 'reqs = ["1.2"]', 10, "unknown criterion 1.2"),
        ('"pending"', '"finished"', 8, "unknown status 'finished'"),
        ('title = "Storage"', "", 4, "task 1 has no title"),
        ("wave     = 1", "wave = soon", 17, "whole number"),
    ],
)
def test_an_error_names_its_file_and_line(tmp_path, old, new, line, said):
    (error,) = plan_of(tmp_path, NOTES.replace(old, new)).errors
    assert error.text.startswith(f"{SPEC}:{line}: error: ") and said in error.text


def test_a_long_chain_is_no_problem_and_a_long_cycle_is_named_briefly(tmp_path):
    chain = "".join(f"[task.{each}]\ntitle = a\nwave = 0\nrequires = {each + 1}\n" for each in range(3000))
    assert not plan_of(tmp_path, f"{chain}[task.3000]\ntitle = a").errors
    (error,) = plan_of(tmp_path, f"{chain}[task.3000]\ntitle = a\nrequires = 0").errors
    assert "cycle" in error.message and len(error.message) < 200


def test_a_file_that_cannot_be_a_plan_is_an_error_and_nothing_of_it_is_read(tmp_path):
    project, secret = tmp_path / "project", tmp_path / "secret"
    assert read_plan(project) is None
    plan_of(project)
    secret.write_text("[task.1]\ntitle = hunter2")
    for content, said in (
        (b"[a]\nb = caf\xe9", ":2: error: the file must be"),
        (b" " * (limits.PLAN_FILE_BYTES + 1), "MiB"),
    ):
        (project / SPEC).write_bytes(content)
        assert said in read_plan(project).errors[0].text
    (project / SPEC).unlink()
    assert read_plan(project).errors[0].text.startswith("spec/workflow.kvx:2: ")
    (project / SPEC).symlink_to(secret)
    assert "outside the project" in str(read_plan(project)) and "hunter2" not in str(read_plan(project))


@pytest.mark.parametrize(
    ("mode", "is_enough"), [("standard", False), ("odd", False), ("prod", True), ("parallel", True)]
)
def test_waves_order_the_choice_and_implemented_counts_by_mode(tmp_path, mode, is_enough):
    assert [each.id for each in rules.eligible(plan_of(tmp_path, mode=mode))] == ["1.1", "1.10", "2"]
    assert (
        "1.2" in [each.id for each in rules.eligible(plan_of(tmp_path, mode=mode, t1_1="implemented"))]
    ) == is_enough
    assert [each.id for each in rules.eligible(plan_of(tmp_path, mode=mode, t1_1="done"))] == [
        "1.10",
        "2",
        "1.2",
    ]


@pytest.mark.parametrize(
    ("mode", "task", "said"),
    [
        ("standard", "2", "allows 1 in progress"),
        ("prod", "2", "allows 1 in progress"),
        ("parallel", "2", None),
        ("parallel", "1.10", "touches what 1.1 does"),
        ("parallel", "1.2", "requires 1.1"),
    ],
)
def test_what_keeps_a_second_task_from_starting(tmp_path, mode, task, said):
    plan = plan_of(tmp_path, mode=mode, t1_1="in_progress")
    obstacle = rules.obstacle(plan, plan.task(task), rules.in_progress(plan))
    assert said in obstacle if said else obstacle is None


def test_touches_are_paths_folders_and_globs_that_cross_folders():
    path = "src/app/[id].py"
    assert all(covers(each, path) for each in (path, "src", "./src/", "src/*.py", "*.py", "."))
    assert not any(covers(each, path) for each in ("sr", "app", "src/*.c", "SRC"))
    first, second, third = (PlanTask("1", "", 1, touches=(each,)) for each in ("a/*", "a/b.py", "ab"))
    assert rules.overlapping(second, [third, first]) is first
