"""The page's words for chats, memory and Git."""

from collections import Counter
from collections.abc import Iterable

from roost.model.chats import Activity, Chat, TurnStatus
from roost.model.operations.parallel import Footprint
from roost.model.text import counted, printable
from roost.model.workers import WorkerState
from roost.model.worktrees import Branch, Repository
from roost.ui.attention import needs_you
from roost.ui.canvas.faces import Cell, Line, Span, dotted
from roost.ui.chat.task_facts import stray_warning, task_sign
from roost.ui.chat_list import chat_sign
from roost.ui.checkouts import is_worktree_missing
from roost.ui.landing.wording import has_failed
from roost.ui.transcript.wording import WORK
from roost.ui.wording import Sign, byte_size, duration

_BY_URGENCY = ("needs you", "blocked", "running", "queued", "resuming", "failed", "stopped", "finished")
_SUMMED = (
    *("running", "needs you", "landing", "ready to land"),
    *("queued", "resuming", "blocked", "failed", "not landed"),
)
_ENDINGS = {
    WorkerState.COMPLETED: "finished",
    WorkerState.INTERRUPTED: "stopped",
    WorkerState.CANCELLED: "stopped",
}
_LONGEST_LINE = 400


def urgency(chat: Chat) -> int:
    """The lowest is the most urgent."""
    return _BY_URGENCY.index(_group(chat))


def summary(chats: Iterable[Chat], ready: int) -> str:
    counts = Counter(_landing_group(chat) or _group(chat) for chat in chats)
    counts["ready to land"] = ready
    said = " · ".join(f"{counts[group]} {group}" for group in _SUMMED if counts[group])
    return (said.replace("needs", "need") if counts["needs you"] > 1 else said) or "Nothing is running"


def state(chat: Chat, failure: str) -> Sign:
    sign = chat_sign(chat)
    if is_worktree_missing(chat):
        return Sign("Its worktree is missing", "folder-x", "error")
    if needs_you(chat) and chat.action:
        asks = "Approve" if chat.activity is Activity.NEEDS_APPROVAL else "Answer"
        words = f"{asks}: {chat.action}"
    elif chat.activity in (Activity.THINKING, Activity.RUNNING) and chat.action:
        words = chat.action
    elif chat.activity in WORK:
        words = WORK[chat.activity].word
    else:
        has_failed_plainly = chat.state is WorkerState.FAILED and not chat.stall
        words = f"{sign.word}: {failure}" if has_failed_plainly and failure else sign.word
    return sign._replace(word=one_line(words))


def one_line(text: str) -> str:
    return printable(" ".join(text[:_LONGEST_LINE].split()))


def elapsed(chat: Chat, now: float) -> Cell:
    if chat.started_at is None or chat.status is TurnStatus.QUEUED:
        return Cell("", -1)
    seconds = (now if chat.status is TurnStatus.RUNNING else chat.updated_at) - chat.started_at
    return Cell(duration(seconds), seconds)


def memory(chat: Chat, footprints: dict[str, Footprint] | None) -> Cell:
    """`footprints` is None until they have been measured."""
    if footprints and (used := footprints.get(chat.id)):
        parts = [byte_size(used.own)] * bool(used.own) + [f"{byte_size(used.shared)} shared"] * bool(
            used.shared
        )
        return Cell(" + ".join(parts), used.own + used.shared)
    is_asleep = footprints is not None and chat.turn_count and chat.status is not TurnStatus.RUNNING
    return Cell("asleep" if is_asleep else "", 0)


def changes(branch: Branch) -> Line:
    facts = dotted(
        f"{branch.ahead:,} ahead" * bool(branch.ahead),
        f"{branch.behind:,} behind" * bool(branch.behind),
        "uncommitted" * branch.has_uncommitted,
    )
    if branch.added or branch.removed:
        size = Span(f"+{branch.added:,} ", "ok"), Span(f"−{branch.removed:,}", "error")
        return (*size, Span(" · " * bool(facts)), *facts)
    return facts or dotted("no changes" if branch.against else "clean")


def head(repository: Repository) -> Line:
    name = f"detached {repository.head}" if repository.is_detached else repository.head
    if not repository.has_commits:
        return dotted(name, "no commits yet")
    return dotted(name, "uncommitted" if repository.has_uncommitted else "clean")


def _group(chat: Chat) -> str:
    if needs_you(chat):
        return "needs you"
    if chat.stall:
        return "resuming" if chat.is_resuming else "needs you"
    if chat.is_blocked:
        return "blocked"
    return _ENDINGS.get(chat.state, chat.state)


def _landing_group(chat: Chat) -> str | None:
    if chat.is_landing:
        return "landing"
    return "not landed" if chat.landing and has_failed(chat.landing) and not chat.status.is_open else None


def after_task(chat: Chat, rest: Line) -> Line:
    """The chat's task, and then its strays, which matter more than the rest."""
    if not (task := chat.task):
        return rest
    named = dotted(f"Task {task.id} {task_sign(task).word}")
    if stray_warning(chat):
        return (*named, Span(f" · {counted(len(task.strays), 'file')} out of scope", "waiting"))
    return (*named, Span(" · "), *rest) if rest else named
