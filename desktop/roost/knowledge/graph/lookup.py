"""Answers that are read straight from the index."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from roost.knowledge.graph.extraction import Definition
from roost.knowledge.graph.index import Index
from roost.knowledge.graph.languages import language_of, module_of
from roost.knowledge.graph.texts import column_at, line_at
from roost.model.code import (
    Excerpt,
    Flaw,
    FlawedFile,
    Import,
    IndexStatus,
    Outline,
    Reference,
    References,
    Sources,
    Symbol,
    SymbolKind,
    Symbols,
)
from roost.model.errors import Code, RoostError

IN_TESTS = "(at >= tests_start AND at < tests_stop)"
_BEST_FIRST = f"ORDER BY {IN_TESTS}, kind IN ('field', 'variable'), path, at"
_LISTED_FLAWS = 100
_EXCERPT_HEADING = 100  # about what an excerpt takes besides its text


@dataclass(frozen=True)
class Found:
    file: int
    path: str
    is_test: bool
    definition: Definition


class Mention(NamedTuple):
    """A file that refers to a name."""

    file: int
    path: str
    tests: range  # the offsets of its test code


class Nesting:
    """One file's definitions, each with the one around it, so that no search goes through them all."""

    def __init__(self, definitions: list[Found]) -> None:
        self._sorted = sorted(definitions, key=lambda each: (each.definition.start, -each.definition.stop))
        self._outer: list[int] = []
        for place, each in enumerate(self._sorted):
            self._outer.append(next(self._holding(each.definition.start, place - 1), -1))

    def around(self, offset: int) -> list[Found]:
        """Outermost first."""
        last = bisect_right(self._sorted, offset, key=lambda each: each.definition.start) - 1
        return [self._sorted[place] for place in self._holding(offset, last)][::-1]

    def _holding(self, offset: int, place: int) -> Iterator[int]:
        while place >= 0:
            if offset < self._sorted[place].definition.stop:
                yield place
            place = self._outer[place]


def select(index: Index, clause: str, values: Sequence[object] | dict[str, object]) -> list[Found]:
    query = f"SELECT path, {IN_TESTS}, definitions.* FROM definitions JOIN files ON id = file {clause}"
    rows = index.database.execute(query, values)
    return [Found(file, path, bool(is_test), Definition(*rest)) for path, is_test, file, *rest in rows]


def in_file(index: Index, path: str) -> list[Found]:
    return select(index, "WHERE path = ? ORDER BY at", (path,))


def split_name(written: str) -> tuple[list[str], str]:
    """What `a.b`, `a::b`, `a/b.py::c` or `b()` says the name is in, and the name."""
    head, operator, symbol = re.split(r"(\boperator\b(?=\s*[^\w\s.:]|\s+\w)|$)", written.strip(), maxsplit=1)
    if "::" in head and language_of(path := head.partition("::")[0]):
        head = "/".join(module_of(path)) + head.removeprefix(path)
    *outer, name = re.split(r"::|[./]", head.removesuffix("()"))
    return [each for each in outer if each], name + operator + symbol


def named(index: Index, written: str, limit: int = -1) -> list[Found]:
    outer, name = split_name(written)
    found = select(index, f"WHERE name = ? {_BEST_FIRST} LIMIT ?", (name, -1 if outer else limit))
    if not outer:
        return found
    homes = [
        (each, [*module_of(each.path), *filter(None, each.definition.container.split("."))]) for each in found
    ]
    exactly = [each for each, home in homes if home[-len(outer) :] == outer]
    directly = [each for each, home in homes if home[-1] == outer[-1]]
    return exactly or directly or [each for each, home in homes if outer[-1] in home] or found


def as_symbols(index: Index, found: Iterable[Found]) -> tuple[Symbol, ...]:
    counts: dict[str, tuple[int, int]] = {}
    symbols = []
    for each in found:
        _, _, _, name, kind, container, line, column, *extent, signature = each.definition
        counts[name] = counts.get(name) or _counts(index, name)
        start_line, end_line, end_column = extent
        where = (each.path, line, column, start_line, end_line, end_column)
        symbols.append(Symbol(name, SymbolKind(kind), *where, container, signature, *counts[name]))
    return tuple(symbols)


def symbols(index: Index, name: str, limit: int) -> Symbols:
    found = named(index, name, limit + 1)
    return Symbols(str(index.root), name, as_symbols(index, found[:limit]), len(found) > limit)


