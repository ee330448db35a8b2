"""Definitions and references, from the code graph to places in the editor's text."""

import posixpath
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TypeVar

from lsprotocol import types

from roost.api.lsp.documents import Document, Documents, real_path
from roost.api.lsp.link import Link
from roost.api.lsp.notices import Notices
from roost.api.lsp.text import Text
from roost.model import limits
from roost.model.code import Reference, Root, Symbol
from roost.model.operations.exploring import FindReferences, FindSymbol
from roost.model.text import counted

Found = TypeVar("Found", Symbol, Reference)

_DEFINITIONS = 100
_LISTED = 10


class Navigation:
    def __init__(self, link: Link, documents: Documents, notices: Notices) -> None:
        self._link = link
        self._documents = documents
        self._notices = notices

    async def meant(self, root: Root, document: Document, name: str, at: types.Range) -> list[Symbol]:
        """The definitions that a name in a document may mean, the likeliest first."""
        found = await self.named(root, name)
        own = PurePosixPath(posixpath.relpath(document.path, root.folder))
        if here := [each for each in found if each.path == str(own)]:
            text = await self._documents.beside_saved(document.path)
            for each in here:
                if text.moved_name(each.name, each.line - 1, each.column - 1) == at:
                    return [each]
        return sorted(found, key=lambda each: (each.path != str(own), not each.path.endswith(own.suffix)))

    async def named(self, root: Root, name: str) -> tuple[Symbol, ...]:
        query = FindSymbol(name, limits.GRAPH_RESULTS, workspace_root=root.folder)
        return (await self._link.run(query)).symbols

    async def definition(self, document: Document, at: types.Position) -> list[types.Location]:
        if not (word := self._documents.text(document).name_at(at)):
            return []
        root = await self._link.root_of(document.path)
        symbols = (await self.meant(root, document, *word))[:_DEFINITIONS]
        return [place for _, place in await self.placed(root, symbols)]

    async def references(
        self, document: Document, at: types.Position, with_definitions: bool
    ) -> list[types.Location]:
        if not (word := self._documents.text(document).name_at(at)):
            return []
        root, name = await self._link.root_of(document.path), word[0].rpartition(".")[2]
        found = await self._link.run(FindReferences(name, limits.GRAPH_RESULTS, workspace_root=root.folder))
        if found.total > len(found.references):
            self._notices.show(
                f"These are the first {len(found.references):,} of {found.total:,} references."
            )
        defined = [place for _, place in await self.placed(root, await self.named(root, name))]
        used = [place for _, place in await self.placed(root, found.references, name)]
        for other in list(self._documents.open.values()):
            is_kin = PurePosixPath(other.path).suffix == PurePosixPath(document.path).suffix
            if is_kin and PurePosixPath(other.path).is_relative_to(root.folder):
                text = await self._documents.beside_saved(other.path)
                used += [types.Location(text.uri, each) for each in text.typed(name)]
        places = {_key(each): each for each in [*defined, *used]}
        for each in [] if with_definitions else defined:
            places.pop(_key(each), None)
        return list(places.values())

    async def list_references(self, document: Document, at: types.Position) -> list[types.Location]:
        """A lens's click, in an editor that has no view of its own for it."""
        places = await self.references(document, at, with_definitions=False)
        root = await self._link.root_of(document.path)
        lines = [
            f"{posixpath.relpath(real_path(each.uri) or '.', root.folder)}:{each.range.start.line + 1}"
            for each in places[:_LISTED]
        ]
        said = ", ".join(lines) + f" and {len(places) - _LISTED:,} more" * (len(places) > _LISTED)
        self._notices.show(f"References, matched by name: {said or 'none'}", types.MessageType.Info)
        return places

    async def placed(
        self, root: Root, found: Iterable[Found], name: str = ""
    ) -> list[tuple[Found, types.Location]]:
        """Without those that an unsaved edit has removed. References need their `name`."""
        texts: dict[str, Text] = {}
        places = []
        for each in found:
            if each.path not in texts:
                texts[each.path] = await self._documents.beside_saved(posixpath.join(root.folder, each.path))
            text, written = texts[each.path], each.name if isinstance(each, Symbol) else name
            if span := text.moved_name(written, each.line - 1, each.column - 1):
                places.append((each, types.Location(text.uri, span)))
        return places


def references_to(symbol: Symbol) -> str:
    tests = f", {symbol.test_references:,} in tests" * bool(symbol.test_references)
    return f"{counted(symbol.references, 'reference')} by name{tests}"


def _key(place: types.Location) -> tuple[str, int, int]:
    return place.uri, place.range.start.line, place.range.start.character
