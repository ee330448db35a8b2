"""Turns an agent's reports into one turn's items."""

import asyncio
import time
from dataclasses import dataclass, field, replace

from roost.host.path_map import PathMap
from roost.model import limits
from roost.model.chats import Prompt, TurnStatus
from roost.model.events import DetailChanged, TextAppended
from roost.model.items import Detail, Item, ItemKind, ItemStatus
from roost.model.operations.reading import ItemDetail
from roost.model.reports import ItemReported, Streamed
from roost.runtime.journal import Journal

SAVE_SECONDS = 0.8  # so that a crash costs under a second of text
_BULKY_CHARACTERS = 100_000  # a shorter output stays in memory for the whole turn


@dataclass
class _Entry:
    """An item, and what has streamed into it since it was last put together."""

    item: Item
    detail: Detail = field(default_factory=Detail)
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    is_output_stored_only: bool = False  # `detail` lacks it, and so must not be saved again

    def gather(self) -> Item:
        streamed, self.pieces = "".join(self.pieces), []
        if streamed and self.item.kind is ItemKind.ACTION:
            self.detail = replace(self.detail, output=_bounded(self.detail.output + streamed))
        elif streamed:
            self.item = replace(self.item, text=self.item.text + streamed)
        return self.item


class Recorder:
    def __init__(self, chat: str, turn: str, journal: Journal) -> None:
        self.model: str | None = None
        self.paths = PathMap({})
        self._chat = chat
        self._turn = turn
        self._journal = journal
        self._entries: list[_Entry] = []
        self._by_key: dict[str, _Entry] = {}
        self._running_actions: set[int] = set()
        self._unsaved: set[int] = set()
        self._ended_outputs: dict[int, int] = {}  # the sizes of those still in memory, oldest first
        self._save_timer: asyncio.TimerHandle | None = None

    @property
    def is_acting(self) -> bool:
        return bool(self._running_actions)

    @property
    def action_in_flight(self) -> str:
        return self._entries[max(self._running_actions)].item.text if self._running_actions else ""

    def items(self) -> tuple[Item, ...]:
        return tuple(entry.gather() for entry in self._entries)

    def add_prompt(self, prompt: Prompt) -> None:
        entry = self._append(ItemKind.PROMPT)
        self._put(
            entry, replace(entry.item, text=prompt.text, attachments=prompt.attachments), ItemStatus.DONE
        )
        if card := prompt.card:
            key, status = (
                f"roost:{len(self._entries)}",
                ItemStatus.FAILED if card.has_failed else ItemStatus.DONE,
            )
            self.record(ItemReported(key, ItemKind.CARD, status, card.title, detail=Detail(output=card.text)))

    def add_notice(self, text: str, detail: str = "") -> None:
        key = f"roost:{len(self._entries)}"
        self.record(ItemReported(key, ItemKind.NOTICE, ItemStatus.DONE, text, detail=Detail(output=detail)))

    def record(self, report: ItemReported) -> None:
        if report.key not in self._by_key:
            self._by_key[report.key] = self._append(report.kind)
        entry = self._by_key[report.key]
        parent = self._by_key.get(report.parent or "")
        given = {name: getattr(report, name) for name in ("text", "action", "paths", "steps")}
        given["parent"] = parent.item.index if parent and parent.item.index < entry.item.index else None
        item = replace(entry.gather(), **{name: value for name, value in given.items() if value is not None})
        if report.detail:
            filled = {name: value for name, value in vars(report.detail).items() if value or value == 0}
            entry.is_output_stored_only &= not report.detail.output
            detail = replace(entry.detail, **filled)
            entry.detail = replace(detail, output=_bounded(detail.output))
            item = replace(item, has_detail=item.has_detail or entry.detail != Detail())
        if report.detail or (item.index in self._unsaved and item.kind is ItemKind.ACTION):
            self._save_detail(entry)
        # Agents call a refused action failed, and go on calling a waiting one running.
        is_known_better = (item.status, report.status) in (
            (ItemStatus.DENIED, ItemStatus.FAILED),
            (ItemStatus.WAITING, ItemStatus.RUNNING),
        )
        self._put(entry, item, item.status if is_known_better else report.status)
        if len(entry.detail.output) > _BULKY_CHARACTERS and not entry.item.status.is_open:
            self._make_room_for(entry)

    def stream(self, report: Streamed) -> None:
        if not report.text or not (entry := self._by_key.get(report.key)):
            return
        index = entry.item.index
        entry.pieces.append(report.text)
        if entry.item.kind is not ItemKind.ACTION:
            self._journal.announce(TextAppended(self._chat, self._turn, index, entry.length, report.text))
            entry.length += len(report.text)
        self._unsaved.add(index)
        if not self._save_timer:
            self._save_timer = asyncio.get_running_loop().call_later(SAVE_SECONDS, self.save_streamed)

    def parent_of(self, key: str | None) -> Item | None:
        parent = entry.item.parent if (entry := self._by_key.get(key or "")) else None
        return None if parent is None else self._entries[parent].item

    def set_status(self, key: str | None, status: ItemStatus) -> None:
        if (entry := self._by_key.get(key or "")) and entry.item.status.is_open:
            self._put(entry, entry.gather(), status)

    def save_streamed(self) -> None:
        if self._save_timer:
            self._save_timer.cancel()
            self._save_timer = None
        for entry in (self._entries[index] for index in sorted(self._unsaved)):
            if (item := entry.gather()).kind is ItemKind.ACTION:
                self._save_detail(entry)
            else:
                self._journal.save(item, announce=False)  # its readers have followed the stream
        self._unsaved.clear()

    def close(self, outcome: TurnStatus, was_stopped: bool) -> None:
        self.save_streamed()
        for entry in self._entries:
            if entry.item.status.is_open:
                self._put(entry, entry.item, final_status(entry.item, outcome, was_stopped))

    def _append(self, kind: ItemKind) -> _Entry:
        index = len(self._entries)
        item = Item(
            self._chat, self._turn, index, kind, ItemStatus.RUNNING, model=self.model, started_at=time.time()
        )
        self._entries.append(_Entry(item))
        return self._entries[index]

    def _put(self, entry: _Entry, item: Item, status: ItemStatus) -> None:
        if item.kind is ItemKind.MESSAGE and not status.is_open:
            item = replace(item, text=self.paths.relinked(item.text))
        ended_at = None if status.is_open else item.ended_at or time.time()
        entry.item = replace(item, status=status, ended_at=ended_at, model=item.model or self.model)
        entry.length = len(item.text)
        self._running_actions.discard(item.index)
        if item.kind is ItemKind.ACTION and status is ItemStatus.RUNNING:
            self._running_actions.add(item.index)
        self._journal.save(entry.item)

    def _make_room_for(self, ended: _Entry) -> None:
        """The latest stay in memory, since an agent may add to an action that has ended."""
        sizes = self._ended_outputs
        sizes[ended.item.index] = len(ended.detail.output)
        while sum(sizes.values()) > 2 * limits.OUTPUT_CHARACTERS:
            self.save_streamed()
            del sizes[index := next(iter(sizes))]
            oldest = self._entries[index]
            oldest.detail, oldest.is_output_stored_only = replace(oldest.detail, output=""), True

    def _save_detail(self, entry: _Entry) -> None:
        if entry.is_output_stored_only:
            return
        self._journal.save(ItemDetail(self._turn, entry.item.index, entry.detail))
        self._journal.announce(DetailChanged(self._chat, self._turn, entry.item.index))


def final_status(item: Item, outcome: TurnStatus, was_stopped: bool) -> ItemStatus:
    """What becomes of an item that is still open when its turn ends."""
    if item.kind is not ItemKind.ACTION:
        return ItemStatus.DONE if outcome is TurnStatus.COMPLETED else ItemStatus.INTERRUPTED
    never_ran = item.status is ItemStatus.WAITING
    return ItemStatus.INTERRUPTED if was_stopped or never_ran else ItemStatus.UNCERTAIN


def _bounded(output: str) -> str:
    if len(output) <= limits.OUTPUT_CHARACTERS:
        return output
    half = limits.OUTPUT_CHARACTERS // 2
    return f"{output[:half]}\n[The middle of this output is left out.]\n{output[-half:]}"
