"""The words, icons and tones for the states of turns and their items."""

from collections import Counter
from collections.abc import Collection, Sequence

from roost.model.chats import Activity, Tokens, Turn, TurnStatus
from roost.model.items import ActionKind, Item, ItemKind, ItemStatus, StepStatus
from roost.model.text import counted
from roost.ui.wording import Sign, duration, short_number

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


def status_counts(actions: Sequence[Item]) -> str:
    counts = Counter(action.status for action in actions)
    return ", ".join(f"{counts[status]:,} {sign.word}" for status, sign in STATUSES.items() if counts[status])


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
    parts = [counted(number, noun) for noun, number in numbers.items() if number]
    return list(filter(None, [*parts, elapsed(turn), _tokens(turn.tokens) if turn.tokens else ""]))


def _tokens(tokens: Tokens) -> str:
    cached = f" ({short_number(tokens.cached)} cached)" if tokens.cached else ""
    return f"{short_number(tokens.input)} tokens in{cached}, {short_number(tokens.output)} out"


def card_fault(title: str) -> str:
    """What a failed card says beside its title."""
    return "Refused" if title.partition(" ")[0] in ("/done", "/implemented") else "Found problems"
