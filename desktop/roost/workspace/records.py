"""Git's records of a repository's worktrees, and which of them are Roost's own."""

import asyncio
import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from roost.host.tasks import to_the_end
from roost.workspace.git import Git, fed

_COPIES = "roost-copies"
_locks: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Record:
    """A worktree's private Git folder. Its methods block."""

    folder: Path

    @property
    def checkout(self) -> Path | None:
        pointer = _line(self.folder / "gitdir")
        return Path(os.path.realpath(self.folder / pointer)).parent if pointer else None

    @property
    def shared_folder(self) -> Path | None:
        pointer = _line(self.folder / "commondir")
        return Path(os.path.realpath(self.folder / pointer)) if pointer else None

    @property
    def lock_reason(self) -> str | None:
        return _line(self.folder / "locked")

    @property
    def is_roosts(self) -> bool:
        """The mark goes with the record, so a worktree made by hand in the same place has none."""
        return (self.folder / "roost").exists()

    def mark(self) -> None:
        (self.folder / "roost").touch()

    def note_copies(self, names: Iterable[str]) -> None:
        with (self.folder / _COPIES).open("ab") as file:
            file.write(fed(names))

    def unlock(self) -> None:
        (self.folder / "locked").unlink(missing_ok=True)


class Records:
    def __init__(self, git_folder: Path) -> None:
        self.git_folder = git_folder
        # Git fails on a record that another Git is just writing, and on a locked configuration.
        self.lock = _locks.setdefault(git_folder, asyncio.Lock())

    @classmethod
    async def of(cls, git: Git) -> "Records":
        return cls(await shared_folder(git))

    def all(self) -> list[Record]:
        return [Record(each) for each in self.git_folder.glob("worktrees/*")]

    def at(self, path: Path) -> Record | None:
        """Whether or not the folder is still there."""
        real = Path(os.path.realpath(path))
        return next((record for record in self.all() if record.checkout == real), None)

    def own_at(self, path: Path) -> Record | None:
        record = self.at(path)
        return record if record and record.is_roosts else None

    async def drop(self, record: Record) -> None:
        """`git worktree prune` would drop every other stale record too."""
        async with self.lock:
            await to_the_end(asyncio.to_thread(delete_folder, record.folder))


async def shared_folder(git: Git) -> Path:
    said = await git.must(
        f"Git cannot open {git.folder} as a repository.",
        "rev-parse",
        "--path-format=absolute",
        "--git-common-dir",
    )
    return Path(said.text)


async def git_folder_of(git: Git) -> Path:
    """The checkout's own, not the one that it shares."""
    said = await git.must(f"{git.folder} is not a Git repository.", "rev-parse", "--absolute-git-dir")
    return Path(said.text)


def record_of(path: Path) -> Record | None:
    """The one that a folder's `.git` file names."""
    pointer = _line(path / ".git")
    return Record(Path(os.path.realpath(path / pointer.removeprefix("gitdir: ")))) if pointer else None


def copied_into(path: Path) -> set[str]:
    """The ignored files that Roost took along into this worktree. No later rule exposes them."""
    with suppress(OSError):
        if record := record_of(path):
            return set(os.fsdecode((record.folder / _COPIES).read_bytes()).split("\0")[:-1])
    return set()


def is_vacant(path: Path) -> bool:
    return not os.path.lexists(path) or (not path.is_symlink() and path.is_dir() and not any(path.iterdir()))


def delete_folder(path: Path) -> None:
    """Also with read-only folders in it, as Go's module cache has."""
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        for folder, inner, _ in os.walk(path):
            for each in (Path(folder, name) for name in inner):
                if not each.is_symlink():
                    each.chmod(stat.S_IRWXU)
        shutil.rmtree(path)


def _line(file: Path) -> str | None:
    try:
        return os.fsdecode(file.read_bytes()).removesuffix("\n")
    except OSError:
        return None
