"""Reading and replacing a file that people also edit by hand. It blocks."""

import os
import stat
from pathlib import Path

from roost.host.scraps import scrap_beside
from roost.model.errors import RoostError

PRIVATE = 0o600


def read_exactly(file: Path) -> str | None:
    """With its line ends and any byte order mark. None if there is no such file."""
    try:
        return file.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeError as error:
        raise RoostError(f"{file} must be saved as UTF-8.", str(error)) from error
    except OSError as error:
        raise RoostError(f"{file} cannot be read: {error.strerror}.") from error


def write_whole(file: Path, text: str, mode: int = PRIVATE) -> None:
    """A link stays, since it may lead into somebody's dotfiles."""
    try:
        replace_whole(file.resolve(), text.encode(), mode)
    except OSError as error:
        raise RoostError(f"{file} cannot be saved: {error.strerror}.") from error


def replace_whole(file: Path, content: bytes, mode: int | None = None) -> None:
    """A reader, or a crash, finds all of the old content or all of the new. By default its mode stays."""
    if mode is None and file.exists():
        mode = stat.S_IMODE(file.stat().st_mode)
    file.parent.mkdir(parents=True, exist_ok=True)
    with scrap_beside(file) as draft:
        handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else PRIVATE)
        with os.fdopen(handle, "wb") as stream:
            stream.write(content)
            stream.flush()
            if mode is not None:
                os.fchmod(handle, mode)
            os.fsync(handle)
        draft.replace(file)
