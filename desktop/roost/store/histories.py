"""A chat's history as a numbered list of messages. Items are only ever appended, so an offset holds."""

from dataclasses import dataclass
from sqlite3 import Connection

from roost.model.chats import Turn
from roost.model.items import Item
from roost.store.queries import item_of, rows

_MESSAGES = """turns JOIN items ON items.turn = turns.id
    WHERE chat = ? AND kind IN ('prompt', 'message', 'action', 'notice')"""


@dataclass(frozen=True)
class History:
    turns: list[Turn]
    count: int
    items: list[Item]
    compactions: list[tuple[Turn, int]]  # each with the number of messages before it


def turns(db: Connection, chat: str) -> list[Turn]:
    """All of them, in the order in which they were accepted."""
    return rows(db, Turn, "turns WHERE chat = ? ORDER BY rowid", chat)


def page(db: Connection, chat: str, offset: int, limit: int) -> History:
    def count(before: float) -> int:
        found: int = db.execute(
            f"SELECT count(*) FROM {_MESSAGES} AND number < ?", [chat, before]
        ).fetchone()[0]
        return found

    paged = f"SELECT items.body, text FROM {_MESSAGES} ORDER BY number, position LIMIT ? OFFSET ?"
    items, accepted = [item_of(*row) for row in db.execute(paged, [chat, limit, offset])], turns(db, chat)
    compactions = [
        (turn, count(turn.number))
        for turn in accepted
        if turn.prompt.is_compaction and turn.number is not None
    ]
    return History(accepted, count(float("inf")), items, compactions)
