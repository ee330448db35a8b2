"""Putting right what a killed Roost left half done. Nothing is run again."""

from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection

from roost.model.chats import Activity, Chat, Exchange, Turn, TurnStatus
from roost.model.decisions import DecisionStatus
from roost.model.errors import Problem
from roost.runtime.recorder import final_status
from roost.store import changes, queries
from roost.store.changes import Change


def recover(db: Connection) -> list[Chat]:
    """Close all that was open but the queued tasks, and give the chats as they then stand."""
    were_open = queries.open_exchanges(db)
    stored = queries.chats(db)
    # A lease ends with Roost, and work that nobody answers for must not start.
    leased = {chat.id for chat in stored if chat.worker and chat.worker.is_leased}
    kept = lasting(exchange.turn for exchange in were_open if exchange.turn.chat not in leased)
    for exchange in (each for each in were_open if each.turn.id not in kept):
        changes.apply(db, _interrupted(exchange))
        pending = queries.pending_decisions(db, exchange.turn.id)
        changes.apply(db, (replace(decision, status=DecisionStatus.EXPIRED) for decision in pending))
    last_seen = {each.turn.chat: _last_seen(each) for each in were_open if each.turn.started_at}
    chats = [_at_rest(chat, is_queued=chat.id in kept.values()) for chat in stored]
    chats = [replace(chat, updated_at=last_seen[chat.id]) if chat.id in last_seen else chat for chat in chats]
    changes.apply(db, (chat for chat, before in zip(chats, stored, strict=True) if chat != before))
    return chats


def lasting(open_turns: Iterable[Turn]) -> dict[str, str]:
    """The turns, each with its chat, that stay queued when Roost ends: tasks with nothing before them."""
    first: dict[str, Turn] = {}
    for turn in sorted(open_turns, key=lambda turn: turn.started_at is None):
        first.setdefault(turn.chat, turn)
    return {turn.id: chat for chat, turn in first.items() if turn.is_task and turn.started_at is None}


def _interrupted(exchange: Exchange) -> list[Change]:
    turn = replace(exchange.turn, status=TurnStatus.INTERRUPTED)
    if turn.started_at is None:
        return [turn]
    return [
        replace(
            turn, ended_at=_last_seen(exchange), problem=Problem("Roost ended unexpectedly during this turn.")
        ),
        *(
            replace(item, status=final_status(item, turn.status, was_stopped=False))
            for item in exchange.items
            if item.status.is_open
        ),
    ]


def _last_seen(exchange: Exchange) -> float:
    return max(
        [exchange.turn.started_at or 0, *(item.ended_at or item.started_at for item in exchange.items)]
    )


def _at_rest(chat: Chat, *, is_queued: bool) -> Chat:
    if is_queued:
        chat = replace(chat, status=TurnStatus.QUEUED)
    elif chat.status.is_open:
        chat = replace(chat, status=TurnStatus.INTERRUPTED, unread=True)
    if (chat.activity, chat.action, chat.wait, chat.always_allow) == (Activity.IDLE, "", None, False):
        return chat  # as nearly all are, and copying a thousand would delay the start
    return replace(chat, activity=Activity.IDLE, action="", wait=None, always_allow=False)
