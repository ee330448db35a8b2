"""The worktree in which a repository's landings are checked. It is on no branch, and holds nobody's work."""

import asyncio
import hashlib
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from weakref import WeakValueDictionary

import msgspec

from roost.host.ports import free_range
from roost.host.tasks import to_the_end
from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.copies import copy_ignored
from roost.workspace.differences import differences
from roost.workspace.git import NO_PROMPTS, Git
from roost.workspace.records import Records, delete_folder, git_folder_of
from roost.workspace.status import GITLINK, status_of
from roost.workspace.updating import follow_submodules
from roost.workspace.worktrees import fill, is_present

_FAILURE = "Git could not prepare the scratch worktree."
_DEPENDENCIES = re.compile(
    r".*[.-]lock(b|file|\.json|\.ya?ml)?|.*requirements.*\.(txt|in)|.*\.(gradle|gradle\.kts|csproj|gemspec|cabal)"
    r"|(package|composer|deno)\.json|(pyproject|cargo|pixi|mise)\.toml|setup\.(py|cfg)|go\.(mod|sum)|pom\.xml"
    r"|gemfile|pipfile|mix\.exs|pubspec\.yaml|environment\.ya?ml|package\.(swift|resolved)|makefile|justfile",
    re.IGNORECASE,
)

_locks: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class _Note:
    """Kept beside a scratch worktree. One that has none is unfinished."""

    port: int
    shape: str  # what it was made from: the sparse patterns and the copied files
    commit: str
    setup: str | None = None  # the command that holds for it now
    made: tuple[bytes, ...] = ()  # the untracked files which that left


def scratch_ports(data: Path) -> list[int]:
    return [note.port for file in data.glob("landing/*.json") if (note := _read(file))]


class Scratch:
    def __init__(self, source: Git, data: Path, like: Worktree) -> None:
        key = hashlib.sha256(os.fsencode(source.folder)).hexdigest()[:12]
        self.path = data / "landing" / key / source.folder.name
        self.worktree = replace(like, path=str(self.path), branch="the result")
        self.lock = _locks.setdefault(self.path, asyncio.Lock())
        self._source, self._git, self._data = source, source.at(self.path), data
        self._file = data / "landing" / f"{key}.json"
        self._note: _Note | None = None
        self.was_finished = False  # when it was opened

    async def open(self) -> bool:
        """Whether there is a finished one."""
        note = await asyncio.to_thread(lambda: is_present(self.worktree) and _read(self._file))
        self._note = note or None
        if note:
            self.worktree = replace(self.worktree, port=note.port)
        self.was_finished = bool(note)
        return self.was_finished

    async def fits(self) -> bool:
        return bool(self._note and self._note.shape == await self._shape())

    async def make(self, commit: str, ports: Collection[int], on_output: Callable[[str], None]) -> None:
        await self.discard()
        records, shape = await Records.of(self._source), await self._shape()
        port = await asyncio.to_thread(lambda: free_range([*ports, *scratch_ports(self._data)]))
        self.worktree = replace(self.worktree, port=port)
        async with records.lock:
            command = ("worktree", "add", "--no-checkout", "--detach", "--", str(self.path), commit)
            await to_the_end(self._source.must(_FAILURE, *command))
        await fill(self._source, self.worktree, records, on_output)
        await self._write(_Note(port, shape, commit))

    async def move_to(self, commit: str) -> bool:
        """Only ignored files and the set-up's stay. False if it is better made anew."""
        git, note = self._git, self._note
        assert note
        await asyncio.to_thread(self._file.unlink)
        try:
            changes = await differences(git, note.commit, commit)
            if any((each.old_mode == GITLINK) != (each.mode == GITLINK) for each in changes):
                return False
            # A check may have switched to a branch, which a reset would move.
            await git.must(_FAILURE, "update-ref", "--no-deref", "HEAD", commit)
            await git.must(_FAILURE, "reset", "--hard", "--quiet", "--no-recurse-submodules", add=NO_PROMPTS)
            await follow_submodules(git, note.commit, commit, self._source.folder)
        except RoostError:
            return False
        if (status := await status_of(git)).changed:  # in a submodule
            return False
        left = set(status.untracked).difference(map(os.fsdecode, note.made))
        await asyncio.to_thread(_delete, self.path, left)
        if lost := await asyncio.to_thread(
            lambda: [name for name in self.worktree.copies if not os.path.lexists(self.path / name)]
        ):
            await copy_ignored(self._source, git, lost, await Records.of(git), lambda _: None)
        is_stale = note.setup and any(_concerns(note.setup, each.path) for each in changes)
        await self._write(replace(note, commit=commit, setup=None if is_stale else note.setup))
        return True

    @property
    def setup(self) -> str | None:
        return self._note.setup if self._note else None

    async def record_setup(self, command: str | None) -> None:
        """None: it has to be set up again."""
        assert self._note
        made = tuple(map(os.fsencode, (await status_of(self._git)).untracked)) if command else ()
        await self._write(replace(self._note, setup=command, made=made))

    async def discard(self) -> None:
        await asyncio.to_thread(self._file.unlink, missing_ok=True)
        await to_the_end(asyncio.to_thread(delete_folder, self.path.parent))
        with suppress(RoostError):  # the repository may be gone
            records = await Records.of(self._source)
            if record := await asyncio.to_thread(records.at, self.path):
                await records.drop(record)

    async def _write(self, note: _Note) -> None:
        self._note = note
        await to_the_end(asyncio.to_thread(self._file.write_bytes, msgspec.json.encode(note)))

    async def _shape(self) -> str:
        patterns = await git_folder_of(self._source) / "info" / "sparse-checkout"
        files = [patterns, *(self._source.folder / name for name in sorted(self.worktree.copies))]
        is_sparse = await self._source.maybe("config", "core.sparseCheckout")
        seen = await asyncio.to_thread(
            lambda: [(each, each.stat().st_mtime_ns) for each in files if each.exists()]
        )
        return hashlib.sha256(ascii((is_sparse, seen)).encode()).hexdigest()


def _concerns(setup: str, path: str) -> bool:
    name = PurePath(path).name
    return bool(_DEPENDENCIES.fullmatch(name) or re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", setup))


def _read(file: Path) -> _Note | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=_Note)
    except (OSError, msgspec.DecodeError):
        return None


def _delete(top: Path, names: Collection[str]) -> None:
    for name in names:
        if name.endswith("/"):
            delete_folder(top / name)
        else:
            (top / name).unlink(missing_ok=True)
