"""The copy that is made before a migration, and the way back from a damaged database. It blocks."""

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from roost.model.errors import RoostError


def backup_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.backup")


def reader_of(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)


def made_at(file: Path) -> float | None:
    """None if the database has no backup."""
    with suppress(OSError):
        return backup_of(file).stat().st_mtime
    return None


def back_up(file: Path) -> None:
    """It takes the place of the last one only once it is whole."""
    try:
        _copy(file, backup_of(file))
    except (sqlite3.Error, OSError) as error:
        said = f"Roost must update its database, but cannot first back it up to {backup_of(file)}: {error}."
        raise RoostError(f"{said} The database is untouched.") from error


def set_aside(file: Path, *, restoring: bool) -> Path:
    """Move the database into a new folder, which it gives. Nothing is deleted."""
    restored, attachments = file.with_name(f"{file.name}.restored"), file.with_name("attachments")
    try:
        if restoring:  # first, so that a backup that is no good changes nothing
            _copy(backup_of(file), restored)
        folder = Path(tempfile.mkdtemp(prefix=time.strftime("damaged-%Y-%m-%d-"), dir=file.parent))
        # The next start removes the snapshots that its database does not know.
        if attachments.is_dir():
            shutil.copytree(attachments, folder / attachments.name, symlinks=True)
        # The file last: a log that stayed behind would be replayed into the next database.
        for each in (file.with_name(f"{file.name}-wal"), file.with_name(f"{file.name}-shm"), file):
            with suppress(FileNotFoundError):
                each.rename(folder / each.name)
        if restoring:
            restored.rename(file)
    except sqlite3.Error as error:
        raise RoostError("The backup cannot be restored, so nothing was changed.", str(error)) from error
    except OSError as error:
        raise RoostError(f"The database cannot be set aside: {error}.") from error
    return folder


def _copy(source: Path, target: Path) -> None:
    """Through SQLite, so that it has what is still in the log."""
    draft = target.with_name(f"{target.name}.part")
    draft.unlink(missing_ok=True)
    try:
        reader = reader_of(source)
        with closing(reader), closing(sqlite3.connect(draft)) as copy:
            reader.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # so that it is one file
            if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
