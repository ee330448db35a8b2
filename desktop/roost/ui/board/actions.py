"""What the user does to a task of the plan, from the Board or from its chat. Start each with `link.do`."""

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.model.operations.planning import (
    ForceTask,
    HandOff,
    MarkDone,
    MarkImplemented,
    ReadBoard,
    ReleaseTask,
    StartTask,
)
from roost.model.plans import USER, Board, PlanTask
from roost.model.worktrees import CommandName
from roost.ui.board.checks import ChecksDialog
from roost.ui.board.force import is_meant
from roost.ui.link import Link
from roost.ui.parallel.commands import approve
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import FormDialog, line
from roost.ui.widgets.text import note

_LONGEST_NOTE = 600


async def start(link: Link, project: str, task_id: str) -> None:
    await link.run(StartTask(task_id, workspace_root=project, agent=USER))


async def release(link: Link, project: str, task_id: str) -> None:
    await link.run(ReleaseTask(task_id, workspace_root=project, agent=USER))


async def mark_done(parent: QWidget, link: Link, project: str, task_id: str) -> None:
    """Shows the checks as they run, and then those that fail, with Hand to the agent and Force."""
    board, task = await read_task(link, project, task_id)
    if await approve_check(parent, link, board, task):
        call = MarkDone(task.id, workspace_root=project, agent=USER)
        await ChecksDialog(parent, link, board, task, call).see_through()


async def mark_implemented(parent: QWidget, link: Link, project: str, task_id: str) -> None:
    board, task = await read_task(link, project, task_id)
    call = MarkImplemented(task.id, workspace_root=project, agent=USER)
    await ChecksDialog(parent, link, board, task, call).see_through()


async def force(parent: QWidget, link: Link, project: str, task_id: str, *, done: bool = True) -> None:
    board, task = await read_task(link, project, task_id)
    if await is_meant(parent, task, None if done else board.obstacles.get(task.id, "")):
        await link.run(ForceTask(project, task.id, done))


async def hand_off(parent: QWidget, link: Link, project: str, task_id: str) -> None:
    form = FormDialog(parent, f"Hand off task {task_id}", link.latest(), action="Hand off")
    hints = {"Finished": "What works already", "Left to do": "What comes next", "In the way": "If anything"}
    fields = {name: Field(hint, name) for name, hint in hints.items()}
    for field in fields.values():
        field.setMaxLength(_LONGEST_NOTE)
        field.returnPressed.connect(form.accept)
    said = "The task is released, and whoever takes it next gets these notes in the brief."
    form.fill(note(said), *(line(name, field) for name, field in fields.items()))
    fields["Finished"].setFocus()

    async def leave_notes() -> None:
        done, left, blocked = (field.text() for field in fields.values())
        await link.run(HandOff(task_id, done, left, blocked, workspace_root=project, agent=USER))

    await form.is_carried_out(leave_notes)


async def approve_check(parent: QWidget, link: Link, board: Board, task: PlanTask) -> bool:
    own = (CommandName.VERIFY, task.verify_cmd)
    return await approve(
        parent, link, board.project, (each for each in board.unapproved if (each.name, each.text) == own)
    )


async def read_task(link: Link, project: str, task_id: str) -> tuple[Board, PlanTask]:
    """Afresh, so that what is approved is what will run."""
    board = await link.run(ReadBoard(project))
    if not (task := board.plan and board.plan.task(task_id)):
        raise RoostError(f"The plan no longer has a task {task_id}.")
    return board, task
