"""What the code graph answers. Paths are from the root. Lines, and columns in characters, are from 1."""

from dataclasses import dataclass
from enum import StrEnum


class SymbolKind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"
    STRUCT = "struct"
    UNION = "union"
    INTERFACE = "interface"
    TRAIT = "trait"
    ENUM = "enum"
    TYPE = "type"
    MODULE = "module"
    MACRO = "macro"
    CONSTANT = "constant"  # also a member of an enum
    VARIABLE = "variable"
    FIELD = "field"


class Flaw(StrEnum):
    """Why a source file is not in the index, or not all of it."""

    BROKEN = "broken"
    BINARY = "binary"
    HUGE = "huge"
    UNREADABLE = "unreadable"
    PARTIAL = "partial"  # it has syntax errors, and is indexed as far as it parses


@dataclass(frozen=True)
class Root:
    project: str
    folder: str  # the project's own, or its counterpart in a worktree


@dataclass(frozen=True)
class Symbol:
    name: str
    kind: SymbolKind
    path: str
    line: int  # this and the column are of its name, which ends `len(name)` further on
    column: int
    start_line: int  # the whole definition
    end_line: int
    end_column: int  # just past its end
    container: str  # what it is defined in, outermost first and joined by dots
    signature: str  # the line that has its name
    references: int  # to its name, anywhere
    test_references: int  # those of them that are in tests

    @property
    def full_name(self) -> str:
        return f"{self.container}.{self.name}" if self.container else self.name


@dataclass(frozen=True)
class Symbols:
    root: str
    query: str
    symbols: tuple[Symbol, ...]
    is_cut: bool


@dataclass(frozen=True)
class Import:
    module: str  # as it is written
    line: int


@dataclass(frozen=True)
class Outline:
    root: str
    path: str
    symbols: tuple[Symbol, ...]  # in the file's order
    imports: tuple[Import, ...]
    is_indexed: bool
    flaw: Flaw | None


@dataclass(frozen=True)
class Excerpt:
    symbol: Symbol
    text: str  # from its `start_line`
    is_cut: bool


@dataclass(frozen=True)
class Sources:
    root: str
    query: str
    excerpts: tuple[Excerpt, ...]
    is_cut: bool


@dataclass(frozen=True)
class Reference:
    path: str
    line: int
    column: int
    inside: str  # the full name of the definition that it is in, if any
    text: str  # its line
    is_test: bool


@dataclass(frozen=True)
class References:
    root: str
    name: str  # without any container
    references: tuple[Reference, ...]
    total: int


@dataclass(frozen=True)
class Dependent:
    """A definition, or a file's top level, that a change may reach."""

    name: str  # in full; empty for the top level
    kind: SymbolKind | None
    path: str
    line: int
    depth: int  # 1 if it uses what changed; 0 if it is in a file that changed
    uses: str  # the name, or the imported file, by which it was reached
    is_test: bool


@dataclass(frozen=True)
class Impact:
    root: str
    query: str
    dependents: tuple[Dependent, ...]  # nearest first
    is_cut: bool


@dataclass(frozen=True)
class AffectedTests:
    root: str
    query: str
    tests: tuple[Dependent, ...]  # nearest first
    is_cut: bool


@dataclass(frozen=True)
class ContextPack:
    root: str
    query: str
    excerpts: tuple[Excerpt, ...]  # best first
    uses: tuple[Symbol, ...]  # what those refer to
    used_by: tuple[Dependent, ...]  # tests included
    is_cut: bool


@dataclass(frozen=True)
class FlawedFile:
    path: str
    flaw: Flaw


@dataclass(frozen=True)
class IndexStatus:
    root: str
    languages: dict[str, int]  # the indexed files of each
    definitions: int
    references: int
    imports: int
    flaws: dict[Flaw, int]
    flawed: tuple[FlawedFile, ...]  # the first of them
    is_watched: bool  # otherwise each query looks at every file's time and size


@dataclass(frozen=True)
class IndexProgress:
    """Announced while a query waits for indexing. The last one has `is_over`, however it ended."""

    root: str
    done: int
    total: int
    is_over: bool = False


Answer = Symbols | Outline | Sources | References | Impact | AffectedTests | ContextPack | IndexStatus
