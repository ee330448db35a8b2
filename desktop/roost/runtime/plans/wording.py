"""The plan in plain text, for a terminal, a card and an agent alike."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from roost.model.chats import first_line
from roost.model.memory import Memory
from roost.model.plan_reports import Check, CommitLine, TaskTrace
from roost.model.plans import Board, Claim, Criterion, Plan, PlanTask, TaskStatus

_IN_A_RECORD = 5


def listing(heading: str, lines: Iterable[str]) -> str:
    """Nothing, where there is no line."""
    body = "\n".join(f"- {line}".replace("\n", "\n  ") for line in lines)
    return f"{heading}\n{body}" if body else ""


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def standing(board: Board, plan: Plan) -> str:
    def line(task: PlanTask) -> str:
        claim = board.claims.get(task.id)
        notes = [task.status.words, *["next"] * (board.eligible[:1] == (task.id,))]
        return f"{task.name} ({', '.join(notes + ([_held(claim)] if claim else []))})"

    done = sum(each.status is TaskStatus.DONE for each in plan.work)
    waves = groupby(plan.work, lambda task: task.wave)
    return paragraphs(
        f"{plan.feature}: {done} of {len(plan.work)} tasks done, in {plan.mode} mode. {plan.intro}".strip(),
        *(listing(f"Wave {wave}:", map(line, tasks)) for wave, tasks in waves),
        listing("Errors:", (each.text for each in plan.errors)),
    )


def terms(task: PlanTask, criteria: Sequence[Criterion]) -> str:
    """What the task asks for."""
    return paragraphs(
        task.note,
        listing("Steps:", task.steps),
        listing("Acceptance criteria:", (f"{each.id} {each.requirement}: {each.text}" for each in criteria)),
    )


def trace(found: TaskTrace) -> str:
    task = found.task
    symbols = (
        f"{each.name}: {each.kind} at {each.path}:{each.line}, {each.references} references by name"
        if each.path
        else f"{each.name}: not defined yet"
        for each in found.symbols
    )
    touches = (
        f"{each.pattern}: {'changed' if each.changed else 'not changed yet'}" for each in found.touches
    )
    held = f", {_held(found.claim)}" if found.claim else ""
    return paragraphs(
        f"Task {task.name} ({task.status.words}{held})",
        f"Requires: {', '.join(task.requires)}" if task.requires else "",
        terms(task, found.criteria),
        f"verify_cmd: {task.verify_cmd}" if task.verify_cmd else "",
        listing("Symbols:", symbols),
        listing("Touches:", touches),
        commits(found.commits),
        memories(found.memories),
    )


def commits(found: Iterable[CommitLine]) -> str:
    return listing("Commits:", (f"{each.id} {each.subject}" for each in found))


def memories(found: Iterable[Memory]) -> str:
    return listing("Memory:", (f"{each.kind}: {each.text}" for each in found))


def qualification(task: PlanTask, goal: TaskStatus | None, checks: Sequence[Check]) -> str:
    lines = (f"{'ok' if each.passed else 'FAILED'}: {each.name} {each.said}" for each in checks)
    outputs = (f"$ {task.verify_cmd}\n{each.output}" for each in checks if each.output and not each.passed)
    return paragraphs(listing(_verdict(task, goal, checks), lines) or _verdict(task, goal, checks), *outputs)


def outcome(task: PlanTask, goal: TaskStatus, checks: Sequence[Check]) -> str:
    """For memory, so without any output."""
    failed = [first_line(f"{each.name} {each.said}", 200) for each in checks if not each.passed]
    return " ".join([_verdict(task, goal, checks), *(f"{each}." for each in failed[:_IN_A_RECORD])])


def _held(claim: Claim) -> str:
    return f"held by {f'the chat {claim.chat}' if claim.chat else claim.holder}"


def _verdict(task: PlanTask, goal: TaskStatus | None, checks: Sequence[Check]) -> str:
    name, failed = f"Task {task.id} “{first_line(task.title, 200)}”", sum(not each.passed for each in checks)
    if failed:
        return f"{name} is not {goal or 'ready'}: {failed} of {len(checks)} checks failed."
    why = f"{len(checks)} of {len(checks)} checks passed" if checks else "it has no checks"
    return f"{name} is {goal.words if goal else 'ready'}: {why}."
