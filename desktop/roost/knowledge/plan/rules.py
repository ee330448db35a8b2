"""Which task may start, by the plan's mode. Claims are the runtime's matter."""

from collections.abc import Iterable

from roost.model.plans import Mode, Plan, PlanTask, TaskStatus, covers


def unmet(plan: Plan, task: PlanTask) -> list[str]:
    enough = {TaskStatus.DONE} | ({TaskStatus.IMPLEMENTED} if plan.mode is not Mode.STANDARD else set())
    return [each for each in task.requires if not (found := plan.task(each)) or found.status not in enough]


def eligible(plan: Plan) -> list[PlanTask]:
    """The next one first. Waves order the choice, but hold nothing back."""
    return [each for each in plan.work if each.status is TaskStatus.PENDING and not unmet(plan, each)]


def in_progress(plan: Plan) -> list[PlanTask]:
    return [each for each in plan.work if each.status is TaskStatus.IN_PROGRESS]


def obstacle(plan: Plan, task: PlanTask, running: list[PlanTask]) -> str | None:
    """Why it may not start unless it is forced. `running` are the plan's tasks in progress."""
    if task.status is TaskStatus.IN_PROGRESS:
        return None
    if task.status is not TaskStatus.PENDING:
        return f"Task {task.id} is {task.status.words} already."
    if waiting := unmet(plan, task):
        return f"Task {task.id} requires {', '.join(waiting)} first."
    if len(running) >= plan.max_in_progress:
        named = ", ".join(each.id for each in running)
        return f"This plan allows {plan.max_in_progress} in progress at once, and these tasks are: {named}."
    if plan.mode is Mode.PARALLEL and (rival := overlapping(task, running)):
        return f"Task {task.id} touches what {rival.id} does, which is in progress."
    return None


def overlapping(task: PlanTask, others: Iterable[PlanTask]) -> PlanTask | None:
    for other in others:
        if any(
            covers(own, theirs) or covers(theirs, own) for own in task.touches for theirs in other.touches
        ):
            return other
    return None
