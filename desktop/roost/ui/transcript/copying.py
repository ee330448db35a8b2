"""Turns a selection or a code block into text for the clipboard."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.rows.card import CardHeader
from roost.ui.transcript.rows.code import Fence, Listing
from roost.ui.transcript.rows.prose import BlockRow, Prose
from roost.ui.transcript.scene import Scene
from roost.ui.transcript.selection import END, Selection
from roost.ui.transcript.targets import Key
from roost.ui.transcript.text.ansi import without_colors
from roost.ui.transcript.text.inline import markdown_of
from roost.ui.transcript.text.runs import between

_TURNS_AT_ONCE = 32
_SLICE_SECONDS = 0.01


class _Part(NamedTuple):
    row: Row
    text: str
    offset: int | None  # of its text in the row's; None if it is the whole row


async def selected_text(scene: Scene, selection: Selection, as_markdown: bool) -> str:
    """Reads the turns that are not in memory, and lets the loop run as it goes."""
    texts: list[str] = []
    async for rows in _rows_by_turn(scene, selection):
        parts: list[_Part] = []
        pause_at = time.monotonic() + _SLICE_SECONDS
        for row in rows:
            if (span := selection.span_in(row.key)) and (part := _part(scene, row, *span)):
                parts.append(part)
            if time.monotonic() > pause_at:
                await asyncio.sleep(0)
                pause_at = time.monotonic() + _SLICE_SECONDS
        texts += _as_markdown(parts) if as_markdown else (part.row.separator() + part.text for part in parts)
    return "".join(texts).strip("\n")


def code_at(scene: Scene, key: Key) -> str:
    """All of the fence, section or card that begins with that row."""
    texts = []
    for row in scene.scroller.rows[scene.scroller.index_of(key) :]:
        if isinstance(row, Listing):
            texts = [without_colors(piece) for piece, _ in row.section.pieces]
        elif isinstance(row, CardHeader):
            texts = [row.body]
        elif isinstance(row, Fence):
            texts.append(row.block.text)
        if not isinstance(row, Fence) or row.block.is_last:
            break
    return "".join(texts).removesuffix("\n")


async def _rows_by_turn(scene: Scene, selection: Selection) -> AsyncIterator[list[Row]]:
    pager = scene.pager
    in_memory = {loaded.number: loaded.rows for loaded in pager.turns}
    stop = min(selection.stop.key[0] + 1, pager.chat.turn_count)
    for start in range(selection.start.key[0], stop, _TURNS_AT_ONCE):
        numbers = range(start, min(stop, start + _TURNS_AT_ONCE))
        is_missing = any(number not in in_memory for number in numbers)
        page = {loaded.number: loaded.rows for loaded in await pager.read(numbers)} if is_missing else {}
        for number in numbers:
            yield in_memory.get(number) or page.get(number, [])


def _part(scene: Scene, row: Row, start: int, stop: int) -> _Part | None:
    passage = scene.sheets.of(row).passage if (start, stop) != (0, END) else None
    if passage and (start > 0 or stop < passage.length):
        text = passage.text(start, stop)
        return _Part(row, text, len(passage.text(0, start))) if text else None
    text = row.plain()
    return _Part(row, text, None) if text or isinstance(row, BlockRow | Listing) else None


def _as_markdown(parts: list[_Part]) -> Iterator[str]:
    previous: Key | None = None
    for group in _panels(parts):
        row = group[0].row
        if isinstance(row, Listing) or (isinstance(row, Fence) and not _is_whole_fence(group)):
            yield f"\n\n{_fenced(group)}"
            previous = None
        elif isinstance(row, BlockRow) and group[0].offset is None:
            text = "".join(part.row.markdown() for part in group).removesuffix("\n")
            is_next_block = previous == row.key[:-1]  # its source begins with its own blank lines
            yield row.separator()[:1] + text if is_next_block else "\n\n" + text.lstrip("\n")
            previous = row.key[:-1]
        else:
            text, offset = group[0].text, group[0].offset
            if isinstance(row, Prose) and offset is not None:
                text = markdown_of(between(row.runs(), offset, offset + len(text)))
            yield row.separator() + text
            previous = row.key[:-1]


def _panels(parts: list[_Part]) -> list[list[_Part]]:
    """The pieces of one fence or section together, and every other row alone."""
    groups: list[list[_Part]] = []
    for part in parts:
        row = part.row
        continues = (
            not row.block.is_first if isinstance(row, Fence) else isinstance(row, Listing) and row.key[-1]
        )
        if groups and continues:
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def _is_whole_fence(group: list[_Part]) -> bool:
    first, last = group[0].row, group[-1].row
    assert isinstance(first, Fence) and isinstance(last, Fence)
    return first.block.is_first and last.block.is_last and all(part.offset is None for part in group)


def _fenced(group: list[_Part]) -> str:
    row = group[0].row
    assert isinstance(row, Fence | Listing)
    code = group[0].text + "".join(part.row.separator() + part.text for part in group[1:])
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{row.block.language if isinstance(row, Fence) else row.section.language}\n{code}\n{fence}"
