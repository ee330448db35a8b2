"""The reads of long-term memory, and of what a trace needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import msgspec

from roost.model.chats import Turn
from roost.model.decisions import Decision
from roost.model.items import Detail
from roost.model.memory import Memory

_IN_REACH = "(scope = 'everywhere' OR project = :project AND (scope = 'project' OR chat = :chat))"
_WITH_WORD = "SELECT rowid FROM memory_words WHERE memory_words MATCH"


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    words: tuple[str, ...]  # those of the query that it has, in any inflection


def one(db: Connection, memory: str) -> Memory | None:
    return next(iter(_where(db, "id = :id", id=memory)), None)


def of_task(db: Connection, project: str, tag: str) -> list[Memory]:
    return _where(db, "project = :project AND json_extract(body, '$.task') = :tag", project=project, tag=tag)


def twin(db: Connection, of: Memory) -> Memory | None:
    """One that says the same to the same chats."""
    same = "text = :text COLLATE NOCASE AND scope = :scope AND project IS :project"
    found = _where(db, same, text=of.text, scope=of.scope, project=of.project)
    alike = (each for each in found if (each.kind, each.path, each.task) == (of.kind, of.path, of.task))
    return next((each for each in alike if of.scope != "chat" or each.chat == of.chat), None)


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM memories").fetchone()[0])


def proposals(db: Connection) -> int:
    proposed = "json_extract(body, '$.proposal') IS NOT NULL"
    return int(db.execute(f"SELECT count(*) FROM memories WHERE {proposed}").fetchone()[0])


def listed(db: Connection, words: str, project: str | None, chat: str | None) -> list[Memory]:
    within = (
        "(:project IS NULL OR project = :project OR scope = 'everywhere') AND (:chat IS NULL OR chat = :chat)"
    )
    found = _where(db, within, project=project, chat=chat)
    for word in words.casefold().split():
        inflected = _having(db, word)
        found = [
            each
            for each in found
            if each.id in inflected or word in f"{each.text} {each.path or ''} {each.kind}".casefold()
        ]
    return sorted(found, key=lambda each: (not each.proposal, -each.updated_at))


def candidates(
    db: Connection, words: Sequence[str], project: str | None, chat: str | None
) -> tuple[list[Candidate], Counter[str], int]:
    """What may bear on these words; how many records in reach have each word; and how many are in reach."""
    place = {"project": project, "chat": chat}
    rows = db.execute(
        f"""SELECT id, json_extract(body, '$.path') IS NOT NULL
            OR json_extract(body, '$.kind') IN ('preference', 'constraint')
            FROM memories WHERE {_IN_REACH}""",
        place,
    ).fetchall()
    hits: dict[str, list[str]] = {memory: [] for memory, _ in rows}
    for word in words:
        for memory in _having(db, word) & hits.keys():
            hits[memory].append(word)
    wanted = msgspec.json.encode([memory for memory, needs_no_word in rows if needs_no_word or hits[memory]])
    found = _where(db, "id IN (SELECT value FROM json_each(:ids))", ids=wanted.decode())
    spread = Counter(word for each in hits.values() for word in each)
    return [Candidate(each, tuple(hits[each.id])) for each in found], spread, len(rows)


def detected(db: Connection, project: str) -> tuple[list[Memory], set[str]]:
    """A project's detected facts, and the ids of those that the user has deleted or edited."""
    found = _where(db, "project = :project AND json_extract(body, '$.source') = 'detected'", project=project)
    return found, {memory for (memory,) in db.execute("SELECT id FROM overruled_facts")}


def held(db: Connection, chat: str, agent: str | None, before: int) -> tuple[str, ...]:
    """The versions of the records that an agent's session still has. In doubt, none."""
    row = db.execute(
        """SELECT body FROM turns WHERE chat = ? AND number < ? AND json_extract(body, '$.was_sent')
           AND json_extract(body, '$.choice.agent') = ? AND json_extract(body, '$.prompt.text') != ''
           ORDER BY number DESC LIMIT 1""",
        [chat, before, agent],
    ).fetchone()
    last = msgspec.json.decode(row[0], type=Turn) if row else None
    if not last or not last.has_begun or not last.memory_held:  # a command, such as /compact, holds none
        return ()
    was_compacted = db.execute(
        """SELECT 1 FROM turns JOIN items ON turn = turns.id
           WHERE chat = ? AND number >= ? AND kind = 'notice' AND text LIKE '%compacted%'""",
        [chat, last.number],
    ).fetchone()
    return () if was_compacted else last.memory_held


def evidence(db: Connection, turn: str) -> tuple[dict[int, Detail], list[Decision]]:
    """Of a turn's details, by item, only the input and the exit code: an output may be very large."""
    details = db.execute(
        """SELECT position, json_extract(body, '$.input'), json_extract(body, '$.exit_code')
           FROM details WHERE turn = ?""",
        [turn],
    )
    decisions = db.execute("SELECT body FROM decisions WHERE turn = ? ORDER BY rowid", [turn])
    return (
        {index: Detail(given or "", exit_code=code) for index, given, code in details},
        [msgspec.json.decode(body, type=Decision) for (body,) in decisions],
    )


def _having(db: Connection, word: str) -> set[str]:
    phrase = word.replace('"', " ").replace("\0", " ")  # quoted, so that it is never the query language
    rows = db.execute(f"SELECT id FROM memories WHERE number IN ({_WITH_WORD} ?)", [f'"{phrase}"'])
    return {memory for (memory,) in rows}


def _where(db: Connection, condition: str, **values: object) -> list[Memory]:
    rows = db.execute(f"SELECT body FROM memories WHERE {condition} ORDER BY number", values)
    return [msgspec.json.decode(body, type=Memory) for (body,) in rows]
