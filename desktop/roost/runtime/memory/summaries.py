"""The records that Roost writes of a chat: its archive, and the outcome of its landing. No model does."""

import asyncio
import time
from collections.abc import Collection, Sequence
from contextlib import suppress

from roost.model import limits
from roost.model.chats import Chat, Exchange, TurnStatus, first_line, new_id
from roost.model.errors import RoostError
from roost.model.memory import Memory, MemoryKind, Scope, Source
from roost.runtime.memory.screening import has_secret, prose_of
from roost.runtime.memory.writing import tidy
from roost.runtime.parts import Parts
from roost.runtime.summary import final_reply
from roost.store import queries

_LATEST_TURNS = 3  # with the first, they fit a record
_PART = 180
_READ_CHARACTERS = 4000
_FILES = 8


async def archive_text(parts: Parts, chat: Chat) -> str:
    if chat.is_private or not (exchanges := await _ends_of(parts, chat)):
        return ""
    keys = await parts.memories.records.keys()

    def write() -> str:
        lines = [f"Chat “{_title(chat, exchanges, keys)}”"]
        for each in exchanges:
            lines += _said("Asked", each.turn.prompt.text, keys)
            is_done = each.turn.status is TurnStatus.COMPLETED
            lines += _said("Result", final_reply(each) if is_done else f"The turn {_ending(each)}.", keys)
        return "\n".join([*lines, *_files(exchanges, keys)])[: limits.RECORD_CHARACTERS]

    return await asyncio.to_thread(write)


async def archive(parts: Parts, chat: Chat) -> None:
    if text := await archive_text(parts, chat):
        kind, now = MemoryKind.ARCHIVE, time.time()
        await parts.memories.records.add(
            Memory(new_id(), kind, text, Scope.PROJECT, Source.CHAT, now, chat.project, chat.id)
        )


async def note_landing(parts: Parts, chat: Chat, target: str, commit: str) -> None:
    """The work has landed whatever becomes of this."""
    with suppress(RoostError):
        exchanges, keys = await _ends_of(parts, chat), await parts.memories.records.keys()
        lines = [f"“{_title(chat, exchanges, keys)}” landed on {target} as {commit[:10]}."]
        lines += _said("Result", final_reply(exchanges[-1]), keys) if exchanges else []
        text = "\n".join([*lines, *_files(exchanges, keys)])
        await parts.memories.for_chat(chat.id).keep(
            Memory(new_id(), MemoryKind.OUTCOME, text, Scope.PROJECT, Source.LANDING, time.time())
        )


async def _ends_of(parts: Parts, chat: Chat) -> list[Exchange]:
    """Its first turn, which says what it was for, and its latest."""
    await parts.journal.settled()
    start = max(chat.turn_count - _LATEST_TURNS, 1)
    first = await parts.store.run(queries.exchanges, chat.id, 0, 1)
    latest = await parts.store.run(queries.exchanges, chat.id, start, chat.turn_count)
    return [each for each in first + latest if not each.turn.prompt.is_command]


def _title(chat: Chat, exchanges: Sequence[Exchange], keys: Collection[str]) -> str:
    """One that was cut from a prompt may end in the half of a secret, which no longer looks like one."""
    is_cut = chat.title.endswith("…") and exchanges
    whole = exchanges[0].turn.prompt.text if is_cut else chat.title
    return first_line(_prose(whole, keys), len(chat.title) + 10) or "Untitled"


def _said(name: str, text: str, keys: Collection[str]) -> list[str]:
    prose = first_line(_prose(text, keys), _PART)
    return [f"{name}: {prose}"] if prose else []


def _prose(text: str, keys: Collection[str]) -> str:
    read = text if len(text) <= _READ_CHARACTERS else text[:_READ_CHARACTERS].rpartition(" ")[0]
    return tidy(prose_of(read, keys))


def _ending(exchange: Exchange) -> str:
    return "failed" if exchange.turn.status is TurnStatus.FAILED else "was interrupted"


def _files(exchanges: Sequence[Exchange], keys: Collection[str]) -> list[str]:
    paths = (path for each in exchanges if each.turn.step for path in each.turn.step.accounted)
    names = [path for path in dict.fromkeys(paths) if not has_secret(path, keys)][:_FILES]
    return [f"Files: {first_line(', '.join(names), _PART)}"] if names else []
