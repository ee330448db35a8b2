"""An agent's reads and edits, kept inside one folder. All of this blocks, so it runs off the loop."""

import os
import threading
from pathlib import Path

from roost.host.whole_files import replace_whole
from roost.model import limits
from roost.model.errors import RoostError

# Git, editors, agents and Roost run commands from these.
GUARDED = (".git", ".vscode", ".codex", ".claude", ".roost.toml")

# A check and its write are one step for every chat. They take milliseconds, so all paths share one lock.
_writing = threading.Lock()


def confined(folder: str, path: str) -> Path:
    """The real path, which is in the folder."""
    top = os.path.realpath(folder)
    if Path(path).parts[:1] == ("~",):  # or it would make a folder that `rm -r ~` seems to remove
        raise RoostError(f"{path} is refused: ~ is not expanded. Give a path from this chat's folder.")
    if not (file := Path(os.path.realpath(Path(top, path)))).is_relative_to(top):
        raise RoostError(f"{path} is outside this chat's folder.")
    return file


def writable(folder: str, path: str, *, follows_link: bool = True) -> Path:
    """The real path, if an edit there changes nothing else and no configuration that runs commands."""
    file, top = confined(folder, path), Path(os.path.realpath(folder))
    spelt = Path(os.path.normpath(top / path))
    names = {
        *file.relative_to(top).parts,
        *(spelt.relative_to(top).parts if spelt.is_relative_to(top) else ()),
    }
    for name in GUARDED:
        if name in map(str.casefold, names) or file.is_relative_to(os.path.realpath(top / name)):
            raise RoostError(f"{path} is refused: an agent may not change {name}.")
    if not follows_link and (top / path).is_symlink():
        raise RoostError(f"{path} is a symbolic link. Only a command can move or remove one.")
    if file.is_file() and file.stat().st_nlink > 1:
        raise RoostError(f"{path} is hard-linked, so it may also be a file somewhere else.")
    if file.is_file() and not os.access(file, os.W_OK):
        raise RoostError(f"{path} is read-only.")
    return file


def content_of(file: Path) -> bytes | None:
    """None if nothing is there."""
    if not os.path.lexists(file):
        return None
    if not file.is_file():  # reading a pipe might never end
        raise RoostError(f"{file.name} is {'a folder' if file.is_dir() else 'not a plain file'}.")
    if file.stat().st_size > limits.TOOL_FILE_BYTES:
        raise RoostError(f"{file.name} is larger than {limits.TOOL_FILE_BYTES // limits.MIB} MiB.")
    return file.read_bytes()


def put(folder: str, file: Path, before: bytes | None, after: bytes | None) -> None:
    """Create, replace or delete a file, unless it has changed. None is no file."""
    with _writing:
        _check(folder, file, before)
        if after is None:
            file.unlink()
        else:
            replace_whole(file, after)


def move(folder: str, file: Path, content: bytes, target: Path) -> None:
    with _writing:
        _check(folder, file, content)
        if not is_respelling(file, target):
            _check(folder, target, None)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.rename(target)


def is_respelling(file: Path, target: Path) -> bool:
    """Whether two names differ only in a way that the disk ignores, as letter case on macOS."""
    return file != target and target.exists() and file.samefile(target)


def make_folder(folder: str, new: Path) -> None:
    with _writing:
        _check(folder, new, None)
        new.mkdir(parents=True)


def remove_empty_folder(folder: str, empty: Path) -> None:
    with _writing:
        writable(folder, str(empty), follows_link=False).rmdir()


def changed_since_read(file: Path) -> RoostError:
    return RoostError(f"{file.name} has changed since it was read, so nothing was done. Read it again.")


def _check(folder: str, file: Path, expected: bytes | None) -> None:
    # An approval can wait for hours, in which a folder on the way may have become a link.
    if writable(folder, str(file)) != file or content_of(file) != expected:
        raise changed_since_read(file)
