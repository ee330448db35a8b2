"""What is wrong with a plan, and on which line."""

import os
from collections.abc import Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from roost.model.kvx import WORKFLOW, Finding, KvxFile, Section
from roost.model.plans import Mode, PlanTask, TaskStatus

_MOST_CYCLES = 20
_NAMED_IN_A_CYCLE = 12


def lint_workflow(workflow: KvxFile) -> Iterator[Finding]:
    meta, mode, limits = map(workflow.section, ("meta", "mode", "limits"))
    if not meta.text("active_feature"):
        yield Finding(WORKFLOW, meta.line_of("active_feature"), "[meta] needs an active_feature")
    if mode.text("name").lower() not in ("", *Mode):
        said = f"the mode is none of {', '.join(Mode)}, so it counts as standard"
        yield Finding(WORKFLOW, mode.line_of("name"), said, is_error=False)
    if (most := limits.text("max_in_progress")) and not (most.isdecimal() and most.strip("0")):
        yield Finding(WORKFLOW, limits.line_of("max_in_progress"), "max_in_progress must be 1 or more")


def lint_spec(
    path: str, tasks: Sequence[tuple[Section, PlanTask]], criteria: Collection[str], project: Path
) -> Iterator[Finding]:
    by_id = {task.id: task for _, task in tasks}
    for section, task in tasks:
        for key, said in _errors(section, task, by_id, criteria):
            yield Finding(path, section.line_of(key), f"task {task.id} {said}")
        for key, said in _warnings(task, by_id, project):
            yield Finding(path, section.line_of(key), f"task {task.id} {said}", is_error=False)
    lines = {task.id: section.line_of("requires") for section, task in tasks}
    for cycle in _cycles(by_id):
        named = " → ".join(cycle[:_NAMED_IN_A_CYCLE]) + " → …" * (len(cycle) > _NAMED_IN_A_CYCLE)
        yield Finding(path, lines[cycle[0]], f"task {cycle[0]} is in a cycle of requires: {named}")


def _errors(
    section: Section, task: PlanTask, tasks: Collection[str], criteria: Collection[str]
) -> Iterator[tuple[str, str]]:
    if not task.title:
        yield "title", "has no title"
    if (status := section.text("status")).lower() not in ("", *TaskStatus):
        yield "status", f"has the unknown status {status!r}; use one of {', '.join(TaskStatus)}"
    if "wave" in section.entries and task.wave is None:
        yield "wave", "needs a whole number as its wave"
    yield from (
        ("requires", f"requires the unknown task {each}") for each in task.requires if each not in tasks
    )
    yield from (("reqs", f"names the unknown criterion {each}") for each in task.reqs if each not in criteria)


def _warnings(task: PlanTask, tasks: dict[str, PlanTask], project: Path) -> Iterator[tuple[str, str]]:
    if task.wave is None:
        return
    if not task.reqs:
        yield "reqs", "names no criterion in reqs"
    for each in task.requires:
        if each in tasks and tasks[each].wave is None and tasks[each].status is not TaskStatus.DONE:
            yield "requires", f"requires {each}, which is only a heading and so is never done"
    for path in task.touches:
        if "*" not in path and not os.path.lexists(project / path):
            yield "touches", f"touches {path}, which does not exist yet"


def _cycles(tasks: dict[str, PlanTask]) -> Iterator[list[str]]:
    """Each as the tasks that require one another in turn, with the first again at the end."""
    requires = {task.id: dict.fromkeys(task.requires) for task in tasks.values()}
    for _ in range(_MOST_CYCLES):
        try:
            TopologicalSorter(requires).prepare()
        except CycleError as error:
            yield (cycle := error.args[1][::-1])
            del requires[cycle[0]][cycle[1]]
        else:
            return
