"""Takes the checkpoints of one checkout: its tracked and untracked files, byte for byte."""

import asyncio
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from roost.host.child import Finished
from roost.model.changes import Checkpoint
from roost.model.errors import RoostError
from roost.workspace.ancestry import folders_of
from roost.workspace.checkpoints.notes import Notes, stamp_of
from roost.workspace.checkpoints.objects import both, write_blob
from roost.workspace.checkpoints.private_index import PrivateIndex
from roost.workspace.checkpoints.sorting import Sorting
from roost.workspace.git import UNNOTICED, Git, fed, shown
from roost.workspace.status import ignored_among

_NAMED = 20


@dataclass
class _Difference:
    """How the private index differs from the user's. It is small, where the two themselves are not."""

    stamp: tuple[int, ...]  # of the user's
    untracked: set[str]  # only in the private one
    missing: set[str]  # only in the user's
    sparse: set[str]  # those that the user's keeps off the disk
    folders: set[str]  # with tracked files, so neither ignored as a whole nor repositories of their own

    def follow(self, added: set[str], dropped: set[str]) -> None:
        untracked = (self.untracked - dropped) | (added - self.missing)
        self.missing = (self.missing - added) | (dropped - self.untracked)
        self.untracked = untracked


class Recording:
    def __init__(self, git: Git, folder: Path, data_folder: Path) -> None:
        """`folder` is for the private index. Roost's `data_folder` is never recorded."""
        self._lock = asyncio.Lock()
        self._git = git
        self._folder = folder
        self._own = os.path.relpath(data_folder, git.folder)
        self._backdated: set[str] = set()
        self._known: tuple[PrivateIndex, _Difference] | None = None

    async def take(self) -> Checkpoint:
        async with self._lock:
            with suppress(RoostError):
                return await self._attempt(afresh=False)
            with suppress(RoostError):  # a file may have changed just as Git read it
                return await self._attempt(afresh=False)
            return await self._attempt(afresh=True)  # `git gc` may have pruned what the index names

    async def discard(self) -> None:
        """The next checkpoint, if there is one, reads every file again."""
        async with self._lock:
            self._known = None
            await asyncio.to_thread(shutil.rmtree, self._folder, ignore_errors=True)

    async def _attempt(self, *, afresh: bool) -> Checkpoint:
        known, self._known = self._known, None  # only an attempt that ends well leaves it true
        self._backdated = self._backdated if known else set()
        try:
            index = known[0] if known else await PrivateIndex.open(self._git, self._folder, afresh=afresh)
            difference, (touched, others) = await both(
                self._compare(index, known[1] if known else None), _touched_and_others(index)
            )
            sorting = await self._update(index, difference, set(touched.names), others.names)
        except OSError as error:
            raise RoostError(f"Roost cannot record the files of {self._git.folder}.", str(error)) from error
        notes = sorting.notes
        tree, blob = await both(index.run("write-tree"), self._write(notes, difference))
        self._known = (index, difference)
        return Checkpoint(tree.text, blob, tuple(map(shown, sorted(notes.left_out)[:_NAMED])))

    async def _write(self, notes: Notes, difference: _Difference) -> str:
        def completed() -> bytes:
            notes.stamps = {stamp_of(self._git.folder, path) for path in notes.unrecorded} - {""}
            notes.unrecorded |= difference.sparse & difference.missing
            return notes.encoded()

        return await write_blob(self._git, await asyncio.to_thread(completed))

    async def _compare(self, index: PrivateIndex, known: _Difference | None) -> _Difference:
        stamp = await asyncio.to_thread(_stamp_of, index.users_index)
        if known and known.stamp == stamp:
            return known
        failure = f"Git cannot list the files of {self._git.folder}."
        users, own = await both(
            self._git.must(failure, *UNNOTICED, "ls-files", "-z", "-t"), index.run("ls-files", "-z")
        )
        return await asyncio.to_thread(_difference, stamp, users, own)

    async def _update(
        self, index: PrivateIndex, difference: _Difference, touched: set[str], others: list[str]
    ) -> Sorting:
        strangers = {name.removesuffix("/") for name in others}
        again = self._backdated - strangers - difference.missing  # Git reads only what it has forgotten
        sorting = await self._sort(difference, touched | again, strangers)
        barred = await asyncio.to_thread(lambda: set(filter(sorting.notes.covers, difference.untracked)))
        if dropped := (touched - sorting.files) | barred | again:
            await index.run("update-index", "--force-remove", "-z", "--stdin", feed=fed(dropped))
            await asyncio.to_thread(lambda: sorting.inside(folders_of(dropped)))  # some may now be empty
        if sorting.files:
            feed = await asyncio.to_thread(lambda: fed(sorted(sorting.files)))
            await index.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", feed=feed)
        await asyncio.to_thread(difference.follow, sorting.files - touched - again, dropped - sorting.files)
        self._backdated = sorting.backdated
        return sorting

    async def _sort(self, difference: _Difference, touched: set[str], others: set[str]) -> Sorting:
        """Goes down the new folders a level at a time, so that an ignored one is never entered."""
        sorting = Sorting(self._git.folder)
        notes = sorting.notes
        # A folder whose files are recorded may have become a repository since.
        await asyncio.to_thread(
            lambda: sorting.leave_out_repositories(
                folders_of(difference.untracked | others) - difference.folders
            )
        )
        paths, doubtful = touched | others, others | difference.untracked
        while paths or doubtful:
            asked = await asyncio.to_thread(
                sorting.reachable, doubtful - difference.missing - difference.folders
            )
            notes.unrecorded |= await ignored_among(self._git, asked) | (paths & {self._own})
            paths = doubtful = await asyncio.to_thread(_descend, sorting, paths, difference.folders)
        return sorting


def _descend(sorting: Sorting, paths: set[str], tracked_folders: set[str]) -> set[str]:
    folders = sorting.take(path for path in paths if not sorting.notes.covers(path))
    sorting.leave_out_repositories(set(folders) - tracked_folders)
    return set(sorting.inside(folder for folder in folders if folder not in sorting.notes.unrecorded))


def _stamp_of(index: Path) -> tuple[int, ...]:
    try:
        about = index.stat()
    except FileNotFoundError:
        return ()
    return (about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns)


def _difference(stamp: tuple[int, ...], users: Finished, own: Finished) -> _Difference:
    lines, recorded = users.names, set(own.names)
    tracked = {line[2:] for line in lines}
    sparse = {line[2:] for line in lines if line[0] == "S"}
    return _Difference(stamp, recorded - tracked, tracked - recorded, sparse, folders_of(tracked))


async def _touched_and_others(index: PrivateIndex) -> tuple[Finished, Finished]:
    return await both(
        index.run("diff-files", "-z", "--name-only"), index.run("ls-files", "-z", "--others", "--directory")
    )
