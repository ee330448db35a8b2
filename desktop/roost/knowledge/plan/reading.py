"""What the two files of a plan mean. It blocks."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from roost.knowledge.plan import kvx
from roost.knowledge.plan.files import Unreadable, text_at
from roost.knowledge.plan.lint import lint_spec, lint_workflow
from roost.model.kvx import WORKFLOW, Finding, KvxFile, Section
from roost.model.plans import Criterion, Mode, Plan, PlanTask, TaskStatus

_PARALLEL_TASKS = 8


def read_plan(project: Path) -> Plan | None:
    """None if the project has none. What is wrong with one is in its findings."""
    plan = Plan("", WORKFLOW)
    try:
        if (text := text_at(project, WORKFLOW)) is None:
            return None
        workflow = inspect(project, WORKFLOW, text)
        plan = _of_workflow(workflow)
        if not plan.feature:
            return plan
        if (text := text_at(project, plan.path)) is None:
            line = workflow.section("meta").line_of("active_feature")
            raise Unreadable(Finding(WORKFLOW, line, f"the active feature has no {plan.path}"))
    except Unreadable as error:
        return replace(plan, findings=(*plan.findings, error.finding))
    spec = inspect(project, plan.path, text)
    return replace(
        plan,
        intro=spec.section("meta").text("intro"),
        tasks=tuple(sorted(map(_task, spec.of_kind("task")), key=lambda task: in_number_order(task.id))),
        criteria=tuple(_criteria(spec)),
        findings=plan.findings + spec.findings,
    )


def inspect(project: Path, path: str, text: str) -> KvxFile:
    parsed = kvx.parse(text, path)
    if path == WORKFLOW:
        found = lint_workflow(parsed)
    else:
        tasks = [(each, _task(each)) for each in parsed.of_kind("task")]
        found = lint_spec(path, tasks, {each.id for each in _criteria(parsed)}, project)
    return replace(parsed, findings=tuple(sorted((*parsed.findings, *found), key=lambda each: each.line)))


def in_number_order(name: str) -> list[tuple[bool, int, str]]:
    """1.2 comes before 1.10, and do_2 before do_10."""
    parts = (each.lstrip("0") if each.isdecimal() else each for each in re.split(r"[._]", name))
    return [(not each.isdecimal() and bool(each), len(each) * each.isdecimal(), each) for each in parts]


def spec_path(feature: str) -> str:
    return f"spec/{feature}/spec.kvx"


def _of_workflow(workflow: KvxFile) -> Plan:
    feature, named = workflow.section("meta").text("active_feature"), workflow.section("mode").text("name")
    mode = next((each for each in Mode if each == named.lower()), Mode.STANDARD)
    limit = _number(workflow.section("limits").text("max_in_progress"))
    prose = (workflow.section(name).entries.values() for name in ("principle", "hard_rules"))
    return Plan(
        feature,
        spec_path(feature) if feature else WORKFLOW,
        mode=mode,
        max_in_progress=limit or (_PARALLEL_TASKS if mode is Mode.PARALLEL else 1),
        rules=tuple(entry.text for entries in prose for entry in entries),
        findings=workflow.findings,
    )


def _task(section: Section) -> PlanTask:
    status = TaskStatus.PENDING
    with suppress(ValueError):  # lint reports it
        status = TaskStatus(section.text("status").lower())
    steps = sorted((key for key in section.entries if key.startswith("do_")), key=in_number_order)
    return PlanTask(
        *(section.id, section.text("title"), section.line, status, _number(section.text("wave"))),
        requires=section.words("requires"),
        reqs=section.words("reqs"),
        symbols=section.words("symbols"),
        touches=section.words("touches"),
        verify_cmd=section.text("verify_cmd"),
        steps=tuple(map(section.text, steps)),
        section=section.text("section"),
        note=section.text("note"),
    )


def _criteria(spec: KvxFile) -> list[Criterion]:
    return [
        Criterion(f"{each.id}.{key.removeprefix('ac_')}", each.text("title"), entry.text)
        for each in spec.of_kind("req")
        for key, entry in each.entries.items()
        if key.startswith("ac_")
    ]


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None
