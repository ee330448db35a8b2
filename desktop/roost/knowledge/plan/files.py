"""A plan's files on the disk, byte for byte. It blocks."""

import os
from collections.abc import Callable
from pathlib import Path

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.kvx import Finding
from roost.workspace import edits


class Unreadable(RoostError):
    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.text)
        self.finding = finding


def text_at(project: Path, path: str) -> str | None:
    """None if there is no such file."""
    try:
        # A link could lead a stranger's plan to a file of secrets, and that into a prompt.
        if not (file := Path(os.path.realpath(project / path))).is_relative_to(os.path.realpath(project)):
            raise Unreadable(Finding(path, 1, "it lies outside the project"))
        if not file.exists():
            return None
        if not file.is_file() or file.stat().st_size > limits.PLAN_FILE_BYTES:
            size = limits.PLAN_FILE_BYTES // limits.MIB
            raise Unreadable(Finding(path, 1, f"it must be a file of at most {size} MiB"))
        return file.read_bytes().decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(Finding(path, line, "the file must be saved as UTF-8")) from error
    except (OSError, ValueError) as error:
        raise Unreadable(Finding(path, 1, f"it cannot be read ({error})")) from error


def require_writable(project: Path, path: str) -> None:
    """For a change of several steps, of which this file's is not the first."""
    folder = edits.writable(str(project), path).parent
    if folder.is_dir() and not os.access(folder, os.W_OK):
        raise RoostError(f"{path} is in a read-only folder.")


def rewrite(project: Path, path: str, changed: Callable[[str], str]) -> None:
    """A file that is not there starts empty. One that somebody saves meanwhile is not overwritten."""
    before = text_at(project, path)
    if len(after := changed(before or "").encode()) > limits.PLAN_FILE_BYTES:
        raise RoostError(f"{path} would be larger than {limits.PLAN_FILE_BYTES // limits.MIB} MiB.")
    try:
        file = edits.confined(str(project), path)
        edits.put(str(project), file, None if before is None else before.encode(), after)
    except OSError as error:
        raise RoostError(f"{path} cannot be saved: {error.strerror}.") from error
