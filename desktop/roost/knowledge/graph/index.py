"""One root's index, and how it is brought up to date."""

import hashlib
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import msgspec

from roost.knowledge.graph.database import connect, home_of
from roost.knowledge.graph.extraction import Contents, extract
from roost.knowledge.graph.guard import Guard
from roost.knowledge.graph.languages import is_test, language_of
from roost.knowledge.graph.survey import UNSURE, Survey
from roost.knowledge.graph.texts import Skipped, read_text
from roost.model.code import Flaw, SymbolKind

_SAVE_SECONDS = 5  # the most work that a killed indexer loses
_ROWS_AT_ONCE = 32
_OFFSETS = msgspec.msgpack.Decoder(dict[str, list[int]])
_NOTHING = Contents([], {}, [], has_errors=False)


class Outdated(Exception):
    """A file changed between the refresh and the answer."""


class Index:
    def __init__(self, graphs: Path, root: Path, *, after_crash: bool = False) -> None:
        self.root = root
        self.database = connect(graphs, root)
        self.survey = Survey(root)
        self._graphs = graphs
        self._guard = Guard(home_of(graphs, root), after_crash=after_crash)

    def refresh(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        try:
            with self.database:
                self._refresh(on_progress)
        except BaseException:
            self.survey.forget()  # it has already told of changes that are not stored
            raise

    def discard(self) -> None:
        self.database.close()
        self.database = connect(self._graphs, self.root, anew=True)
        self.survey.forget()

    def close(self) -> None:
        self.database.close()
        self.survey.close()
        self._guard.close()

    def offsets(self, file: int) -> dict[str, list[int]]:
        row = self.database.execute("SELECT by_name FROM offsets WHERE file = ?", (file,)).fetchone()
        return _OFFSETS.decode(row[0]) if row else {}

    def text(self, path: str) -> bytes:
        """Exactly as it was indexed."""
        try:
            text = read_text(f"{self.root}/{path}")
        except Skipped:
            text = b""
        if self.database.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone() != (
            _digest(text),
        ):
            with self.database:
                self.database.execute("UPDATE files SET stamp = ? WHERE path = ?", (UNSURE, path))
            self.survey.forget()
            raise Outdated
        return text

    def _refresh(self, on_progress: Callable[[int, int], None]) -> None:
        findings, run = self.survey.look(), self.database.execute
        if findings.is_everything:
            known = dict(run("SELECT path, stamp FROM files"))
        else:
            rows = (run("SELECT path, stamp FROM files WHERE path = ?", (path,)) for path in findings.stamps)
            known = dict(row for found in rows for row in found)
        for path in known:
            if findings.stamps.get(path) is None:
                self._remove(path)
        changed = sorted(
            (path, stamp)
            for path, stamp in findings.stamps.items()
            if stamp is not None and (stamp == UNSURE or stamp != known.get(path))
        )
        saved = time.monotonic()
        for done, (path, stamp) in enumerate(changed):
            on_progress(done, len(changed))
            self._update(path, stamp)
            if time.monotonic() - saved > _SAVE_SECONDS:
                self.database.commit()
                saved = time.monotonic()

    def _update(self, path: str, stamp: int) -> None:
        digest, contents, language = None, _NOTHING, language_of(path)
        assert language
        try:
            digest = _digest(text := read_text(f"{self.root}/{path}"))
            restamping = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
            if self.database.execute(restamping, (stamp, path, digest)).rowcount:
                return
            with self._guard.parsing(digest):
                contents = extract(language, text)
            flaw = Flaw.PARTIAL if contents.has_errors else None
        except Skipped as skipped:
            flaw = skipped.flaw
        self._remove(path)
        tests = _tests_in(path, contents)
        row = (path, stamp, digest, flaw, tests.start, tests.stop)
        file = self.database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        assert file
        self._add(file, contents, tests)

    def _add(self, file: int, contents: Contents, tests: range) -> None:
        references = contents.references
        counts = list(map(len, references.values()))
        test_counts: Iterable[int] = counts if tests else repeat(0)
        if tests.start:
            test_counts = (sum(at in tests for at in offsets) for offsets in references.values())
        self._insert("mentions", file, list(zip(references, counts, test_counts, strict=False)))
        self._insert("offsets", file, [(msgspec.msgpack.encode(references),)])
        self._insert("definitions", file, contents.definitions)
        self._insert("imports", file, [(place, *each) for place, each in enumerate(contents.imports)])

    def _insert(self, table: str, file: int, rows: Sequence[tuple[object, ...]]) -> None:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            self.database.execute(_insertion(table, len(some), len(some[0])), [file, *chain(*some)])

    def _remove(self, path: str) -> None:
        for (file,) in self.database.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
            names = zip(self.offsets(file), repeat(file))
            self.database.executemany("DELETE FROM mentions WHERE name = ? AND file = ?", names)
            for table in ("offsets", "definitions", "imports"):
                self.database.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
            self.database.execute("DELETE FROM files WHERE id = ?", (file,))


@cache
def _insertion(table: str, rows: int, width: int) -> str:
    """A statement for each row would cost more."""
    return f"INSERT OR IGNORE INTO {table} VALUES " + ", ".join([f"(?1{', ?' * width})"] * rows)


def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).digest()


def _tests_in(path: str, contents: Contents) -> range:
    """The offsets that are test code. Rust keeps its tests in a module of the file that they test."""
    if is_test(path):
        return range(sys.maxsize)
    for each in contents.definitions:
        if each.name in ("tests", "test") and each.kind == SymbolKind.MODULE:
            return range(each.start or 1, each.stop)
    return range(0)
