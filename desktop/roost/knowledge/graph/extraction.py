"""One file's definitions, references and imports, from a single pass of its language's query.

| Capture | Is |
|---|---|
| a `SymbolKind` | the name of a definition |
| `whole` | the definition that the names inside it belong to |
| `assigned` | a variable whose parent is its whole, which spares a capture for every local |
| `wrapper` | decorators, `export` or `template`, with the definition that it ends with |
| `scope` | the name of a whole that only holds definitions, like Rust's `impl` |
| `owner` | the container of the whole that it is in, like Go's receiver |
| `reference`, `import` | any name; an imported module |
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from operator import attrgetter, itemgetter
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from roost.knowledge.graph.languages import QUERIES, Language
from roost.knowledge.graph.texts import Skipped, column_at, line_at
from roost.model.code import Flaw, SymbolKind

# Where patterns give one name several kinds, the last of these holds.
_KINDS = ("owner", "scope", "assigned", *(kind.value for kind in reversed(SymbolKind)))
_ROUTINES = {"function", "method"}
_TYPES = {"class", "struct", "union", "interface", "trait", "enum", "scope"}
_VALUES = {"variable", "constant"}
_CONTINUATION_BYTE = re.compile(rb"[\x80-\xbf]")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME = re.compile(r"~?(?!operator\b)\w+|operator\b.*")


class Definition(NamedTuple):
    at: int  # its name's offset
    start: int
    stop: int
    name: str
    kind: str
    container: str
    line: int
    col: int
    start_line: int
    end_line: int
    end_col: int
    signature: str


@dataclass(frozen=True)
class Contents:
    definitions: list[Definition]
    references: dict[str, list[int]]  # each name's offsets
    imports: list[tuple[str, int]]  # with their lines
    has_errors: bool


@dataclass(slots=True)
class _Open:
    """A whole that the sweep is inside."""

    node: Node
    stop: int
    container: str
    outer_kind: str
    inner_container: str
    kind: str


@cache
def tools_of(language: Language) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    grammar = tree_sitter.Language(language.grammar())
    patterns = "".join((QUERIES / f"{name}.scm").read_text("utf-8") for name in language.queries.split())
    return tree_sitter.Parser(grammar), tree_sitter.Query(grammar, patterns)


def extract(language: Language, text: bytes) -> Contents:
    parser, query = tools_of(language)
    root = parser.parse(text).root_node
    captures = tree_sitter.QueryCursor(query).captures(root)
    definitions = list(_definitions(captures, text))
    # Macros and new syntax give errors in files that compile, so whatever does parse is kept.
    if root.has_error and not definitions:
        raise Skipped(Flaw.BROKEN)
    references = _references(captures.get("reference", []), text, definitions)
    imports = [
        (
            " ".join(text[node.start_byte : node.end_byte].decode().strip("\"'`<>").split()),
            node.start_point[0] + 1,
        )
        for node in sorted(set(captures.get("import", ())), key=attrgetter("start_byte"))
    ]
    return Contents(definitions, references, imports, root.has_error)


def _references(nodes: list[Node], text: bytes, definitions: list[Definition]) -> dict[str, list[int]]:
    offsets: defaultdict[bytes, list[int]] = defaultdict(list)
    defining = {each.at for each in definitions}
    for node in nodes:
        if (start := node.start_byte) not in defining:
            offsets[text[start : node.end_byte]].append(start)
    offsets.pop(b"", None)  # what the parser made up to get past an error
    return dict(zip(map(bytes.decode, offsets), offsets.values(), strict=True))


def _definitions(captures: dict[str, list[Node]], text: bytes) -> Iterator[Definition]:
    wrappers = {
        node.named_children[-1].id: node for node in captures.get("wrapper", ()) if node.named_children
    }
    # Counting a line's characters anew for each name would take minutes in a minified file.
    tails = [] if text.isascii() else [found.start() for found in _CONTINUATION_BYTE.finditer(text)]
    for at, kind, node, whole in _names_in_wholes(captures):
        if kind in _VALUES and whole.outer_kind in _ROUTINES:
            whole.kind = whole.outer_kind  # a local
            continue
        name, container = text[at : node.end_byte].decode(), whole.container
        if not name.isidentifier() and not name.startswith(("#", "$")):
            owners, name = _unqualified(name)
            at = max(at, text.rfind(name.encode(), at, node.end_byte))
            if owners:
                container = _joined(container, owners)
                kind = "method" if kind == "function" else kind
        if not name:
            continue
        if kind == "owner":
            whole.container = name
            continue
        whole.kind, whole.inner_container = kind, _joined(container, name)
        if kind == "scope":
            continue
        if kind == "variable":
            kind = "constant" if name.isupper() else "field" if whole.outer_kind in _TYPES else kind
        elif kind == "function" and whole.outer_kind in _TYPES:
            kind = "method"
        first = wrappers.get(whole.node.id, whole.node)
        (row, column), (end_row, end_column) = node.start_point, whole.node.end_point
        if tails:
            column -= bisect_left(tails, node.start_byte) - bisect_left(tails, node.start_byte - column)
            end_column -= bisect_left(tails, whole.stop) - bisect_left(tails, whole.stop - end_column)
        if at != node.start_byte:
            row, column = row + text.count(b"\n", node.start_byte, at), column_at(text, at) - 1
        if not end_column and end_row > row:  # a macro takes its line end in
            end_row, end_column = end_row - 1, column_at(text, whole.stop - 1) - 1
        extent = (row + 1, column + 1, first.start_point[0] + 1, end_row + 1, end_column + 1)
        yield Definition._make(
            (at, first.start_byte, whole.stop, name, kind, container, *extent, line_at(text, at))
        )


def _names_in_wholes(captures: dict[str, list[Node]]) -> Iterator[tuple[int, str, Node, _Open]]:
    """In the file's order, each with the innermost whole around it."""
    names = {node.start_byte: (kind, node) for kind in _KINDS for node in captures.get(kind, ())}
    spans = {(node.start_byte, -node.end_byte): node for node in captures.get("whole", ())}
    coming = sorted(spans.items(), key=itemgetter(0), reverse=True)
    around: list[_Open] = []
    for at in sorted(names):
        while coming and coming[-1][0][0] <= at:
            (start, _), node = coming.pop()
            while around and around[-1].stop <= start:
                around.pop()
            around.append(_opened(node, around))
        while around and around[-1].stop <= at:
            around.pop()
        kind, node = names[at]
        if kind != "assigned":
            if around:
                yield at, kind, node, around[-1]
        elif not around or around[-1].kind not in _ROUTINES:
            yield at, "variable", node, _opened(node.parent or node, around)


def _opened(node: Node, around: list[_Open]) -> _Open:
    container, kind = (around[-1].inner_container, around[-1].kind) if around else ("", "")
    return _Open(node, node.end_byte, container, kind, container, kind)


def _joined(container: str, name: str) -> str:
    return f"{container}.{name}" if container else name


def _unqualified(written: str) -> tuple[str, str]:
    """The container and the name in C++'s `a::b<T>::c`."""
    head, operator, symbol = written.partition("operator")
    count = 1
    while count:
        head, count = _TEMPLATE_ARGUMENTS.subn("", head)
    *owners, name = map(str.strip, f"{head}{operator}{symbol}".split("::"))
    found = _NAME.search(name)
    return ".".join(filter(None, owners)), found[0] if found else ""