def excerpt(index: Index, found: Found, characters: int) -> Excerpt:
    """In whole lines, unless even the first is too long."""
    text, definition = index.text(found.path), found.definition
    stop = text.find(b"\n", definition.stop - 1)
    whole = text[text.rfind(b"\n", 0, definition.start) + 1 : None if stop < 0 else stop].decode()
    kept = (
        whole
        if len(whole) <= characters
        else whole[: characters + 1].rpartition("\n")[0] or whole[:characters]
    )
    return Excerpt(as_symbols(index, [found])[0], kept, kept != whole)


def sources(index: Index, name: str, characters: int) -> Sources:
    found, excerpts = named(index, name, characters // _EXCERPT_HEADING + 1), []
    for each in found:
        if characters <= _EXCERPT_HEADING:
            break
        excerpts.append(excerpt(index, each, characters - _EXCERPT_HEADING))
        characters -= characters if excerpts[-1].is_cut else len(excerpts[-1].text) + _EXCERPT_HEADING
    is_cut = len(excerpts) < len(found) or any(each.is_cut for each in excerpts)
    return Sources(str(index.root), name, tuple(excerpts), is_cut)


def mentioning(index: Index, name: str) -> list[Mention]:
    """Tests come last."""
    rows = index.database.execute(
        "SELECT id, path, tests_start, tests_stop FROM mentions JOIN files ON id = file WHERE name = ? "
        "ORDER BY test_count = count, path",
        (name,),
    )
    return [Mention(file, path, range(start, stop)) for file, path, start, stop in rows]


def full_name(found: Found) -> str:
    return ".".join(filter(None, (found.definition.container, found.definition.name)))


def references(index: Index, written: str, limit: int) -> References:
    name = split_name(written)[1]
    found: list[Reference] = []
    for file, path, tests in mentioning(index, name):
        if len(found) == limit:
            break
        text, nesting = index.text(path), Nesting(in_file(index, path))
        line, counted = 1, 0
        for at in sorted(index.offsets(file)[name])[: limit - len(found)]:
            line, counted = line + text.count(b"\n", counted, at), at
            inside = "".join(map(full_name, nesting.around(at)[-1:]))
            found.append(Reference(path, line, column_at(text, at), inside, line_at(text, at), at in tests))
    return References(str(index.root), name, tuple(found), _counts(index, name)[0])


def relative(index: Index, written: str) -> str:
    try:
        return Path(os.path.realpath(index.root / written)).relative_to(index.root).as_posix()
    except ValueError:
        raise RoostError(f"{written[:200]!r} is not in {index.root}.", code=Code.INVALID_ARGUMENTS) from None


def outline(index: Index, written: str) -> Outline:
    path, run = relative(index, written), index.database.execute
    file, flaw = run("SELECT id, flaw FROM files WHERE path = ?", (path,)).fetchone() or (None, None)
    imports = tuple(Import(*row) for row in run("SELECT module, line FROM imports WHERE file = ?", (file,)))
    is_indexed = bool(file) and flaw in (None, Flaw.PARTIAL)
    found = as_symbols(index, in_file(index, path))
    return Outline(str(index.root), path, found, imports, is_indexed, Flaw(flaw) if flaw else None)


def status(index: Index) -> IndexStatus:
    run = index.database.execute
    files = run("SELECT path, flaw FROM files ORDER BY flaw = 'partial', path").fetchall()
    indexed = (language_of(path) for path, flaw in files if flaw in (None, Flaw.PARTIAL))
    flawed = [FlawedFile(path, Flaw(flaw)) for path, flaw in files if flaw]
    return IndexStatus(
        str(index.root),
        dict(Counter(each.name for each in indexed if each).most_common()),
        run("SELECT count(*) FROM definitions").fetchone()[0],
        run("SELECT coalesce(sum(count), 0) FROM mentions").fetchone()[0],
        run("SELECT count(*) FROM imports").fetchone()[0],
        dict(Counter(each.flaw for each in flawed)),
        tuple(flawed[:_LISTED_FLAWS]),
        index.survey.is_watched,
    )


def _counts(index: Index, name: str) -> tuple[int, int]:
    query = "SELECT sum(count), sum(test_count) FROM mentions WHERE name = ?"
    total, in_tests = index.database.execute(query, (name,)).fetchone()
    return total or 0, in_tests or 0
