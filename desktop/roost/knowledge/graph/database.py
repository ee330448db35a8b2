"""Where indexes are kept. Each is disposable: one that does not fit is made anew."""

import hashlib
import os
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import roost
from roost.host.folders import make_private
from roost.knowledge.graph.languages import QUERIES
from roost.workspace.checkouts import counterparts_of

_DATABASE, _ROOT = "index.db", "root"
_EXTRACTION = 1  # raise it when the same file and queries come to give other rows
_SCHEMA = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp INTEGER NOT NULL, digest BLOB, flaw TEXT,
    tests_start INTEGER NOT NULL, tests_stop INTEGER NOT NULL
);
CREATE TABLE definitions (
    file INTEGER, at INTEGER, start INTEGER, stop INTEGER, name TEXT, kind TEXT, container TEXT,
    line INTEGER, col INTEGER, start_line INTEGER, end_line INTEGER, end_col INTEGER, signature TEXT,
    PRIMARY KEY (file, at)
) WITHOUT ROWID;
CREATE INDEX definitions_by_name ON definitions (name);
-- A row for each reference would cost more than parsing does. So a file's offsets are packed in one value,
-- and `mentions` says which files to unpack.
CREATE TABLE offsets (file INTEGER PRIMARY KEY, by_name BLOB);
CREATE TABLE mentions (
    file INTEGER, name TEXT, count INTEGER, test_count INTEGER, PRIMARY KEY (name, file)
) WITHOUT ROWID;
CREATE TABLE imports (file INTEGER, place INTEGER, module TEXT, line INTEGER, PRIMARY KEY (file, place))
    WITHOUT ROWID;
"""


def home_of(graphs: Path, root: Path) -> Path:
    return graphs / hashlib.sha256(bytes(root)).hexdigest()[:20]


def connect(graphs: Path, root: Path, *, anew: bool = False) -> sqlite3.Connection:
    home = make_private(home_of(make_private(graphs), root))
    if not anew and (kept := _current(home)):
        return _tuned(kept)
    for file in home.glob(f"{_DATABASE}*"):
        file.unlink()
    (home / _ROOT).write_bytes(bytes(root))
    database = sqlite3.connect(home / _DATABASE)
    if anew or not _seeded(
        database, [home_of(graphs, each) for each in counterparts_of(root) if each != root]
    ):
        database.executescript(
            f"PRAGMA page_size = 16384; BEGIN; {_SCHEMA} PRAGMA user_version = {_version()}; COMMIT"
        )
    return _tuned(database)


def remove_orphans(graphs: Path) -> None:
    """The indexes of checkouts that are gone."""
    for file in graphs.glob(f"*/{_ROOT}"):
        with suppress(OSError, ValueError):
            if (root := file.read_bytes()) and not Path(os.fsdecode(root)).is_dir():
                shutil.rmtree(file.parent)


def _current(home: Path) -> sqlite3.Connection | None:
    if not (home / _DATABASE).is_file():
        return None
    database = sqlite3.connect(home / _DATABASE)
    with suppress(sqlite3.DatabaseError, UnicodeError):
        database.execute("SELECT id FROM files LIMIT 1").fetchall()  # the version alone reads no schema
        if database.execute("PRAGMA user_version").fetchone() == (_version(),):
            return database
    database.close()
    return None


def _seeded(database: sqlite3.Connection, siblings: list[Path]) -> bool:
    """From another checkout's index, so that only the files that differ are parsed."""
    for home in siblings:
        with suppress(sqlite3.DatabaseError):
            if sibling := _current(home):
                with closing(sibling):
                    sibling.backup(database)
                return True
    return False


def _tuned(database: sqlite3.Connection) -> sqlite3.Connection:
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000"
    )
    return database


@cache
def _version() -> int:
    queries = (file.read_text("utf-8") for file in sorted(QUERIES.glob("*.scm")))
    return zlib.crc32(repr((roost.__version__, _EXTRACTION, _SCHEMA, *queries)).encode()) >> 1
