"""Opening and closing the database file, without ever writing to one that cannot be trusted."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from roost.model.errors import AFTER_DAMAGE, Code, RoostError
from roost.store import backups
from roost.store.schema import APPLICATION_ID, MIGRATIONS
from roost.store.seal import Seal

_ON_DISK = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON"
# Its turns and all that they hold refer to the chat, so the foreign keys then refuse those too.
_NO_PRIVATE_CHAT = """
    CREATE TEMP TRIGGER no_private_chat BEFORE INSERT ON chats WHEN json_extract(new.body, '$.is_private')
    BEGIN SELECT RAISE(ABORT, 'a private chat is never written to the disk'); END
"""


def connect(file: Path) -> sqlite3.Connection:
    version = _inspect(file) if file.exists() else 0
    if 0 < version < len(MIGRATIONS):
        backups.back_up(file)
    connection = _prepared(sqlite3.connect(file), version, _ON_DISK)
    connection.execute(_NO_PRIVATE_CHAT)
    return connection


def connect_in_memory() -> sqlite3.Connection:
    # Otherwise a large sort or a savepoint spills to a temporary file.
    return _prepared(sqlite3.connect(":memory:"), 0, "PRAGMA temp_store=MEMORY")


def erase_old_drafts(db: sqlite3.Connection) -> None:
    """A deleted row lingers in the write-ahead log, and in the unused part of a page that it has left."""
    drafts = db.execute("SELECT key, body FROM drafts").fetchall()
    db.execute("DELETE FROM drafts")
    db.executemany("INSERT INTO drafts VALUES (?, ?)", drafts)
    db.commit()
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise RoostError("Another program is reading Roost's database, so the saved draft is not erased yet.")


def close_untouched(connection: sqlite3.Connection, file: Path) -> None:
    """The last connection to close empties the log into the file, unless it can only read."""
    with suppress(sqlite3.Error), closing(backups.reader_of(file)) as last:
        last.execute("PRAGMA user_version").fetchone()
        connection.close()
    connection.close()


def damaged(file: Path, diagnostic: str) -> RoostError:
    return RoostError(
        f"The database {file} is damaged, and Roost has left it untouched. {AFTER_DAMAGE}",
        diagnostic,
        code=Code.DAMAGED,
    )


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _prepared(connection: sqlite3.Connection, version: int, pragmas: str) -> sqlite3.Connection:
    try:
        connection.executescript(f"{pragmas}; PRAGMA foreign_keys=ON")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            stamp = f"PRAGMA user_version={number}; PRAGMA application_id={APPLICATION_ID}"
            connection.executescript(f"BEGIN; {script}; {stamp}; COMMIT")
    except sqlite3.Error:
        connection.close()
        raise
    connection.create_function("occurrences", 2, lambda text, folded: text.casefold().count(folded))
    return connection


def _inspect(file: Path) -> int:
    """The file's format version, read through a connection that cannot change it."""
    with closing(backups.reader_of(file)) as reader:
        version: int = reader.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise RoostError(
                f"The database {file} was written by a newer Roost, and has been left untouched. "
                "Update Roost to open it.",
                f"Its format is {version}; this Roost reads up to {len(MIGRATIONS)}.",
            )
        has_tables = reader.execute("SELECT 1 FROM sqlite_master").fetchone()
        if has_tables and reader.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise damaged(file, "It is a database, but not one of Roost's.")
        if (
            not Seal(file).is_intact
            and (verdict := reader.execute("PRAGMA quick_check(5)").fetchone()[0]) != "ok"
        ):
            raise damaged(file, verdict)
    return version
