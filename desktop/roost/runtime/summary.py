"""A chat in brief, for an agent that cannot remember it. It is cut from the record; no model writes it."""

from collections.abc import Sequence

from roost.model import limits
from roost.model.chats import Exchange
from roost.model.items import ActionKind, ItemKind, ItemStatus

MOST_TURNS = 40
_PART = 1500


def summarise(exchanges: Sequence[Exchange], reader: str | None) -> str:
    """The latest turns that fit, oldest first, for the agent with this id."""
    parts: list[str] = []
    room = limits.SUMMARY_CHARACTERS
    for exchange in reversed(exchanges):
        part = _turn(exchange, reader)
        if (room := room - len(part)) < 0:
            break
        parts.append(part)
    if len(parts) < len(exchanges) or len(exchanges) == MOST_TURNS:
        parts.append("(Earlier turns are left out.)")
    return "\n\n".join(reversed(parts))


def with_summary(summary: str, prompt: str) -> str:
    opening = "You may have no record of the following, which came earlier in this conversation:"
    return f"{opening}\n\n{summary}\n\nThe user now says:\n\n{prompt}"


def final_reply(exchange: Exchange) -> str:
    own = (item for item in reversed(exchange.items) if item.parent is None)
    return next((item.text for item in own if item.kind is ItemKind.MESSAGE and item.text), "")


def _turn(exchange: Exchange, reader: str | None) -> str:
    turn = exchange.turn
    own = [item for item in exchange.items if item.parent is None]
    edits = (
        item for item in exchange.items if item.action is ActionKind.EDIT and item.status is ItemStatus.DONE
    )
    # The checkpoints also know what its commands changed.
    changed = turn.step.accounted if turn.step and turn.step.after else ()
    unexplained = turn.step.files - len(changed) if turn.step else 0
    files = [*dict.fromkeys(changed or (path for edit in edits for path in edit.paths))]
    facts = {
        "User": "\n".join(item.text for item in own if item.kind is ItemKind.PROMPT),
        "Files changed": ", ".join(files + [f"{unexplained} that no action names"] * (unexplained > 0)),
        "You" if turn.choice.agent == reader else turn.agent_name: final_reply(exchange),
        "Outcome": f"{turn.status}. {turn.problem.message}" if turn.problem else turn.status,
    }
    return "\n".join(
        f"{name}: {text[:_PART]}{'…' * (len(text) > _PART)}" for name, text in facts.items() if text
    )
