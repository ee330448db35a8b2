"""Reading and replacing a small file that people also edit by hand. It blocks."""

import os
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
    """A crash leaves the old content or the new. A link stays, since it may lead into somebody's dotfiles."""
    target = file.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with scrap_beside(target) as draft:
            handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE)
            with os.fdopen(handle, "wb") as stream:
                stream.write(text.encode())
                stream.flush()
                os.fchmod(handle, mode)
                os.fsync(handle)
            draft.replace(target)
    except OSError as error:
        raise RoostError(f"{file} cannot be saved: {error.strerror}.") from error
