"""What the plan asks of a task, and what the code, Git and memory show of it."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from roost.model.memory import Memory
from roost.model.plan_reports import CommitLine, SymbolTrace, TaskTrace, TouchTrace
from roost.model.plans import Criterion, Plan, PlanTask, TaskStatus
from roost.model.text import counted, moment
from roost.ui.board.faces import STATUSES
from roost.ui.board.lines import beside, signed
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.layout import STRETCH, Growing, column, holding, keep_whole, row
from roost.ui.widgets.text import KEEP_ENDS, Icon, Label, Paragraph, note
from roost.ui.wording import some_of

OpenFile = Callable[[str, str, int], object]  # a folder, a path from there, and a line

_MOST_NAMED = 6  # of the files that one entry of `touches` matches
_MOST_MEMORIES = 20


def demands(plan: Plan, task: PlanTask, show_task: Callable[[str], object]) -> Iterator[QWidget]:
    if task.note:
        yield Paragraph(task.note, tone="dim")
    criteria = (each for each in plan.criteria if each.id in task.reqs)
    yield from _section("Requires", (_required(plan, each, show_task) for each in task.requires))
    yield from _section("Criteria", _by_requirement(criteria))
    yield from _section(
        "Steps", (_numbered(f"{at}.", Paragraph(step)) for at, step in enumerate(task.steps, 1))
    )
    yield from _section(
        "Verify command", [CodeCard("verify_cmd", task.verify_cmd)] if task.verify_cmd else []
    )


def evidence(trace: TaskTrace, open_file: OpenFile) -> Iterator[QWidget]:
    opening = partial(open_file, trace.folder)
    yield from _section("Symbols", (_symbol(each, opening) for each in trace.symbols))
    yield from _section("Touches", map(_touch, trace.touches))
    yield from _section(
        "Commits", [*map(_commit, trace.commits)] or [note("None carries this task's tag yet.")]
    )
    latest = [*map(_memory, trace.memories[::-1][:_MOST_MEMORIES])] or [note("Nothing is recorded yet.")]
    if (older := len(trace.memories) - _MOST_MEMORIES) > 0:
        latest.append(note(f"The Memory page has {older} older."))
    yield from _section("Memories", latest)


def _section(name: str, parts: Iterable[QWidget]) -> Iterator[QWidget]:
    if contents := list(parts):
        heading = Label(name.upper(), text_font(11, QFont.Weight.Medium), "dim")
        yield holding(column(heading, *contents, margins=(0, 8, 0, 0)))


def _by_requirement(criteria: Iterable[Criterion]) -> Iterator[QWidget]:
    for title, group in groupby(criteria, key=lambda each: each.requirement):
        if title:
            yield Paragraph(title, text_font(13, QFont.Weight.DemiBold))
        yield from (_numbered(each.id, Paragraph(each.text)) for each in group)


def _numbered(number: str, text: QWidget) -> QWidget:
    label = Label(number, code_font(12), "dim")
    label.setFixedWidth(min(max(label.sizeHint().width(), 14), 80))
    return beside(label, text, drop=0)


def _required(plan: Plan, task_id: str, show_task: Callable[[str], object]) -> QWidget:
    if not (task := plan.task(task_id)):
        return signed("circle-question-mark", "error", task_id, "The plan has no such task.")
    word, icon, tone = STATUSES[task.status]
    name: QWidget = Label(task.name)
    if task.wave is not None:
        name = Button(task.name, partial(show_task, task.id), style="quiet", tone="link")
    state = Label(word, text_font(12), "dim" if task.status is TaskStatus.PENDING else tone)
    keep_whole(state)
    return holding(row(Icon(icon, tone, 14), name, STRETCH, state, spacing=0))


def _symbol(symbol: SymbolTrace, open_file: Callable[[str, int], object]) -> QWidget:
    if not symbol.path:
        return signed("circle", "dim", symbol.name, "Not defined yet")
    said = f"{symbol.kind.capitalize()} · {counted(symbol.references, 'reference')}, matched by name"
    place = f"{symbol.path}:{symbol.line}"
    button = Button(
        place, partial(open_file, symbol.path, symbol.line), style="quiet", tone="link", tip=place
    )
    button.cut = KEEP_ENDS
    return holding(row(Growing(signed("circle-check", "ok", symbol.name, said)), button))


def _touch(touch: TouchTrace) -> QWidget:
    if not touch.changed:
        return signed("circle", "dim", touch.pattern, "Not changed yet")
    named = f" {some_of(touch.changed, _MOST_NAMED)}" * (touch.changed != (touch.pattern,))
    return signed("circle-check", "ok", touch.pattern, f"Changed{named}")


def _commit(commit: CommitLine) -> QWidget:
    facts = note(f"{commit.id} · {moment(commit.at, time.time())}")
    return beside(Icon("git-commit-horizontal", size=14), Paragraph(commit.subject), facts)


def _memory(memory: Memory) -> QWidget:
    facts = note(f"{memory.kind.capitalize()} · {moment(memory.updated_at, time.time())}")
    return beside(Icon("brain", size=14), Paragraph(memory.text), facts)
