"""What an earlier format stored opens whole. Each file in formats/ holds the same chat."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from roost.model.operations.reading import ExportChat, SearchChats
from roost.model.operations.remembering import ListMemories
from roost.model.operations.reviewing import ListComments
from roost.model.operations.system import ListProjects
from roost.model.operations.writing import ReadDraft
from roost.store import queries
from roost.store.schema import APPLICATION_ID, MIGRATIONS
from tests.support.running import Running


def keeps(now, then):
    """Whether everything that was stored is still there. Fields may have been added."""
    if isinstance(then, dict):
        return all(name in now and keeps(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(keeps, now, then))
    return now == then


def database_of(sandbox, version):
    rows = (Path(__file__).parent / "formats" / f"{version}.sql").read_text()
    stamp = f"PRAGMA user_version={version}; PRAGMA application_id={APPLICATION_ID};"
    db = sqlite3.connect(sandbox.folders.database)
    db.executescript("".join([*MIGRATIONS[:version], rows, stamp]))
    return db


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_every_format_opens_whole(sandbox, version):
    with closing(database_of(sandbox, version)) as db:
        stored = {
            table: [json.loads(body) for (body,) in db.execute(f"SELECT {body} FROM {table} ORDER BY rowid")]
            for table in ("projects", "chats", "turns", "items", "details", "drafts", "comments")
            for body in ["json_set(body, '$.text', text)" if table == "items" else "body"]
        }
    roost = await Running(sandbox).start()
    transcript = await roost.run(ExportChat("c1"))
    opened = {
        "projects": [each for each in await roost.run(ListProjects()) if each.folder == "/shop"],
        "chats": [transcript.chat],
        "turns": [each.turn for each in transcript.exchanges],
        "items": transcript.exchanges[0].items,
        "details": [each.detail for each in transcript.details],
        "drafts": [await roost.run(ReadDraft("c1"))],
        "comments": await roost.run(ListComments("c1")),
    }
    found = await roost.run(SearchChats("backoff"))
    await roost.close()
    assert keeps(json.loads(msgspec.json.encode(opened)), stored)
    assert [(match.chat, match.index) for match in found] == [("c1", 4)]


async def test_memory_and_the_diary_open_whole(sandbox):
    with closing(database_of(sandbox, 2)) as db:
        stored = [json.loads(body) for (body,) in db.execute("SELECT body FROM memories")]
        assert queries.diary(db, "c1", "s1") == ['{"role":"user","text":"Retry them"}']
    roost = await Running(sandbox).start()
    found = await roost.run(ListMemories("retrying"))
    await roost.close()
    assert stored and keeps(json.loads(msgspec.json.encode(found)), stored)
