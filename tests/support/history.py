"""Writes chats straight to the store, for lengths and shapes that would take an agent too long to make."""

import os
from contextlib import closing
from dataclasses import dataclass, field
from uuid import uuid4

from roost.model.chats import Chat, Choice, Project, Prompt, Turn, TurnStatus
from roost.model.items import ActionKind, Item, ItemKind, ItemStatus
from roost.model.operations.reading import ItemDetail
from roost.model.operations.writing import SaveDraft
from roost.store import changes, database

_START = 1_700_000_000.0
_PROSE = (
    "The handler in `webhooks/send.py` treats **every** status above 399 as final, so a short outage loses "
    "the event. It now retries server errors five times with a growing delay, and leaves client errors alone."
)
_CODE = "```python\nfor attempt in range(5):\n    if (await post(url)).status < 500:\n        break\n```"
_TABLE = "| Status | Retried |\n|---|---|\n| 404 | no |\n| 502 | yes |\n| 503 | yes |"
_REPLIES = ("Done.", _PROSE, _CODE, _PROSE, _TABLE, "That passes.", _PROSE, _CODE, "Yes.", _PROSE)


@dataclass
class Past:
    """One turn: its items, and whatever fields of the Turn should differ from a completed one's."""

    items: list[dict]
    fields: dict = field(default_factory=dict)


def item(kind, text="", **fields):
    """The fields of an Item, which may include a `detail`."""
    return {"kind": kind, "text": text, "status": ItemStatus.DONE, **fields}


def prompt(text, **fields):
    return item(ItemKind.PROMPT, text, **fields)


def message(text, **fields):
    return item(ItemKind.MESSAGE, text, **fields)


def action(text, kind=ActionKind.COMMAND, **fields):
    return item(ItemKind.ACTION, text, action=kind, **fields)


def turn(*items, **fields):
    return Past(list(items), fields)


def ordinary_turns(count):
    """Two messages each: one-liners, prose, code and tables. Chats of any length end alike."""
    for number in range(count):
        reply = _REPLIES[(count - number) % len(_REPLIES)]
        yield turn(prompt(f"Question {number}?"), message(f"Answer {number}.\n\n{reply}"))


def write_chat(sandbox, turns, title="A chat", **fields):
    """A runtime sees the chat from its next start."""
    turns, folder = list(turns), str(sandbox.project)
    chat = Chat(uuid4().hex, title, folder, folder, _START, _START, turn_count=len(turns), **fields)
    with closing(database.connect(sandbox.folders.database)) as db, db:
        changes.apply(db, [Project(folder, _START), chat])
        for number, past in enumerate(turns):
            changes.apply(db, _rows(chat, number, past))
    return chat


def _rows(chat, number, past):
    turn_id = f"{chat.id}-{number}"
    asked = next((each["text"] for each in past.items if each["kind"] is ItemKind.PROMPT), "")
    usual = {
        "status": TurnStatus.COMPLETED,
        "agent_name": "Codex",
        "started_at": _START,
        "ended_at": _START + 12,
    }
    yield Turn(turn_id, chat.id, Prompt(asked), Choice(), _START, number=number, **usual | past.fields)
    for index, given in enumerate(past.items):
        fields = {"started_at": _START, "ended_at": _START + given.get("seconds", 2), **given}
        fields.pop("seconds", None)
        detail = fields.pop("detail", None)
        yield Item(chat.id, turn_id, index, has_detail=bool(detail), **fields)
        if detail:
            yield ItemDetail(turn_id, index, detail)


async def write_until_the_file_changes(sandbox, run):
    """As in a long day's work: so much that SQLite empties its log into the database file."""
    file = sandbox.folders.database
    before = file.stat().st_mtime_ns
    while file.stat().st_mtime_ns == before:
        await run(SaveDraft("filler", Prompt(os.urandom(200_000).hex())))
    await run(SaveDraft("filler", Prompt()))
