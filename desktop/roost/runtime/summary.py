"""A chat in brief, for an agent that cannot remember it. It is cut from the record; no model writes it."""

from collections.abc import Sequence
from itertools import takewhile

from roost.model import limits
from roost.model.chats import Exchange, TurnStatus
from roost.model.errors import Failure
from roost.model.items import ActionKind, ItemKind, ItemStatus

MOST_TURNS = 40
_PART = 1500
_BETWEEN = "\n\n"
_WITH_EFFECTS = (ActionKind.COMMAND, ActionKind.TOOL)


def summarise(exchanges: Sequence[Exchange], reader: str | None) -> str:
    """The latest turns that fit, oldest first, for the agent with this id.

    It may have to finish those that failed last, so their requests and commands are given in full.
    """
    unfinished = _unfinished(exchanges)
    parts, room = [], limits.SUMMARY_CHARACTERS + len(_BETWEEN)
    for exchange in reversed(exchanges):
        if exchange.turn.id in unfinished:
            parts.append(_turn(exchange, reader, in_full=True))
        elif room > 0:
            part = _turn(exchange, reader, in_full=False)
            if (room := room - len(part) - len(_BETWEEN)) >= 0:
                parts.append(part)
    if len(parts) < len(exchanges) or len(exchanges) == MOST_TURNS:
        parts.append("(Earlier turns are left out.)")
    return _BETWEEN.join(reversed(parts))


def with_summary(summary: str, prompt: str) -> str:
    opening = "You may have no record of the following, which came earlier in this conversation:"
    return f"{opening}\n\n{summary}\n\nThe user now says:\n\n{prompt}"


def final_reply(exchange: Exchange) -> str:
    own = (item for item in reversed(exchange.items) if item.parent is None)
    return next((item.text for item in own if item.kind is ItemKind.MESSAGE and item.text), "")


def _unfinished(exchanges: Sequence[Exchange]) -> set[str]:
    """Of a request that failed again and again, the last try. None that was too long for a model."""
    failed = [
        *takewhile(lambda turn: turn.status is TurnStatus.FAILED, (each.turn for each in reversed(exchanges)))
    ]
    fitting = (
        turn for turn in reversed(failed) if not turn.problem or turn.problem.failure is not Failure.CONTEXT
    )
    return set({turn.prompt: turn.id for turn in fitting}.values())


def _turn(exchange: Exchange, reader: str | None, *, in_full: bool) -> str:
    turn = exchange.turn
    own = [item for item in exchange.items if item.parent is None]
    edits = (
        item for item in exchange.items if item.action is ActionKind.EDIT and item.status is ItemStatus.DONE
    )
    # The checkpoints also know what its commands changed.
    changed = turn.step.accounted if turn.step and turn.step.after else ()
    unexplained = turn.step.files - len(changed) if turn.step else 0
    files = [*dict.fromkeys(changed or (path for edit in edits for path in edit.paths))]
    request = "\n".join(item.text for item in own if item.kind is ItemKind.PROMPT)
    actions = "".join(
        f"\n- {item.text} ({item.status})" for item in exchange.items if item.action in _WITH_EFFECTS
    )
    facts = {
        "User": request if in_full else _cut(request),
        "With it": (turn.prompt.card.text if in_full else _cut(turn.prompt.card.text))
        if turn.prompt.card
        else "",
        "Attached": ", ".join(each.name for each in turn.prompt.attachments),
        "Commands and tools used": actions if in_full else _cut(actions),
        "Files changed": _cut(", ".join(files + [f"{unexplained} that no action names"] * (unexplained > 0))),
        "You" if turn.choice.agent == reader else turn.agent_name: _cut(final_reply(exchange)),
        "Outcome": _cut(f"{turn.status}. {turn.problem.message}" if turn.problem else turn.status),
    }
    return "\n".join(f"{name}: {text}" for name, text in facts.items() if text)


def _cut(text: str) -> str:
    return text[:_PART] + "…" * (len(text) > _PART)
