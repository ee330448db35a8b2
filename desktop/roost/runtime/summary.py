"""A chat in brief, for an agent that cannot remember it. It is cut from the record; no model writes it."""

from collections.abc import Sequence

from roost.model import limits
from roost.model.chats import Exchange, TurnStatus
from roost.model.items import ActionKind, ItemKind, ItemStatus

MOST_TURNS = 40
_PART = 1500


def summarise(exchanges: Sequence[Exchange]) -> str:
    """The latest turns that fit, oldest first."""
    parts: list[str] = []
    room = limits.SUMMARY_CHARACTERS
    for exchange in reversed(exchanges):
        part = _turn(exchange)
        if (room := room - len(part)) < 0:
            break
        parts.append(part)
    if left_out := (exchanges[-1].turn.number or 0) + 1 - len(parts) if exchanges else 0:
        parts.append(f"(Earlier turns left out: {left_out}.)")
    return "\n\n".join(reversed(parts))


def with_summary(summary: str, prompt: str) -> str:
    opening = "You may have no record of the following, which came earlier in this conversation:"
    return f"{opening}\n\n{summary}\n\nThe user now says:\n\n{prompt}"


def final_reply(exchange: Exchange) -> str:
    own = (item for item in reversed(exchange.items) if item.parent is None)
    return next((item.text for item in own if item.kind is ItemKind.MESSAGE and item.text), "")


def _turn(exchange: Exchange) -> str:
    own = [item for item in exchange.items if item.parent is None]
    edits = (
        item for item in exchange.items if item.action is ActionKind.EDIT and item.status is ItemStatus.DONE
    )
    facts = {
        "User": "\n".join(item.text for item in own if item.kind is ItemKind.PROMPT),
        "Files changed": ", ".join(dict.fromkeys(path for edit in edits for path in edit.paths)),
        "You": final_reply(exchange),
        "Outcome": "" if exchange.turn.status is TurnStatus.COMPLETED else exchange.turn.status,
    }
    return "\n".join(
        f"{name}: {text[:_PART]}{'…' * (len(text) > _PART)}" for name, text in facts.items() if text
    )
