"""What a hover says of code: its definitions, and what is on record about them."""

import asyncio
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types

from roost.api.lsp.documents import Document, Documents
from roost.api.lsp.link import Link
from roost.api.lsp.navigation import Navigation, references_to
from roost.api.lsp.notices import Notices
from roost.api.lsp.text import whole_word
from roost.model.code import Root, Symbol
from roost.model.events import Event, MemoryChanged
from roost.model.memory import WRITTEN_KINDS, Memory, MemoryKind, Scope
from roost.model.operations.exploring import ReadOutline
from roost.model.operations.remembering import ListMemories
from roost.model.text import fenced, printable

_DEFINITIONS, _RECORDS = 3, 5
_PATIENCE_SECONDS = 0.3


@dataclass(frozen=True)
class Tip:
    paragraphs: Sequence[str]
    range: types.Range | None = None

    def as_hover(self, takes_markdown: bool) -> types.Hover:
        text = printable("\n\n".join(self.paragraphs))
        if not takes_markdown:
            return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), self.range)
        # Not plain text there too: VS Code makes links of the addresses in that, and in a block it does not.
        block = fenced(text, "plaintext")
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, block), self.range)


class Hovering:
    def __init__(self, link: Link, documents: Documents, navigation: Navigation, notices: Notices) -> None:
        self._link = link
        self._documents = documents
        self._navigation = navigation
        self._notices = notices
        self._records: dict[str, list[Memory]] = {}  # by project
        link.listeners.append(self._on_event)

    async def tip(self, document: Document, at: types.Position) -> Tip | None:
        """A file's own records also show anywhere on its first line, since it may define nothing."""
        root, word = await self._link.root_of(document.path), self._documents.text(document).name_at(at)
        symbols = await self._unless_indexing(root, document, *word) if word else []
        if symbols == [] and at.line:
            return None
        said = await self.describe(root, symbols or (), posixpath.relpath(document.path, root.folder))
        if symbols is None:
            said.insert(0, "Roost is still indexing this project.")
        return Tip(said, word[1] if word else None) if said else None

    async def describe(self, root: Root, symbols: Sequence[Symbol], file: str = "") -> list[str]:
        shown, others = symbols[:_DEFINITIONS], len(symbols) - _DEFINITIONS
        said = [f"{each.signature}\n{each.kind} {each.full_name}, {each.path}:{each.line}" for each in shown]
        said += [f"and {others:,} more of that name"] * (others > 0)
        said += map(references_to, shown[:1])
        records = await self._records_of(root.project)
        naming = [each for each in records if shown and _names(each.text, shown[0].name)]
        files = [*(each.path for each in shown[:1]), file]
        tied = [each for path in files for each in records if each.path == path]
        bearing = list(dict.fromkeys([*naming, *tied]))
        for each in bearing[:_RECORDS]:
            about = f" on {each.path}" if each.path else ""
            said.append(f"{each.kind.capitalize()}{about}, {each.origin}:\n{each.text}")
        return said + [f"and {len(bearing) - _RECORDS:,} more on record"] * (len(bearing) > _RECORDS)

    async def _unless_indexing(
        self, root: Root, document: Document, name: str, at: types.Range
    ) -> list[Symbol] | None:
        lookup = asyncio.ensure_future(self._symbols(root, document, name, at))
        try:
            while not (await asyncio.wait([lookup], timeout=_PATIENCE_SECONDS))[0]:
                if self._notices.is_indexing(root.folder):
                    return None
            return lookup.result()
        finally:
            lookup.cancel()

    async def _symbols(self, root: Root, document: Document, name: str, at: types.Range) -> list[Symbol]:
        """In prose, a word that happens to be a function's name means nothing."""
        found = await self._navigation.meant(root, document, name, at)
        if not found or posixpath.splitext(found[0].path)[1] == posixpath.splitext(document.path)[1]:
            return found
        outline = await self._link.run(ReadOutline(document.path, workspace_root=root.folder))
        return found if outline.is_indexed else []

    async def _records_of(self, project: str) -> list[Memory]:
        if self._link.is_an_agents:  # it recalls through its chat, whose switches may forbid that
            return []
        if project not in (known := self._records):
            listed = await self._link.run(ListMemories(project=project))
            kept = [each for each in listed if each.kind in WRITTEN_KINDS and each.scope is not Scope.CHAT]
            known[project] = sorted(kept, key=lambda each: each.kind is not MemoryKind.DECISION)
        return known[project]

    def _on_event(self, event: Event | None) -> None:
        if isinstance(event, MemoryChanged | None):
            self._records = {}  # a list that is on its way lands in the old table


def _names(text: str, name: str) -> bool:
    """A name that is also a plain word, such as `run`, counts only where it is written as code."""
    if name.isalpha() and name.islower():
        return bool(re.search(rf"[`.]{name}\b|\b{name}\(", text))
    return bool(whole_word(name).search(text))
