"""A source file's outline and lenses, and the search for a symbol."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from lsprotocol import types

from roost.api.lsp.documents import Document, Documents
from roost.api.lsp.link import Link
from roost.api.lsp.navigation import Navigation, references_to
from roost.api.lsp.text import Text
from roost.model.code import Symbol, SymbolKind
from roost.model.operations.exploring import ReadOutline, SearchCode

SHOW_REFERENCES = "roost.showReferences"

_MATCHES = 100
_QUERY_CHARACTERS = 500
_WITHOUT_LENS = (SymbolKind.CONSTANT, SymbolKind.VARIABLE, SymbolKind.FIELD, SymbolKind.MODULE)
_NEAREST_KINDS = {
    SymbolKind.UNION: types.SymbolKind.Struct,
    SymbolKind.TRAIT: types.SymbolKind.Interface,
    SymbolKind.TYPE: types.SymbolKind.TypeParameter,
    SymbolKind.MACRO: types.SymbolKind.Function,
}


class Symbols:
    def __init__(self, link: Link, documents: Documents, navigation: Navigation) -> None:
        self._link = link
        self._documents = documents
        self._navigation = navigation

    async def outline(self, document: Document) -> list[types.DocumentSymbol]:
        text, placed = await self._defined_in(document)
        top: list[types.DocumentSymbol] = []
        within: dict[str, list[types.DocumentSymbol]] = {}  # by full name
        for symbol, name in placed:
            whole = _extent(text, symbol, name)
            node = types.DocumentSymbol(symbol.name, _kind(symbol), whole, name, children=[])
            # A method of Go or C++ has a container, and yet stands outside it.
            holders = (each for each in within.get(symbol.container, ()) if _holds(each.range, whole))
            if holder := next(holders, None):
                holder.children = [*(holder.children or ()), node]
            else:
                node.detail = symbol.container or None
                top.append(node)
            within.setdefault(symbol.full_name, []).append(node)
        return top

    async def lenses(self, document: Document) -> list[types.CodeLens]:
        return [
            types.CodeLens(
                name,
                types.Command(references_to(each), SHOW_REFERENCES, arguments=[document.uri, name.start]),
            )
            for each, name in (await self._defined_in(document))[1]
            if each.kind not in _WITHOUT_LENS
        ]

    async def search(self, query: str) -> list[types.SymbolInformation]:
        by_root = []
        for root in await self._link.roots():
            asked = SearchCode(query[:_QUERY_CHARACTERS], _MATCHES, workspace_root=root.folder)
            by_root.append(await self._navigation.placed(root, (await self._link.run(asked)).symbols))
        return [
            types.SymbolInformation(
                place, symbol.name, _kind(symbol), container_name=symbol.container or None
            )
            for equally_good in zip_longest(*by_root)
            for symbol, place in filter(None, equally_good)
        ]

    async def _defined_in(self, document: Document) -> tuple[Text, list[tuple[Symbol, types.Range]]]:
        root = await self._link.root_of(document.path)
        outline = await self._link.run(ReadOutline(document.path, workspace_root=root.folder))
        text = await self._documents.beside_saved(document.path)
        places = (
            (each, text.moved_name(each.name, each.line - 1, each.column - 1)) for each in outline.symbols
        )
        return text, [(each, name) for each, name in places if name]


def flattened(
    uri: str, nodes: Sequence[types.DocumentSymbol], container: str | None = None
) -> Iterator[types.SymbolInformation]:
    """For an editor that takes no tree."""
    for node in nodes:
        yield types.SymbolInformation(
            types.Location(uri, node.range), node.name, node.kind, container_name=container
        )
        yield from flattened(uri, node.children or (), node.name)


def _kind(symbol: Symbol) -> types.SymbolKind:
    return _NEAREST_KINDS.get(symbol.kind) or types.SymbolKind[symbol.kind.capitalize()]


def _extent(text: Text, symbol: Symbol, name: types.Range) -> types.Range:
    """In whole lines, and always around the name: VS Code drops an outline in which it is not."""
    first, last = (
        text.moved_lines(symbol.start_line - 1).start,
        text.moved_lines(symbol.end_line - 1).stop - 1,
    )
    start, end = types.Position(min(first, name.start.line), 0), text.position(max(last, name.end.line))
    return types.Range(start, end)


def _holds(outer: types.Range, inner: types.Range) -> bool:
    return outer.start.line <= inner.start.line and inner.end.line <= outer.end.line
