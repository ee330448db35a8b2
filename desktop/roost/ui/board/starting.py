"""Putting agents to work: on one task, or on the whole plan."""

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.model.operations.parallel import ProposeWorktree
from roost.model.operations.planning import ReadBoard, RunPlan, StartAgent, StartInTerminal
from roost.model.plans import Board, Mode, TaskStatus
from roost.model.text import counted
from roost.model.worktrees import CommandName, Proposal
from roost.ui.board.actions import approve_check, read_task
from roost.ui.board.agent_form import AgentForm
from roost.ui.link import Link
from roost.ui.parallel.commands import approve
from roost.ui.widgets.form import line
from roost.ui.widgets.text import Paragraph, note
from roost.ui.widgets.toggles import Segments

_NOT_APPROVED = "Nothing was started, since a command that it needs is not approved."
_UNCOMMITTED = "A worktree starts from the last commit, without your uncommitted changes."


async def start_agent(parent: QWidget, link: Link, project: str, task_id: str) -> str | None:
    """Gives the new chat."""
    board, task = await read_task(link, project, task_id)
    form = AgentForm(parent, link, project, f"Start an agent on task {task.id}", "Start agent", "Starting…")
    place, chats = _Place(await _proposal(link, project), _prefers_worktree(link, board, task.id)), []
    said = "It claims the task, and begins with its brief: criteria, code, memories and the last handoff."
    form.fill(Paragraph(task.title), form.agent_line, place.line, note(said))

    async def start() -> None:
        setup = (each for each in board.unapproved if each.name is CommandName.SETUP and place.is_worktree)
        if not await approve_check(form, link, board, task) or not await approve(form, link, project, setup):
            raise RoostError(_NOT_APPROVED)
        chats.append((await link.run(StartAgent(project, task.id, form.choice, place.is_worktree))).chat)

    return chats[0] if await form.carry_out(start) and form.was_in_view else None


async def start_in_terminal(parent: QWidget, link: Link, project: str, task_id: str, agent: str) -> None:
    if await approve_check(parent, link, *await read_task(link, project, task_id)):
        await link.run(StartInTerminal(project, task_id, agent))


async def run_plan(parent: QWidget, link: Link, project: str) -> None:
    board, proposal = await link.run(ReadBoard(project)), await link.run(ProposeWorktree(project))
    if not (plan := board.plan):
        return
    left = counted(sum(task.status is not TaskStatus.DONE for task in plan.work), "task")
    pace = "one at a time" if plan.max_in_progress == 1 else f"up to {plan.max_in_progress} at once"
    said = (
        f"{left} to go, {pace}. Each gets a chat in a worktree of its own once what it requires has landed. "
        f"One that passes its checks lands on {proposal.head} without asking again."
    )
    form = AgentForm(parent, link, project, f"Run the plan “{plan.feature}”", "Run plan", "Starting…")
    form.fill(Paragraph(said, tone="dim"), form.agent_line, *[note(_UNCOMMITTED)] * proposal.has_uncommitted)

    async def start() -> None:
        if not await approve(form, link, project, (await link.run(ReadBoard(project))).unapproved):
            raise RoostError(_NOT_APPROVED)
        await link.run(RunPlan(project, form.choice))

    await form.carry_out(start)


class _Place:
    def __init__(self, proposal: Proposal | RoostError, is_worktree: bool) -> None:
        self._proposal = proposal
        self._choices, self._meaning = (
            Segments({True: "Worktree", False: "Project folder"}, self._choose),
            note(),
        )
        self._choices.buttons[True].setEnabled(isinstance(proposal, Proposal))
        self.line = line("Works in", self._choices, self._meaning)
        self._choose(is_worktree and isinstance(proposal, Proposal))

    def _choose(self, is_worktree: bool) -> None:
        self.is_worktree = is_worktree
        self._choices.light(is_worktree)
        if isinstance(self._proposal, RoostError):
            meaning = str(self._proposal)
        elif is_worktree:
            meaning = (
                "It gets a branch and a folder of its own. " + _UNCOMMITTED * self._proposal.has_uncommitted
            )
        else:
            meaning = "It writes in your checkout, and takes turns with other chats there."
        self._meaning.setText(meaning.strip())


async def _proposal(link: Link, project: str) -> Proposal | RoostError:
    try:
        return await link.run(ProposeWorktree(project))
    except RoostError as error:
        return error


def _prefers_worktree(link: Link, board: Board, task_id: str) -> bool:
    """Earlier work on it, or on what it requires, may be only on a branch."""
    task = board.plan and board.plan.task(task_id)
    earlier = (
        link.chats.get(board.chats.get(each, "")) for each in (task_id, *(task.requires if task else ()))
    )
    return bool(board.plan and board.plan.mode is Mode.PARALLEL) or any(
        chat and chat.worktree for chat in earlier
    )
