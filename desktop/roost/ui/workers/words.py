"""The words for workers, their owners and their groups. An owner's label is an agent's text."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime

from roost.model.chats import Chat, Turn, first_line
from roost.model.text import counted, printable
from roost.model.workers import ParentPolicy, Worker, WorkerState
from roost.ui.attention import is_stuck, needs_you
from roost.ui.wording import Sign, duration

_LONGEST_NAME = 80
_NEEDS_YOU = Sign("needs you", "hand", "waiting")
_STUCK = Sign("stuck", "triangle-alert", "waiting")
STATES = {  # the most urgent first
    WorkerState.RUNNING: Sign("working", "loader-circle", "link"),
    WorkerState.QUEUED: Sign("queued", "clock"),
    WorkerState.FAILED: Sign("failed", "circle-x", "error"),
    WorkerState.INTERRUPTED: Sign("interrupted", "circle-pause"),
    WorkerState.CANCELLED: Sign("cancelled", "ban"),
    WorkerState.COMPLETED: Sign("finished", "circle-check", "ok"),
}


def short(text: str) -> str:
    return first_line(printable(text), _LONGEST_NAME)


def owner_name(worker: Worker, chats: Mapping[str, Chat]) -> str:
    if not worker.parent:
        return short(worker.owner_label) or short(worker.owner) or "No owner"
    if parent := chats.get(worker.parent):
        return short(parent.title)
    return f"{short(worker.owner_label)} (deleted)" if worker.owner_label else "A deleted chat"


def whose(chat: Chat, chats: Mapping[str, Chat]) -> str:
    """Empty for a chat that is no worker."""
    if not (worker := chat.worker):
        return ""
    return f"Worker of “{owner_name(worker, chats)}”" if worker.owner else "Worker with no owner"


def asker(chat: Chat, chats: Mapping[str, Chat]) -> str:
    """For a decision's card. Empty for a chat that is no worker."""
    return f"Asked by “{short(chat.title)}”, a w{whose(chat, chats)[1:]}" if chat.worker else ""


def tally(workers: Collection[Chat]) -> list[Sign]:
    """Such as "2 working", for each state that some are in. The most urgent comes first."""
    counts = Counter(
        _NEEDS_YOU if needs_you(chat) else _STUCK if is_stuck(chat) else STATES[chat.state]
        for chat in workers
    )
    return [
        sign._replace(word=f"{number:,} {'need you' if sign is _NEEDS_YOU and number > 1 else sign.word}")
        for sign in (_NEEDS_YOU, _STUCK, *STATES.values())
        if (number := counts[sign])
    ]


def summary(workers: Collection[Chat]) -> Sign:
    signs = tally(workers)
    return signs[0]._replace(word=" · ".join(sign.word for sign in signs))


def older(number: int, noun: str) -> str:
    return counted(number, f"older {noun}")


def lease(chat: Chat) -> tuple[str, str]:
    """In brief, and explained."""
    assert chat.worker
    if chat.worker.policy is ParentPolicy.KEEP:
        return "No lease", "It goes on when its owner leaves."
    length = duration(chat.worker.lease_seconds).removesuffix(" 0 s")
    meaning = f"It is cancelled unless its owner renews the lease every {length}."
    if not chat.status.is_open or not chat.worker.lease_ends_at:
        return f"Lease of {length}", meaning
    return f"Lease until {datetime.fromtimestamp(chat.worker.lease_ends_at):%H:%M:%S}", meaning


def sender(turn: Turn, chat: Chat) -> str:
    """Where a prompt came from. Empty if the user typed it."""
    if not (worker := chat.worker):
        return ""
    if turn.prompt.is_compaction:
        return "Compaction"
    if turn.attempt_of:
        return "Sent on resume"
    if not turn.is_from_owner:
        return ""
    named = f"“{short(worker.owner_label)}”" if worker.owner_label else "its owner"
    return (
        f"{'Task' if turn.number == 0 else 'Message'} from {named if worker.owner else 'an outside client'}"
    )
