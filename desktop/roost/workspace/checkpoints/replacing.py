"""Changes files on the disk: each at once, never through a link, and only if it is as expected. It blocks."""

import os
import stat
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from roost.host.scraps import scrap_beside
from roost.model.errors import RoostError
from roost.workspace.ancestry import folders_of
from roost.workspace.checkpoints.comparing import Change
from roost.workspace.checkpoints.objects import FILE, LINK, PROGRAM, Version
from roost.workspace.git import shown

_FOLDER = os.O_RDONLY | os.O_DIRECTORY


class HalfDone(RoostError):
    """Some files were changed, and could not be changed back."""


class _Unexpected(Exception):
    pass


def replace_all(
    top: Path, changes: Sequence[Change], blobs: Mapping[str, bytes], old_folders: Collection[str]
) -> None:
    """All or nothing. Folders that this leaves empty go too, but for `old_folders`."""
    done: list[Change] = []
    for change in sorted(changes, key=lambda change: change.new is not None):  # deletions make room
        try:
            _replace(top, change, blobs)
        except (OSError, _Unexpected) as error:
            cause = (
                f"cannot be written: {error.strerror}" if isinstance(error, OSError) else "has just changed"
            )
            if _roll_back(top, done, blobs):
                raise RoostError(f"Nothing was undone, because {shown(change.path)} {cause}.") from error
            message = f"The undo stopped halfway, because {shown(change.path)} {cause}. Redo takes it back."
            raise HalfDone(message) from error
        done.append(change)
    emptied = folders_of(change.path for change in changes if not change.new).difference(old_folders)
    for path in sorted(emptied, reverse=True):
        with suppress(OSError), _parent(top, path) as (folder, name):
            os.rmdir(name, dir_fd=folder)


def _roll_back(top: Path, done: Sequence[Change], blobs: Mapping[str, bytes]) -> bool:
    is_whole = True
    for change in reversed(done):
        try:
            _replace(top, Change(change.path, change.new, change.old), blobs)
        except (OSError, _Unexpected):
            is_whole = False
    return is_whole


def _replace(top: Path, change: Change, blobs: Mapping[str, bytes]) -> None:
    with _parent(top, change.path, creating=not change.old) as (folder, name):
        if not change.new:
            _check(folder, name, change.old, blobs)
            os.unlink(name, dir_fd=folder)
            return
        about = _about(folder, name)
        if about and stat.S_ISDIR(about.st_mode) and not change.old:
            _remove_if_empty(folder, name)
        with scrap_beside(top / change.path) as draft:
            _write(folder, draft.name, change.new, blobs[change.new.blob], about)
            _check(folder, name, change.old, blobs)
            os.replace(draft.name, name, src_dir_fd=folder, dst_dir_fd=folder)


@contextmanager
def _parent(top: Path, path: str, *, creating: bool = False) -> Iterator[tuple[int, str]]:
    *way, name = path.split("/")
    folder = os.open(top, _FOLDER)
    try:
        for step in way:
            if creating:
                with suppress(FileExistsError):
                    os.mkdir(step, dir_fd=folder)
            outer, folder = folder, os.open(step, _FOLDER | os.O_NOFOLLOW, dir_fd=folder)
            os.close(outer)
        yield folder, name
    finally:
        os.close(folder)


def _remove_if_empty(parent: int, name: str) -> None:
    for _, inner, _, folder in os.fwalk(name, topdown=False, dir_fd=parent):
        for each in inner:
            os.rmdir(each, dir_fd=folder)
    os.rmdir(name, dir_fd=parent)


def _write(folder: int, name: str, version: Version, content: bytes, replaced: os.stat_result | None) -> None:
    if version.mode == LINK:
        os.symlink(content, name, dir_fd=folder)
        return
    creating, rights = os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if version.mode == PROGRAM else 0o666
    with os.fdopen(os.open(name, creating, rights, dir_fd=folder), "wb") as file:
        if replaced and stat.S_ISREG(replaced.st_mode):  # Git knows only whether it may be run
            rights = stat.S_IMODE(replaced.st_mode)
            if _mode_of(replaced) != version.mode:
                rights = rights | (rights & 0o444) >> 2 if version.mode == PROGRAM else rights & ~0o111
            with suppress(PermissionError):
                os.fchown(file.fileno(), replaced.st_uid, replaced.st_gid)
            os.fchmod(file.fileno(), rights)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _check(folder: int, name: str, expected: Version | None, blobs: Mapping[str, bytes]) -> None:
    about = _about(folder, name)
    if not about or not expected:
        if about or expected:
            raise _Unexpected
        return
    content = blobs[expected.blob]
    if _mode_of(about) != expected.mode:
        raise _Unexpected
    if expected.mode == LINK:
        found = os.fsencode(os.readlink(name, dir_fd=folder))
    else:
        with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as file:
            found = file.read(len(content) + 1)
    if found != content:
        raise _Unexpected


def _about(folder: int, name: str) -> os.stat_result | None:
    try:
        return os.lstat(name, dir_fd=folder)
    except FileNotFoundError:
        return None


def _mode_of(about: os.stat_result) -> str | None:
    if stat.S_ISREG(about.st_mode):
        return PROGRAM if about.st_mode & stat.S_IXUSR else FILE
    return LINK if stat.S_ISLNK(about.st_mode) else None
