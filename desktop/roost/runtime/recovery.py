"""Putting right what a killed Roost left half done. Nothing is run again."""

from dataclasses import replace
from sqlite3 import Connection

from roost.model.chats import Activity, Chat, Exchange, TurnStatus
from roost.model.decisions import DecisionStatus
from roost.model.errors import Problem
from roost.runtime.recorder import final_status
from roost.store import changes, queries
from roost.store.changes import Change


def recover(db: Connection) -> list[Chat]:
    """Close all that was open, and give the chats as they then stand."""
    for exchange in queries.open_exchanges(db):
        changes.apply(db, _interrupted(exchange))
        pending = queries.pending_decisions(db, exchange.turn.id)
        changes.apply(db, (replace(decision, status=DecisionStatus.EXPIRED) for decision in pending))
    stored = queries.chats(db)
    chats = [_at_rest(chat) for chat in stored]
    changes.apply(db, (chat for chat, before in zip(chats, stored, strict=True) if chat != before))
    return chats


def _interrupted(exchange: Exchange) -> list[Change]:
    turn = replace(exchange.turn, status=TurnStatus.INTERRUPTED)
    if turn.started_at is None:
        return [turn]
    last_seen = max([turn.started_at, *(item.ended_at or item.started_at for item in exchange.items)])
    return [
        replace(turn, ended_at=last_seen, problem=Problem("Roost ended unexpectedly during this turn.")),
        *(
            replace(item, status=final_status(item, turn.status, was_stopped=False))
            for item in exchange.items
            if item.status.is_open
        ),
    ]


def _at_rest(chat: Chat) -> Chat:
    if chat.status.is_open:
        chat = replace(chat, status=TurnStatus.INTERRUPTED, unread=True)
    return replace(chat, activity=Activity.IDLE, always_allow=False)
