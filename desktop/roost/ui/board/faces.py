"""How each task stands, in words. It knows nothing of widgets."""

from dataclasses import dataclass

from roost.model.chats import Chat, TurnStatus, first_line
from roost.model.plans import USER, Board, Claim, PlanTask, TaskStatus
from roost.ui.chat_list import chat_sign
from roost.ui.landing.wording import landing_sign
from roost.ui.link import Link
from roost.ui.wording import Sign, some_of

STATUSES = {
    TaskStatus.DONE: Sign("Done", "circle-check", "ok"),
    TaskStatus.IMPLEMENTED: Sign("Awaiting qualification", "hourglass", "waiting"),
    TaskStatus.IN_PROGRESS: Sign("In progress", "circle-dot", "link"),
    TaskStatus.PENDING: Sign("Pending", "circle"),
}
_NAMED_STRAYS = 3


@dataclass(frozen=True)
class Face:
    task: PlanTask
    sign: Sign
    remark: str  # why it cannot start, or who holds it if no chat does
    claim: Claim | None
    chat: Chat | None  # the one that holds it, or that did its work
    chat_name: str
    is_next: bool
    is_free: bool  # nothing keeps it from being claimed
    trouble: str  # why it needs the user
    strays: tuple[str, ...]

    @property
    def warnings(self) -> list[str]:
        strays = f"Outside its scope: {some_of(self.strays, _NAMED_STRAYS)}"
        return [self.trouble] * bool(self.trouble) + [strays] * bool(self.strays)

    @property
    def can_be_given_up(self) -> bool:
        is_held = bool(self.claim) or self.task.status is TaskStatus.IN_PROGRESS
        return is_held and not (self.claim and self.claim.chat and self.chat and self.chat.status.is_open)


def faces_of(board: Board, link: Link) -> dict[str, Face]:
    """By id, in the order in which the work is taken."""
    return (
        {
            task.id: _face(board, task, link, (board.project, task.id) in link.checking)
            for task in board.plan.work
        }
        if board.plan
        else {}
    )


def _face(board: Board, task: PlanTask, link: Link, is_being_checked: bool) -> Face:
    claim, obstacle = board.claims.get(task.id), board.obstacles.get(task.id, "")
    chat = link.chats.get((claim.chat if claim else board.chats.get(task.id)) or "")
    sign, remark = STATUSES[task.status], ""
    if claim and not chat:
        remark = f"Claimed by {'you' if claim.holder == USER else claim.holder}"
    elif task.status is TaskStatus.PENDING and obstacle:
        sign, remark = Sign("Waiting", "clock"), obstacle.removeprefix(f"Task {task.id} ").removesuffix(".")
    elif task.id in board.eligible:
        sign = Sign("Ready", "circle")
    elif task.status is TaskStatus.IN_PROGRESS and not claim:
        remark = "Nobody holds it"
    elif chat:
        remark = _progress_of(chat, task)
    return Face(
        task,
        Sign("Checking…", "loader-circle", "link") if is_being_checked else sign,
        remark[:1].upper() + remark[1:],
        claim,
        chat,
        _name_of(chat, task, link) if chat else "",
        is_next=board.eligible[:1] == (task.id,),
        is_free=not obstacle,
        trouble=(board.run and board.run.troubles.get(task.id)) or _trouble_of(chat),
        strays=chat.task.strays if chat and chat.task and not chat.is_landed else (),
    )


def _name_of(chat: Chat, task: PlanTask, link: Link) -> str:
    """A task's chat is mostly named after the task, which its card has said already."""
    if chat.title != task.name:
        return first_line(chat.title, 60)
    return link.agent_name(chat.agent) if chat.agent else "Its chat"


def _progress_of(chat: Chat, task: PlanTask) -> str:
    if chat.status.is_open or chat.is_resuming:
        return chat_sign(chat).word
    if chat.is_landed:
        return "Landed"
    if chat.landing and chat.is_landing:
        return landing_sign(chat.landing).word
    is_there = chat.worktree and not chat.worktree.is_gone
    return "Not landed yet" if is_there and task.status is TaskStatus.DONE else ""


def _trouble_of(chat: Chat | None) -> str:
    if not chat or not chat.is_unqualified or chat.is_resuming:
        return ""
    ends = {TurnStatus.FAILED: "failed", TurnStatus.INTERRUPTED: "was stopped"}
    return f"Its chat {ends.get(chat.status, 'ended')} before the task qualified."
