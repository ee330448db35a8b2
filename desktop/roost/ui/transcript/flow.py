"""The rows of one Markdown text, kept up to date as it grows."""

from roost.model.items import Item, ItemKind
from roost.ui.transcript.rows.code import Fence
from roost.ui.transcript.rows.prose import BlockRow, Prose
from roost.ui.transcript.rows.table import Table
from roost.ui.transcript.targets import Key
from roost.ui.transcript.text.blocks import Block, Splitter
from roost.ui.transcript.text.inline import References
from roost.ui.transcript.text.nesting import NEW_QUOTE, SAME_QUOTE


class Flow:
    def __init__(self, item: Item, key: Key, depth: int, folder: str) -> None:
        self.key = key
        self.consumed = 0
        self.rows: list[BlockRow] = []
        self._depth = depth
        self._folder = folder
        self._is_quoted = item.kind is ItemKind.REASONING
        self._splitter = Splitter()
        self._settled = 0  # rows that no later text can change
        self._references: References = ()
        self._is_final = False

    def advance(self, text: str, is_final: bool, most: int) -> int:
        """Takes up to `most` new characters, and returns how many it took."""
        new = text[self.consumed : self.consumed + most]
        self.consumed += len(new)
        is_final = is_final and self.consumed == len(text)
        if not new and is_final == self._is_final:
            return 0
        self._is_final = is_final
        del self.rows[self._settled :]
        for block in self._splitter.feed(new):
            self._add(block, False)
        self._settled = len(self.rows)
        ending, references = self._splitter.ending(is_final)
        if is_final and references != self._references:
            self._references = references
            for place, row in enumerate(self.rows):
                if "]" in row.block.text:
                    self.rows[place] = self._row(row.block, place, False)
        for block in ending:
            self._add(block, not is_final)
        return len(new)

    def _add(self, block: Block, is_growing: bool) -> None:
        if self._is_quoted:
            block = block._replace(markers=(SAME_QUOTE if self.rows else NEW_QUOTE, *block.markers))
        self.rows.append(self._row(block, len(self.rows), is_growing))

    def _row(self, block: Block, place: int, is_growing: bool) -> BlockRow:
        key = (*self.key, place)
        if block.kind == "code":
            return Fence(key, self._depth, block, is_growing)
        if block.kind == "table":
            return Table(key, self._depth, block, self._folder, self._references)
        return Prose(key, self._depth, block, self._folder, self._references)
