"""The reads of projects, chats and all that they hold."""

import re
from dataclasses import replace
from sqlite3 import Connection
from typing import TypeVar

import msgspec

from roost.model import limits
from roost.model.chats import Bookmark, Chat, Exchange, Project, Prompt, Tokens, Turn, first_line
from roost.model.decisions import Decision
from roost.model.items import Detail, Item
from roost.model.operations.accounts import Spending
from roost.model.operations.reading import ItemDetail, Match
from roost.model.review import Comment
from roost.model.usage import UsageWindow
from roost.store.changes import Observation

Row = TypeVar("Row")

_EXCERPT = 160
# In the order of acceptance, which the clock may not tell. With the +, the index of open turns is still used.
_OPEN = "is_open ORDER BY +rowid"
_MARKUP = re.compile(r"\*\*|`|^#+ ", re.MULTILINE)
_BY = "json_extract(body, '$.choice.agent') = ?"
_ITEMS_IN_TURNS = "turns JOIN items ON items.turn = turns.id"


def projects(db: Connection) -> list[Project]:
    return rows(db, Project, "projects")


def chats(db: Connection) -> list[Chat]:
    return rows(db, Chat, "chats ORDER BY rowid")


def exchanges(db: Connection, chat: str, start: int, stop: int) -> list[Exchange]:
    return [Exchange(turn, _items(db, turn.id)) for turn in started_turns(db, chat, start, stop)]


def started_turns(db: Connection, chat: str, start: int, stop: int) -> list[Turn]:
    source = "turns WHERE chat = ? AND number >= ? AND number < ? ORDER BY number"
    return rows(db, Turn, source, chat, start, stop)


def exchange(db: Connection, turn: str) -> Exchange | None:
    return next(iter(_exchanges(db, "id = ?", turn)), None)


def open_exchanges(db: Connection) -> list[Exchange]:
    return _exchanges(db, _OPEN)


def open_turns(db: Connection) -> list[Turn]:
    return rows(db, Turn, f"turns WHERE {_OPEN}")


def unsent(db: Connection, chat: str) -> list[Turn]:
    found = rows(db, Turn, "turns WHERE chat = ? AND number IS NULL ORDER BY rowid", chat)
    return [turn for turn in found if not turn.is_set_aside]


def turn_of_request(db: Connection, request: str) -> Turn | None:
    found = rows(db, Turn, "requests JOIN turns ON turn = turns.id WHERE requests.id = ?", request)
    return next(iter(found), None)


def last_sent(db: Connection, chat: str, before: int) -> Turn | None:
    return _last_turn(db, chat, before, "json_extract(body, '$.was_sent')")


def last_summarised(db: Connection, chat: str, before: int) -> Turn | None:
    return _last_turn(db, chat, before, "json_extract(body, '$.summary') != ''")


def last_bookmark(db: Connection, chat: str, agent: str, before: int) -> Bookmark | None:
    turn = _last_turn(
        db, chat, before, f"json_extract(body, '$.bookmark.point') IS NOT NULL AND {_BY}", agent
    )
    return turn.bookmark if turn else None


def last_started_turn(db: Connection, chat: Chat) -> Turn:
    (turn,) = started_turns(db, chat.id, chat.turn_count - 1, chat.turn_count)
    return turn


def last_heard_by(db: Connection, chat: str, agent: str | None, before: int) -> int:
    """The number of the last turn whose message this agent got, or -1."""
    is_message = "json_extract(body, '$.was_sent') AND NOT json_extract(body, '$.prompt.is_command')"
    turn = _last_turn(db, chat, before, f"{is_message} AND {_BY}", agent)
    return turn.number if turn and turn.number is not None else -1


def sessions(db: Connection, folder: str) -> set[str]:
    """The agents' sessions that the folder's chats use, or used before a rewind."""
    found = db.execute(
        """SELECT json_extract(chats.body, '$.bookmark.session'),
                  json_extract(turns.body, '$.bookmark.session')
           FROM chats LEFT JOIN turns ON chat = chats.id WHERE json_extract(chats.body, '$.folder') = ?""",
        [folder],
    )
    return {session for row in found for session in row if session}


def spending(db: Connection, chat: str | None) -> list[Spending]:
    """A fork's copies of turns were spent by the chat that it came from."""
    counts = (f"total(json_extract(body, '$.tokens.{name}'))" for name in ("input", "cached", "output"))
    cost = (
        "sum(json_extract(body, '$.cost')) FILTER (WHERE json_extract(body, '$.billing') {} 'subscription')"
    )
    found = db.execute(
        f"""SELECT chat, {cost.format("!=")}, {cost.format("=")}, {", ".join(counts)} FROM turns
            WHERE {"chat = :chat AND" if chat else ""} id NOT LIKE chat || '-%'
            AND coalesce(json_extract(body, '$.tokens'), json_extract(body, '$.cost')) IS NOT NULL
            GROUP BY chat""",
        {"chat": chat},
    )
    return [
        Spending(chat, Tokens(*map(int, tokens)), billed, notional)
        for chat, billed, notional, *tokens in found
    ]


def latest_observations(db: Connection) -> list[Observation]:
    window = "agent, json_extract(body, '$.window.scope'), json_extract(body, '$.window.minutes')"
    return rows(
        db, Observation, f"(SELECT body, max(at) AS at FROM observations GROUP BY {window}) ORDER BY at"
    )


def usage_history(db: Connection, agent: str) -> list[UsageWindow]:
    return [each.window for each in rows(db, Observation, "observations WHERE agent = ? ORDER BY at", agent)]


def pending_decisions(db: Connection, turn: str) -> list[Decision]:
    return rows(db, Decision, "decisions WHERE turn = ? AND status = 'pending'", turn)


