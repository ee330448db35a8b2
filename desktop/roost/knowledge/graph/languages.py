"""Which files are source, in which language, and which of them are tests."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import tree_sitter_c
import tree_sitter_cpp
import tree_sitter_go
import tree_sitter_java
import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_rust
import tree_sitter_typescript

from roost.host.folders import bundled

QUERIES = bundled("resources") / "queries"


@dataclass(frozen=True)
class Language:
    name: str
    grammar: Callable[[], object]
    queries: str  # the files in QUERIES
    extensions: str


_LANGUAGES = (
    Language("Python", tree_sitter_python.language, "python", "py pyi pyw"),
    Language("JavaScript", tree_sitter_javascript.language, "ecmascript javascript", "js jsx mjs cjs"),
    Language("TypeScript", tree_sitter_typescript.language_typescript, "ecmascript typescript", "ts mts cts"),
    Language("TypeScript", tree_sitter_typescript.language_tsx, "ecmascript typescript", "tsx"),
    Language("Go", tree_sitter_go.language, "go", "go"),
    Language("Rust", tree_sitter_rust.language, "rust", "rs"),
    Language("Java", tree_sitter_java.language, "java", "java"),
    Language("C", tree_sitter_c.language, "c", "c"),
    Language("C++", tree_sitter_cpp.language, "c cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp tpp"),
    Language("C or C++", tree_sitter_cpp.language, "c cpp", "h"),  # this grammar reads nearly all of C too
)
_BY_EXTENSION = {extension: each for each in _LANGUAGES for extension in each.extensions.split()}
_TEST = re.compile(
    r"(?i:(^|/)(tests?|__tests__|specs?)/|(^|/)(test_[^/]*|tests?|conftest)\.\w+$|[._-](tests?|spec|unittest)\.\w+$)"
    r"|(Tests?|[a-z]IT)\.java$"
)


def language_of(path: str) -> Language | None:
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None


def are_kin(one: str, other: str) -> bool:
    """Whether code in one file can name what the other defines. Such languages share their first query."""
    return len({each.queries.partition(" ")[0] for each in map(language_of, (one, other)) if each}) == 1


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def module_of(path: str) -> list[str]:
    """The names by which other code knows a file, outermost first."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    stands_for_its_folder = stem in ("__init__", "index", "mod") or name.lower().endswith(".go")
    return folders if stands_for_its_folder and folders else [*folders, stem]
