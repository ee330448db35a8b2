"""A turn in memory: its items as last announced, and what the reader has opened in it."""

from dataclasses import replace

from roost.model.changes import Undo
from roost.model.chats import Exchange
from roost.model.errors import Problem
from roost.model.events import TextAppended
from roost.model.items import Item, ItemKind, ItemStatus
from roost.ui.transcript.cards import CardBody
from roost.ui.transcript.flow import Flow
from roost.ui.transcript.payload import Payload
from roost.ui.transcript.rows.base import Row
from roost.ui.transcript.targets import Fold, Key

TOP = -1  # the parent of an item that belongs to no sub-agent


class LoadedTurn:
    def __init__(self, exchange: Exchange) -> None:
        assert exchange.turn.number is not None
        self.turn = exchange.turn
        self.number = exchange.turn.number
        self.items = {item.index: item for item in exchange.items}
        self.opened = {fold for item in exchange.items for fold in _open_at_first(item)}
        self.payloads: dict[int, Payload | CardBody | Problem] = {}
        self.flows: dict[int, Flow] = {}
        self.bubbles: dict[int, list[Row]] = {}
        self.rows: list[Row] = []
        self.keys: dict[int, Key] = {}  # what the keys of each shown item's rows begin with
        self.undos: tuple[Undo, ...] = ()  # the chat's, when the rows were made
        self.is_outdated = True  # its rows are

    def put(self, item: Item) -> None:
        known = self.items.get(item.index)
        if known and not item.text.startswith(known.text):
            if item.status.is_open and known.text.startswith(item.text) and item.index in self.flows:
                item = replace(item, text=known.text)  # an event from before the page was read
            else:
                self.flows.pop(item.index, None)
        if not known:
            self.opened.update(_open_at_first(item))
        self.bubbles.pop(item.index, None)
        self.items[item.index] = item
        self.is_outdated = True

    def append(self, delta: TextAppended) -> bool:
        """False if text before this delta is missing."""
        item = self.items.get(delta.index)
        if not item or delta.offset > len(item.text):
            return False
        self.items[item.index] = replace(item, text=item.text + delta.text[len(item.text) - delta.offset :])
        self.is_outdated = True
        return True

    def parent_of(self, item: Item) -> int:
        """An item whose parent is unknown, or no action, is shown at the top level rather than lost."""
        parent = self.items.get(TOP if item.parent is None else item.parent)
        return (
            parent.index if parent and parent.index < item.index and parent.kind is ItemKind.ACTION else TOP
        )

    def folds_around(self, index: int, with_detail: bool) -> list[Fold]:
        """What must be open for an item to show."""
        if not (item := self.items.get(index)):
            return []
        folds: list[Fold] = [("reasoning", self.parent_of(item))] if item.kind is ItemKind.REASONING else []
        if with_detail and item.kind is ItemKind.ACTION:
            folds.append(("item", index))
        if with_detail and item.kind is ItemKind.CARD:
            folds += [("item", index), ("whole", index)]
        while (parent := self.parent_of(item)) != TOP:
            folds.append(("item", parent))
            item = self.items[parent]
        return [*folds, ("activity", 0)] if item.kind is ItemKind.ACTION else folds


def _open_at_first(item: Item) -> list[Fold]:
    """A refusal shows in full, and what the user asked for begins open. A brief is for the agent."""
    if item.kind is not ItemKind.CARD:
        return []
    if item.status is ItemStatus.FAILED:
        return [("item", item.index), ("whole", item.index)]
    return [("item", item.index)] if item.text.startswith("/") else []
