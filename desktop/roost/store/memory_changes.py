"""The writes to long-term memory."""

from dataclasses import dataclass
from sqlite3 import Connection

import msgspec

from roost.model.memory import Memory


@dataclass(frozen=True)
class MemoryRemoved:
    memory: str


@dataclass(frozen=True)
class FactOverruled:
    """The user has deleted or edited this detected fact, so it is not detected again."""

    memory: str


MemoryChange = Memory | MemoryRemoved | FactOverruled


def change_memory(db: Connection, change: MemoryChange) -> None:
    match change:
        case Memory():
            db.execute(
                """INSERT INTO memories VALUES (NULL, :id, :scope, :project, :chat, :text, :body)
                   ON CONFLICT (id) DO UPDATE
                   SET scope = :scope, project = :project, chat = :chat, text = :text, body = :body""",
                vars(change) | {"body": msgspec.json.encode(change).decode()},
            )
        case MemoryRemoved(memory):
            db.execute("DELETE FROM memories WHERE id = ?", [memory])
        case FactOverruled(memory):
            db.execute("INSERT OR IGNORE INTO overruled_facts VALUES (?)", [memory])
