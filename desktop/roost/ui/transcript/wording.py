"""The words, icons and tones for states, counts and times."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from roost.model.chats import Activity, Tokens, Turn, TurnStatus
from roost.model.items import ActionKind, Item, ItemKind, ItemStatus, StepStatus
from roost.model.limits import MIB
from roost.ui.theme.colors import Token


class Sign(NamedTuple):
    word: str
    icon: str
    tone: Token = "dim"


STATUSES = {
    ItemStatus.DONE: Sign("done", "check", "ok"),
    ItemStatus.RUNNING: Sign("running", "loader-circle", "link"),
    ItemStatus.WAITING: Sign("waiting", "hand", "waiting"),
    ItemStatus.FAILED: Sign("failed", "circle-x", "error"),
    ItemStatus.DENIED: Sign("denied", "ban", "error"),
    ItemStatus.SKIPPED: Sign("skipped", "circle"),
    ItemStatus.INTERRUPTED: Sign("interrupted", "circle-pause"),
    ItemStatus.UNCERTAIN: Sign("uncertain", "circle-question-mark", "waiting"),
}
STEPS = {
    StepStatus.PENDING: Sign("To do: ", "circle"),
    StepStatus.ACTIVE: Sign("In progress: ", "circle-dot", "link"),
    StepStatus.DONE: Sign("Done: ", "circle-check", "ok"),
}
OUTCOMES = {
    TurnStatus.COMPLETED: Sign("Completed", "check"),
    TurnStatus.FAILED: Sign("Failed", "circle-x", "error"),
    TurnStatus.INTERRUPTED: Sign("Interrupted", "circle-pause", "waiting"),
}
WORK = {
    Activity.STARTING: Sign("Starting…", "loader-circle"),
    Activity.THINKING: Sign("Thinking…", "sparkles", "link"),
    Activity.RUNNING: Sign("Running…", "loader-circle", "link"),
    Activity.NEEDS_APPROVAL: Sign("Waiting for approval", "hand", "waiting"),
    Activity.NEEDS_ANSWER: Sign("Waiting for an answer", "message-circle-question-mark", "waiting"),
    Activity.RECONNECTING: Sign("Reconnecting…", "wifi-off", "waiting"),
    Activity.STOPPING: Sign("Stopping…", "circle-pause"),
}
_KINDS = {
    ActionKind.COMMAND: Sign("Command", "terminal"),
    ActionKind.EDIT: Sign("Edit", "file-pen"),
    ActionKind.READ: Sign("Read", "file-text"),
    ActionKind.SEARCH: Sign("Search", "search"),
    ActionKind.WEB: Sign("Web", "globe"),
    ActionKind.TOOL: Sign("Tool", "wrench"),
    ActionKind.SUBAGENT: Sign("Sub-agent", "bot"),
}


def kind_of(action: Item) -> Sign:
    return _KINDS[action.action or ActionKind.TOOL]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def byte_size(size: int) -> str:
    if size < 1000 * 1024:
        return f"{size / 1024:.0f} KB"
    return f"{size / MIB / 1024:.1f} GB" if size >= 1000 * MIB else f"{size / MIB:.0f} MB"


def status_counts(actions: Sequence[Item]) -> str:
    counts = Counter(action.status for action in actions)
    return ", ".join(f"{counts[status]:,} {sign.word}" for status, sign in STATUSES.items() if counts[status])


def duration(seconds: float) -> str:
    if seconds < 0.95:
        return f"{max(seconds, 0.1):.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def elapsed(work: Item | Turn) -> str:
    return duration(work.ended_at - work.started_at) if work.started_at and work.ended_at else ""


def thought(reasoning: Sequence[Item]) -> str:
    if any(item.status.is_open for item in reasoning):
        return "Reasoning…"
    seconds = sum(item.ended_at - item.started_at for item in reasoning if item.started_at and item.ended_at)
    return f"Thought for {duration(seconds)}" if seconds >= 0.5 else "Thought briefly"


def summary(turn: Turn, items: Collection[Item]) -> list[str]:
    actions = [item for item in items if item.kind is ItemKind.ACTION]
    edits = (a for a in actions if a.action is ActionKind.EDIT and a.status is ItemStatus.DONE)
    numbers = {
        "action": len(actions),
        "failure": sum(action.status is ItemStatus.FAILED for action in actions),
        "sub-agent": sum(action.action is ActionKind.SUBAGENT for action in actions),
        "file": 0 if turn.step and turn.step.after else len({path for edit in edits for path in edit.paths}),
    }
    parts = [count(number, noun) for noun, number in numbers.items() if number]
    return list(filter(None, [*parts, elapsed(turn), _tokens(turn.tokens) if turn.tokens else ""]))


def _tokens(tokens: Tokens) -> str:
    cached = f" ({short_number(tokens.cached)} cached)" if tokens.cached else ""
    return f"{short_number(tokens.input)} tokens in{cached}, {short_number(tokens.output)} out"


def short_number(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 999_950 else f"{number / 1_000_000:.1f}M"


def card_fault(title: str) -> str:
    """What a failed card says beside its title."""
    return "Refused" if title.partition(" ")[0] in ("/done", "/implemented") else "Found problems"
