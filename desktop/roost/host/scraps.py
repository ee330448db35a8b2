"""Files that are written beside another to replace it. A kill must not leave one among the user's own.

Each is noted first, so that the next start removes exactly what Roost made. All of this blocks.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# For the whole process, which owns one data folder: adapters write files too, and know of no such folder.
_notes: Path | None = None


def clear(notes: Path) -> None:
    """Remove those that a killed Roost left, and note new ones in this folder."""
    global _notes
    _notes = notes
    for note in notes.glob("*"):
        with suppress(OSError):
            if (scrap := note.readlink()).name == note.name:
                scrap.unlink(missing_ok=True)
            note.unlink()


@contextmanager
def scrap_beside(file: Path) -> Iterator[Path]:
    """A free name, at which nothing is left afterwards."""
    scrap = file.absolute().with_name(f".roost-{os.urandom(6).hex()}")
    if note := _notes and _notes / scrap.name:
        with suppress(OSError):  # a full data folder is no reason to refuse a write elsewhere
            note.parent.mkdir(exist_ok=True)
            note.symlink_to(scrap)  # in one step, unlike a file and its content
    try:
        yield scrap
    finally:
        for each in filter(None, (scrap, note)):
            with suppress(OSError):
                each.unlink()
