"""Questions to the code graph. Each first brings the index up to date, and builds it if there is none.

`model.code_text.as_text` renders any of their results.
"""

from dataclasses import dataclass
from typing import Annotated

from roost.model import limits
from roost.model.code import (
    AffectedTests,
    ContextPack,
    Impact,
    IndexStatus,
    Outline,
    References,
    Root,
    Sources,
    Symbols,
)
from roost.model.operations import Operation, ToolCall

Name = Annotated[str, "An exact name. `a.b` and `a::b` prefer a `b` inside `a`.", range(1, 501)]
Limit = Annotated[int, "How many to give.", range(1, limits.GRAPH_RESULTS + 1)]
Depth = Annotated[int, "How many steps of references to follow.", range(1, 7)]
Size = Annotated[int, "The most characters to give.", range(1000, limits.GRAPH_TEXT_CHARACTERS + 1)]


@dataclass(frozen=True, eq=False, repr=False)
class Change(ToolCall):
    """With neither a name nor paths, it is the uncommitted changes."""

    name: Annotated[str, "The symbol that changes.", range(501)] = ""
    paths: Annotated[tuple[str, ...], "Files that change. Default: the uncommitted ones.", range(1001)] = ()

    @property
    def subject(self) -> str:
        files = self.paths if len(self.paths) <= 3 else (f"{len(self.paths):,} files",)
        return ", ".join(filter(None, (self.name.strip(), *files))) or "the uncommitted changes"


class FindRoot(Operation[Root], ToolCall, method="code.root", reads=True):
    """Give a folder's project, and the root from which its paths are told. This builds no index."""


class FindSymbol(Operation[Symbols], ToolCall, method="code.symbol", tool="get_symbol", reads=True):
    """Find where a name is defined, with its kind and how often the name is referred to."""

    name: Name
    limit: Limit = 50


class SearchCode(Operation[Symbols], ToolCall, method="code.search", tool="search_code", reads=True):
    """Search definitions by words in their names, containers, paths and signatures, best first."""

    query: Annotated[str, "Words, or parts of names.", range(1, 501)]
    limit: Limit = 20


class ReadSource(Operation[Sources], ToolCall, method="code.source", tool="get_source", reads=True):
    """Give the source of a name's definitions."""

    name: Name
    characters: Size = 20_000


class FindReferences(
    Operation[References], ToolCall, method="code.references", tool="get_references", reads=True
):
    """List where a name is used, outside comments and strings. References are matched by name alone."""

    name: Name
    limit: Limit = 100


class FindImpact(Operation[Impact], Change, method="code.impact", tool="impact_analysis", reads=True):
    """List what depends on a symbol, files or the uncommitted changes. References are matched by name."""

    depth: Depth = 2
    limit: Limit = 100


class FindTests(Operation[AffectedTests], Change, method="code.tests", tool="test_impact", reads=True):
    """List tests that reach a symbol, files or the uncommitted changes. References are matched by name."""

    depth: Depth = 3
    limit: Limit = 100


class PackContext(Operation[ContextPack], ToolCall, method="code.context", tool="get_context", reads=True):
    """Give the code that matters most to a topic: its source, what it uses, and what uses it."""

    query: Annotated[str, "Names of symbols, paths, or a description of the work.", range(1, 4001)]
    characters: Size = 12_000


class ReadOutline(Operation[Outline], ToolCall, method="code.outline", reads=True):
    """List a file's definitions, with their reference counts, and its imports."""

    path: Annotated[str, "In full, or from the root.", range(1, 4097)]


class ReadIndex(Operation[IndexStatus], ToolCall, method="code.status", tool="index_status", reads=True):
    """Bring the code graph up to date, and say what it holds and which files it skipped."""
