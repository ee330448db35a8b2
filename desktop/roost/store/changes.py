"""Every write to the database but those to memory."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from sqlite3 import Connection, DataError, IntegrityError

import msgspec

from roost.model.agents import Account
from roost.model.chats import Chat, Project, Prompt, Turn
from roost.model.decisions import Decision
from roost.model.errors import RoostError
from roost.model.events import ChatRemoved, ProjectRemoved, TurnRemoved
from roost.model.items import Item, ItemKind
from roost.model.operations.reading import ItemDetail
from roost.model.review import Comment, Viewed
from roost.model.usage import UsageWindow
from roost.store.memory_changes import MemoryChange, change_memory


@dataclass(frozen=True)
class Draft:
    key: str
    prompt: Prompt


@dataclass(frozen=True)
class RequestServed:
    request: str
    turn: str


@dataclass(frozen=True)
class DiaryEntry:
    chat: str
    turn: str
    session: str
    entry: str


@dataclass(frozen=True)
class TurnsDropped:
    chat: str
    first: int


@dataclass(frozen=True)
class TurnsCopied:
    source: str
    target: str
    count: int


@dataclass(frozen=True)
class CommentRemoved:
    chat: str
    comment: str


@dataclass(frozen=True)
class Observation:
    agent: str
    account: Account | None
    window: UsageWindow


@dataclass(frozen=True)
class ObservationsDropped:
    agent: str
    before: float = math.inf


_Removal = (
    Draft
    | CommentRemoved
    | Viewed
    | TurnRemoved
    | TurnsDropped
    | ChatRemoved
    | ProjectRemoved
    | ObservationsDropped
)
_RowChange = (
    Project
    | ProjectRemoved
    | Chat
    | Turn
    | Item
    | ItemDetail
    | Decision
    | Draft
    | Comment
    | CommentRemoved
    | Viewed
    | RequestServed
    | DiaryEntry
    | TurnRemoved
    | TurnsDropped
    | TurnsCopied
    | ChatRemoved
    | Observation
    | ObservationsDropped
)
Change = _RowChange | MemoryChange


def apply(db: Connection, changes: Iterable[Change]) -> None:
    for change in changes:
        if isinstance(change, MemoryChange):
            change_memory(db, change)
        else:
            _apply(db, change)


def apply_each(db: Connection, groups: Iterable[Iterable[Change]]) -> list[RoostError | None]:
    """Each group is stored whole or, if no disk could ever take it, not at all and with the cause."""
    refusals: list[RoostError | None] = []
    db.execute("BEGIN")
    for group in groups:
        db.execute("SAVEPOINT one")
        try:
            apply(db, group)
            refusals.append(None)
        except (IntegrityError, DataError, UnicodeError, OverflowError) as error:
            db.execute("ROLLBACK TO one")
            refusals.append(RoostError("Roost could not store this.", f"{type(error).__name__}: {error}"))
        db.execute("RELEASE one")
    return refusals


def _apply(db: Connection, change: _RowChange) -> None:
    match change:
        case Item():
            _put_item(db, change)
        case ItemDetail(turn, index, detail):
            _put(db, "details", turn=turn, position=index, body=_json(detail))
        case Turn():
            found_by = {"chat": change.chat, "number": change.number, "is_open": change.status.is_open}
            _put(db, "turns", id=change.id, body=_json(change), **found_by)
        case Chat():
            _put(db, "chats", id=change.id, body=_json(change))
        case Decision():
            _put(db, "decisions", id=change.id, turn=change.turn, status=change.status, body=_json(change))
        case Project():
            _put(db, "projects", folder=change.folder, body=_json(change))
        case Draft(key, prompt) if prompt.text or prompt.attachments:
            _put(db, "drafts", key=key, body=_json(prompt))
        case RequestServed(request, turn):
            _put(db, "requests", id=request, turn=turn)
        case DiaryEntry(_, turn, session, entry):
            db.execute("INSERT INTO diary VALUES (NULL, ?, ?, ?)", [turn, session, entry])
        case Comment():
            _put(db, "comments", id=change.id, chat=change.chat, body=_json(change))
        case Viewed(chat, path, version, is_viewed=True):
            db.execute("INSERT OR IGNORE INTO viewed VALUES (?, ?, ?)", [chat, path, version])
        case Observation(agent, _, window):
            db.execute(
                "INSERT INTO observations VALUES (?, ?, ?)", [agent, window.observed_at, _json(change)]
            )
        case TurnsCopied():
            _copy_turns(db, change)
        case _:
            _remove(db, change)


def _remove(db: Connection, change: _Removal) -> None:
    match change:
        case Draft(key):
            db.execute("DELETE FROM drafts WHERE key = ?", [key])
        case CommentRemoved(chat, comment):
            db.execute("DELETE FROM comments WHERE chat = ? AND id = ?", [chat, comment])
        case Viewed(chat, path, version):
            db.execute("DELETE FROM viewed WHERE (chat, path, version) = (?, ?, ?)", [chat, path, version])
        case TurnRemoved(turn=turn):
            db.execute("DELETE FROM turns WHERE id = ?", [turn])
        case TurnsDropped(chat, first):
            db.execute("DELETE FROM turns WHERE chat = ? AND number >= ?", [chat, first])
        case ChatRemoved(chat):
            db.execute("DELETE FROM chats WHERE id = ?", [chat])
            db.execute("DELETE FROM drafts WHERE key = ?", [chat])
            db.execute("DELETE FROM memories WHERE scope = 'chat' AND chat = ?", [chat])
        case ProjectRemoved(folder):
            db.execute("DELETE FROM projects WHERE folder = ?", [folder])
        case ObservationsDropped(agent, before):
            db.execute("DELETE FROM observations WHERE agent = ? AND at < ?", [agent, before])


def _put_item(db: Connection, item: Item) -> None:
    _put(
        db,
        "items",
        turn=item.turn,
        position=item.index,
        kind=item.kind,
        # Indexing a reply at every save while it streams would cost more the longer it grew.
        is_indexed=item.kind in (ItemKind.PROMPT, ItemKind.MESSAGE) and not item.status.is_open,
        has_attachments=bool(item.attachments),
        body=_json(replace(item, text="")),
        text=item.text,
    )


def _put(db: Connection, table: str, **row: object) -> None:
    # Not INSERT OR REPLACE: that deletes the old row, and with it all that refers to it.
    key = {"items": "turn, position", "details": "turn, position"}.get(table) or next(iter(row))
    updates = ", ".join(f"{column} = excluded.{column}" for column in row if column not in key.split(", "))
    values = ", ".join(f":{column}" for column in row)
    insert = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})"
    db.execute(f"{insert} ON CONFLICT ({key}) DO UPDATE SET {updates}", row)


def _copy_turns(db: Connection, copy: TurnsCopied) -> None:
    new_id = ":target || '-' || turns.number"
    chosen = "turns.chat = :source AND turns.number < :count"
    for statement in (
        f"""INSERT INTO turns SELECT {new_id}, :target, number, is_open,
                json_set(body, '$.id', {new_id}, '$.chat', :target) FROM turns WHERE {chosen}""",
        f"""INSERT INTO items SELECT NULL, {new_id}, position, kind, is_indexed, has_attachments,
                json_set(items.body, '$.turn', {new_id}, '$.chat', :target), text
            FROM turns JOIN items ON turn = turns.id WHERE {chosen} ORDER BY items.id""",
        f"""INSERT INTO details SELECT {new_id}, position, details.body
            FROM turns JOIN details ON turn = turns.id WHERE {chosen}""",
        f"""INSERT INTO decisions SELECT :target || '-' || decisions.id, {new_id}, status, json_set(
                decisions.body, '$.id', :target || '-' || decisions.id, '$.turn', {new_id}, '$.chat', :target
            ) FROM turns JOIN decisions ON turn = turns.id WHERE {chosen} ORDER BY decisions.rowid""",
        f"""INSERT INTO diary SELECT NULL, {new_id}, session, entry
            FROM turns JOIN diary ON turn = turns.id WHERE {chosen} ORDER BY diary.id""",
    ):
        db.execute(statement, vars(copy))


def _json(row: object) -> str:
    return msgspec.json.encode(row).decode()
