"""What a checkout holds that is not committed. Reading it takes no lock and leaves the index alone."""

import asyncio
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from roost.model.errors import RoostError
from roost.workspace.git import UNNOTICED, Git, fed, shown
from roost.workspace.records import copied_into, git_folder_of
from roost.workspace.temporary import temporary_index

GITLINK = "160000"

_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}
_CONFLICTS = (b"DD", b"AU", b"UD", b"UA", b"DU", b"AA", b"UU")
_NAMED_PATHS = 3


@dataclass(frozen=True)
class Status:
    changed: list[str]
    conflicted: list[str]  # these are among the changed too
    untracked: list[str]
    ignored: list[str]  # files, and folders with a closing slash

    @property
    def is_dirty(self) -> bool:
        return bool(self.changed or self.untracked)


@dataclass(frozen=True)
class Entry:
    """A line of the index."""

    flag: str  # as `ls-files -v` gives it
    mode: str
    blob: str
    path: str


async def status_of(git: Git, *, ignored: bool = False, on_one_thread: bool = False) -> Status:
    """Whatever the user's settings would hide from `git status`."""
    said = await git.must(
        f"Git cannot read the state of {git.folder}.",
        *(("-c", "core.preloadIndex=false") if on_one_thread else ()),
        *("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"),
        f"--ignored={'matching' if ignored else 'no'}",
    )
    return await asyncio.to_thread(lambda: _status(said.output, copied_into(git.folder)))


def _status(output: bytes, copies: Collection[str]) -> Status:
    status = Status([], [], [], [])
    kinds = {b"??": status.untracked, b"!!": status.ignored}
    for line in re.finditer(rb"(..) ([^\0]+)\0", output):
        code, name = line[1], os.fsdecode(line[2])
        kinds.get(b"!!" if code == b"??" and name in copies else code, status.changed).append(name)
        if code in _CONFLICTS:
            status.conflicted.append(name)
    return status


async def entries_of(git: Git) -> list[Entry]:
    said = await git.must(f"Git cannot list the files of {git.folder}.", "ls-files", "-z", "-v", "--stage")
    line = re.compile(r"(.) (\d+) (\w+) \d\t([^\0]+)\0")
    return await asyncio.to_thread(lambda: [Entry(*each.groups()) for each in line.finditer(said.text)])


async def hidden_changes(git: Git, entries: list[Entry]) -> list[str]:
    """In files marked assume-unchanged or skip-worktree. An index without those marks shows them."""
    marked = await asyncio.to_thread(
        lambda: [
            f"{each.mode} {each.blob}\t{each.path}"
            for each in entries
            if each.flag != "H" and os.path.lexists(git.folder / each.path)
        ]
    )
    if not marked:
        return []
    failure = f"Git cannot compare the files of {git.folder}."
    plain = ("-c", "core.ignoreStat=false", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
    async with temporary_index() as index:
        await git.must(failure, *plain, "update-index", "-z", "--index-info", feed=fed(marked), add=index)
        return (await git.must(failure, *plain, "ls-files", "-z", "--modified", add=index)).names


async def ignored_among(git: Git, names: Collection[str]) -> set[str]:
    if not names:
        return set()
    feed = fed(f"./{name}" for name in names)  # or a leading colon would be pathspec magic
    asking = (*UNNOTICED, "check-ignore", "--no-index", "-z", "--stdin")
    said = await git.run(*asking, feed=feed, add={"GIT_FLUSH": "0"})
    if said.exit_code not in (0, 1):
        raise RoostError(f"Git cannot tell which files are ignored in {git.folder}.", said.diagnostic)
    return {name.removeprefix("./") for name in said.names}


async def under_way(git: Git) -> str | None:
    """The name of an operation that was begun in this checkout and is not finished."""
    folder = await git_folder_of(git)
    return await asyncio.to_thread(
        lambda: next((name for sign, name in _UNDER_WAY.items() if (folder / sign).exists()), None)
    )


def listed(paths: Iterable[str]) -> str:
    """For a sentence."""
    names = list(paths)
    more = f" and {len(names) - _NAMED_PATHS} more" if len(names) > _NAMED_PATHS else ""
    return shown(", ".join(names[:_NAMED_PATHS])) + more
