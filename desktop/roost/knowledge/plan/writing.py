"""The changes that Roost makes to a plan. It blocks."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from roost.knowledge.plan import kvx
from roost.knowledge.plan.files import require_writable, rewrite, text_at
from roost.knowledge.plan.reading import inspect, spec_path
from roost.model.errors import Code, RoostError
from roost.model.kvx import WORKFLOW, KvxFile
from roost.model.operations.planning import AddTask, CreatePlan
from roost.model.plans import Plan, TaskStatus


def set_status(project: Path, plan: Plan, task: str, status: TaskStatus) -> Callable[[], None]:
    """Gives its undo, which also removes a status line that was not there."""
    earlier: dict[str, str] = {}  # by what it became

    def changed(text: str) -> str:
        if task not in (each.id for each in kvx.parse(text, plan.path).of_kind("task")):
            raise RoostError(f"Task {task} has just been removed from {plan.path}.")
        earlier[after := kvx.with_value(text, f"task.{task}", "status", status)] = text
        return after

    rewrite(project, plan.path, changed)
    return lambda: rewrite(project, plan.path, lambda text: earlier.get(text, text))


def create(project: Path, wanted: CreatePlan) -> str:
    """Gives the path of the new spec."""
    if not re.fullmatch(r"\w[\w-]*", feature := wanted.feature.strip()):
        raise RoostError("A feature's name has only letters, digits, - and _.", code=Code.INVALID_ARGUMENTS)
    if text_at(project, path := spec_path(feature)) is not None:
        raise RoostError(f"{path} is there already.")
    spec = kvx.with_section("", "meta", {"feature": feature, "intro": _plain(wanted.intro)})
    fresh = kvx.with_section(
        kvx.with_value("", "meta", "active_feature", feature), "mode", {"name": wanted.mode}
    )
    require_writable(project, WORKFLOW)
    rewrite(project, path, lambda _: spec)  # first, so that the workflow never names a missing file
    rewrite(
        project,
        WORKFLOW,
        lambda text: kvx.with_value(text, "meta", "active_feature", feature) if text else fresh,
    )
    return path


def add(project: Path, plan: Plan, wanted: AddTask) -> str:
    """Gives the task's id."""
    task_id = (wanted.id or _following([each.id for each in plan.tasks])).strip()
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", task_id):
        raise RoostError("A task's id is like 1.2: letters, digits and dots.", code=Code.INVALID_ARGUMENTS)
    if plan.task(task_id):
        raise RoostError(f"There is a task {task_id} already.", code=Code.INVALID_ARGUMENTS)
    after = [each.wave + 1 for each in plan.tasks if each.id in wanted.requires and each.wave is not None]

    def changed(text: str) -> str:
        before, reqs = inspect(project, plan.path, text), _listed(wanted.reqs)
        if criteria := [*map(_plain, _listed(wanted.criteria))]:
            number = _following([each.id for each in before.of_kind("req")])
            numbered = {f"ac_{at}": each for at, each in enumerate(criteria, 1)}
            text = kvx.with_section(text, f"req.{number}", {"title": _plain(wanted.title), **numbered})
            reqs += [f"{number}.{at}" for at in range(1, len(criteria) + 1)]
        values: dict[str, kvx.Value] = {
            "title": _plain(wanted.title),
            "status": TaskStatus.PENDING,
            "wave": max(after, default=0) if wanted.wave is None else wanted.wave,
            **{key: _listed(getattr(wanted, key)) for key in ("requires", "symbols", "touches")},
            "reqs": reqs,
            "verify_cmd": wanted.verify_cmd.strip(),
            **{f"do_{at}": _plain(each) for at, each in enumerate(_listed(wanted.do), 1)},
        }
        text = kvx.with_section(text, f"task.{task_id}", values)
        if new := _errors(inspect(project, plan.path, text)) - _errors(before):
            raise RoostError(f"Nothing was added: {next(iter(new))}.", code=Code.INVALID_ARGUMENTS)
        return text

    rewrite(project, plan.path, changed)
    return task_id


def _following(ids: list[str]) -> str:
    firsts = (each.partition(".")[0] for each in ids)
    return str(max((int(each) for each in firsts if re.fullmatch("[0-9]{1,9}", each)), default=0) + 1)


def _listed(given: tuple[str, ...]) -> list[str]:
    return [each.strip() for each in given if each.strip()]


def _plain(prose: str) -> str:
    """On one line, and with quotes that kvx takes for text."""
    return re.sub(r'"([^"]*)"', r"“\1”", " ".join(prose.split())).replace('"', "”")


def _errors(spec: KvxFile) -> Counter[str]:
    return Counter(each.message for each in spec.findings if each.is_error)
