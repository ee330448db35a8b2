"""The forms that make a plan, and add to one."""

import re

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.model.operations.planning import AddTask, CreatePlan, DraftPlan
from roost.model.plans import Mode
from roost.ui.board.agent_form import AgentForm
from roost.ui.landing.message import MessageBox
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import line
from roost.ui.widgets.layout import row
from roost.ui.widgets.text import note
from roost.ui.widgets.toggles import Segments
from roost.ui.work_dialog import WorkDialog

_MODES = {
    Mode.STANDARD: "One task at a time, and each is done before what requires it starts.",
    Mode.PROD: "A task may be marked implemented, which lets the next one start before it qualifies.",
    Mode.PARALLEL: "As prod, with several tasks at once if they touch different paths.",
}


async def create_plan(parent: QWidget, link: Link, project: str, *, is_first: bool) -> None:
    """The mode belongs to the workflow, which only the first feature makes."""
    title = "Create a plan" if is_first else "New feature"
    form = WorkDialog(parent, link, title, title, action="Create", working="Creating…")
    name, goal = (
        _field(form, "Feature", "saved-notes"),
        _field(form, "Goal", "What it achieves, in a sentence"),
    )
    mode, meaning = Mode.STANDARD, note()

    def choose(chosen: Mode) -> None:
        nonlocal mode
        modes.light(mode := chosen)
        meaning.setText(_MODES[mode])

    modes = Segments({each: each.capitalize() for each in Mode}, choose)
    choose(mode)
    where = note(
        "It is written to spec/, under this name." + " It becomes the active feature." * (not is_first)
    )
    form.fill(line("Feature", name, where), line("Goal", goal), *[line("Mode", modes, meaning)] * is_first)
    name.setFocus()

    async def create() -> None:
        feature = "-".join(_required(name, "Name the feature.").split())
        await link.run(CreatePlan(feature, goal.text(), mode, workspace_root=project))

    await form.carry_out(create)


async def add_task(parent: QWidget, link: Link, project: str) -> str | None:
    """Gives its id."""
    form, added = WorkDialog(parent, link, project, "Add a task", action="Add task", working="Adding…"), []
    title = _field(form, "Title", "What it achieves")
    task_id, wave = _field(form, "Id", "The next number"), _field(form, "Wave", "After what it requires")
    requires = _field(form, "Requires", "1.1, 1.2", is_code=True)
    symbols = _field(form, "Symbols", "save_note, list_notes", is_code=True)
    touches = _field(form, "Touches", "notes/*.py, tests/", is_code=True)
    command = _field(form, "Verify command", "pytest -q tests/test_notes.py", is_code=True)
    criteria = MessageBox("Criteria, one on each line", "", form.accept, "")
    steps = MessageBox("Steps, one on each line", "", form.accept, "adds the task")
    form.fill(
        line("Title", title),
        line("Id and wave", row(task_id, wave)),
        line("Requires", requires),
        line("Symbols", symbols),
        line("Touches", touches),
        line(
            "Verify command",
            command,
            note("Done needs this to pass, each symbol defined and each path changed."),
        ),
        line("Criteria", criteria),
        line("Steps", steps),
    )
    title.setFocus()

    async def add() -> None:
        named = _required(title, "Give the task a title.")
        if not re.fullmatch("[0-9]{0,4}", number := wave.text().strip()):
            wave.setFocus()
            raise RoostError("A wave is a whole number, from 0 to 9999.")
        call = AddTask(
            named,
            task_id.text().strip() or None,
            int(number) if number else None,
            requires=tuple(requires.text().replace(",", " ").split()),
            symbols=tuple(symbols.text().replace(",", " ").split()),
            touches=tuple(touches.text().split(",")),
            verify_cmd=command.text(),
            do=tuple(steps.editor.text().splitlines()),
            criteria=tuple(criteria.editor.text().splitlines()),
            workspace_root=project,
        )
        added.append((await link.run(call)).id)

    return added[0] if await form.carry_out(add) else None


async def draft_plan(parent: QWidget, link: Link, project: str) -> str | None:
    """Gives the chat that drafts it."""
    form, chats = AgentForm(parent, link, project, "Draft a plan", "Draft", "Starting…"), []
    goal = MessageBox("What the plan is to achieve", "", form.accept, "starts the chat")
    said = (
        "An agent reads the code and writes the tasks. They show here as it goes, and none starts by itself."
    )
    form.fill(note(said), line("Goal", goal), form.agent_line)
    goal.setFocus()

    async def draft() -> None:
        chats.append((await link.run(DraftPlan(project, goal.editor.text(), form.choice))).chat)

    return chats[0] if await form.carry_out(draft) and form.was_in_view else None


def _field(form: WorkDialog, name: str, hint: str, *, is_code: bool = False) -> Field:
    field = Field(hint, name)
    field.returnPressed.connect(form.accept)
    if is_code:
        field.setFont(code_font(12))
    return field


def _required(field: Field, otherwise: str) -> str:
    if not (text := field.text().strip()):
        field.setFocus()
        raise RoostError(otherwise)
    return text