def detail(db: Connection, turn: str, index: int) -> Detail:
    return next(iter(rows(db, Detail, "details WHERE turn = ? AND position = ?", turn, index)), Detail())


def details(db: Connection, chat: str) -> list[ItemDetail]:
    found = db.execute(
        """SELECT turn, position, details.body FROM turns JOIN details ON turn = turns.id
           WHERE chat = ? ORDER BY number, position""",
        [chat],
    )
    return [ItemDetail(turn, index, msgspec.json.decode(body, type=Detail)) for turn, index, body in found]


def diary(db: Connection, chat: str, session: str) -> list[str]:
    found = db.execute(
        """SELECT entry FROM turns JOIN diary ON turn = turns.id
           WHERE chat = ? AND session = ? ORDER BY diary.id""",
        [chat, session],
    )
    return [entry for (entry,) in found]


def draft(db: Connection, key: str) -> Prompt:
    return next(iter(rows(db, Prompt, "drafts WHERE key = ?", key)), Prompt())


def comments(db: Connection, chat: str) -> list[Comment]:
    found = rows(db, Comment, "comments WHERE chat = ? ORDER BY rowid", chat)
    return sorted(found, key=lambda comment: (comment.path, comment.first))


def viewed(db: Connection, chat: str) -> set[tuple[str, str]]:
    """Paths, each with a version."""
    return set(db.execute("SELECT path, version FROM viewed WHERE chat = ?", [chat]))


def attachment_paths(db: Connection) -> set[str]:
    """The snapshots that something still refers to."""
    holders: list[Item | Prompt] = [
        *rows(db, Item, "items WHERE has_attachments"),
        *rows(db, Prompt, "drafts"),
        *(
            turn.prompt
            for turn in rows(db, Turn, "turns WHERE chat IN (SELECT id FROM chats) AND number IS NULL")
        ),
    ]
    return {attachment.path for holder in holders for attachment in holder.attachments}


def prompts(db: Connection, chat: str) -> list[Match]:
    return _matches_in(db, chat, "kind = :value", "prompt")


def find(db: Connection, chat: str, text: str) -> list[Match]:
    in_card = """SELECT occurrences(json_extract(details.body, '$.output'), :value) FROM details
                 WHERE details.turn = items.turn AND details.position = items.position"""
    count = f"occurrences(text, :value) + CASE kind WHEN 'card' THEN coalesce(({in_card}), 0) ELSE 0 END"
    return _matches_in(db, chat, count, text.casefold()) if text else []


def earlier_prompt(db: Connection, chat_ids: list[str], back: int) -> Prompt | None:
    row = db.execute(
        f"""SELECT text, json_extract(turns.body, '$.prompt.is_command') AND position = 0 OR EXISTS (
                SELECT 1 FROM items AS next
                WHERE next.turn = items.turn AND next.position = items.position + 1 AND next.kind = 'card'
            )
            FROM {_ITEMS_IN_TURNS} WHERE kind = 'prompt' AND text != ''
            AND chat IN (SELECT value FROM json_each(?)) ORDER BY items.id DESC LIMIT 1 OFFSET ?""",
        [msgspec.json.encode(chat_ids).decode(), back - 1],
    ).fetchone()
    return Prompt(row[0], is_command=bool(row[1])) if row else None


def search(db: Connection, words: str) -> list[Match]:
    # Quoted, so that nothing typed is taken as the query language.
    terms = [f'"{term}"' for term in re.findall(r'[^\s"\0]*\w[^\s"\0]*', words)]
    if not terms:
        return []
    found = db.execute(
        """SELECT chat, number, position, snippet(words, 0, '', '', '…', 18)
           FROM words JOIN items ON items.id = words.rowid JOIN turns ON turns.id = items.turn
           WHERE words MATCH ? ORDER BY words.rowid DESC LIMIT ?""",
        [" ".join(terms) + "*", limits.SEARCH_RESULTS],
    )
    return [
        Match(chat, number, index, first_line(_MARKUP.sub("", text).replace("\n", " "), _EXCERPT))
        for chat, number, index, text in found
    ]


def _matches_in(db: Connection, chat: str, count: str, value: str) -> list[Match]:
    found = db.execute(
        f"""SELECT number, position, substr(text, 1, 1000), {count} AS count FROM {_ITEMS_IN_TURNS}
            WHERE chat = :chat AND count ORDER BY number, position""",
        {"chat": chat, "value": value},
    )
    return [
        Match(chat, number, index, first_line(text, _EXCERPT), count) for number, index, text, count in found
    ]


def _last_turn(db: Connection, chat: str, before: int, condition: str, *values: object) -> Turn | None:
    source = f"turns WHERE chat = ? AND number < ? AND {condition} ORDER BY number DESC LIMIT 1"
    return next(iter(rows(db, Turn, source, chat, before, *values)), None)


def _exchanges(db: Connection, condition: str, *values: object) -> list[Exchange]:
    return [
        Exchange(turn, _items(db, turn.id)) for turn in rows(db, Turn, f"turns WHERE {condition}", *values)
    ]


def _items(db: Connection, turn: str) -> tuple[Item, ...]:
    found = db.execute("SELECT body, text FROM items WHERE turn = ? ORDER BY position", [turn])
    return tuple(item_of(*row) for row in found)


def item_of(body: str, text: str) -> Item:
    return replace(msgspec.json.decode(body, type=Item), text=text)


def rows(db: Connection, row_type: type[Row], source: str, *values: object) -> list[Row]:
    return [
        msgspec.json.decode(body, type=row_type)
        for (body,) in db.execute(f"SELECT body FROM {source}", values)
    ]
