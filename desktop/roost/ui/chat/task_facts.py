"""How a chat's task stands, for its header, its notices and its card on the canvas."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, TurnStatus
from roost.model.plans import ChatTask, TaskStatus
from roost.ui.chat.actions import ChatActions
from roost.ui.checkouts import is_in_git
from roost.ui.link import Link
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.offers import Offers
from roost.ui.wording import Sign, some_of

_NAMED = 3
_ENDINGS = {TurnStatus.FAILED: "failed", TurnStatus.INTERRUPTED: "was stopped"}


def task_sign(task: ChatTask) -> Sign:
    if task.status is TaskStatus.DONE:
        return Sign(task.status.words, "circle-check", "ok")
    if task.status is TaskStatus.IMPLEMENTED:
        return Sign(task.status.words, "hourglass", "waiting")
    if task.is_claimed:
        return Sign(task.status.words, "circle-dot", "link")
    if task.status is TaskStatus.IN_PROGRESS:
        return Sign("in progress elsewhere", "circle-dot", "dim")
    return Sign("handed off" if task.was_handed_off else "released", "circle", "dim")


def stray_warning(chat: Chat) -> str:
    """It stays until the work is in the project: landed, or done there."""
    if not (task := chat.task) or not task.strays:
        return ""
    if chat.is_landed if chat.worktree else task.status is TaskStatus.DONE:
        return ""
    return f"Edited outside the paths of task {task.id}: {some_of(task.strays, _NAMED)}."


def task_facts(chat: Chat, link: Link, actions: ChatActions, parent: QWidget) -> Iterator[Fact]:
    if not (task := chat.task):
        return
    if warning := stray_warning(chat):
        review: Offers = {"Review": lambda: link.do(actions.work.changes(chat))} if is_in_git(chat) else {}
        yield Fact(f"{warning} Nothing is blocked.", review, tone="waiting")
    if chat.is_unqualified and not chat.is_resuming:
        ending = _ENDINGS.get(chat.status, "has ended")
        said = f"The turn {ending}, and task {task.id} is not done."
        yield Fact(said, _ways_on(chat.project, task, link, actions, parent), "list-checks", "dim")


def _ways_on(project: str, task: ChatTask, link: Link, actions: ChatActions, parent: QWidget) -> Offers:
    from roost.ui.board.actions import hand_off, mark_done, release
    from roost.ui.board.checks import subject_of

    def done() -> None:
        subject = subject_of(project, task.id)
        link.do(actions.work.alone(subject, lambda: mark_done(parent, link, project, task.id)))

    return {
        "Done": done,
        "Hand off…": lambda: link.do(hand_off(parent, link, project, task.id)),
        "Release": lambda: link.do(release(link, project, task.id)),
    }
