"""What would be lost if a checkout's files moved from one tree to another.

Git's own test lets some through: a true merge overwrites ignored files, whatever it is told.
"""

import asyncio
import os
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from roost.model import limits
from roost.model.errors import RoostError
from roost.workspace.ancestry import folders_above, folders_of
from roost.workspace.differences import ABSENT, Difference, differences
from roost.workspace.git import Git, shown
from roost.workspace.records import git_folder_of
from roost.workspace.status import GITLINK, entries_of, hidden_changes, listed, status_of


async def check_way_is_clear(git: Git, old: str, new: str, doing: str) -> None:
    changes = await differences(git, old, new)
    touched = {each.path for each in changes}
    entries = await entries_of(git)
    marked = await asyncio.to_thread(lambda: [each for each in entries if each.path in touched])
    changed = (await status_of(git)).changed + await hidden_changes(git, marked)
    if names := await asyncio.to_thread(_in_the_way, git.folder, changes, changed):
        raise RoostError(
            f"{doing} would touch what is not committed in {git.folder}: {listed(names)}.",
            shown("\n".join(names))[: limits.DIAGNOSTIC_BYTES],
        )


async def check_unlocked(git: Git, consequence: str = "Nothing was changed") -> None:
    """An editor takes the lock for a moment now and then."""
    lock, deadline = await git_folder_of(git) / "index.lock", time.monotonic() + limits.GIT_LOCK_SECONDS
    while await asyncio.to_thread(lock.exists):
        if time.monotonic() > deadline:
            raise RoostError(f"{consequence}, because {lock} exists. If no Git is at work there, delete it.")
        await asyncio.sleep(0.05)


def _in_the_way(top: Path, changes: Collection[Difference], changed: Collection[str]) -> list[str]:
    touched = {each.path for each in changes}
    folders = folders_of(touched)
    found = {
        name for name in changed if name in folders or not touched.isdisjoint([name, *folders_above(name)])
    }
    leaving = {each.path for each in changes if each.mode == ABSENT and each.old_mode != GITLINK}
    by_folded = {name.casefold(): name for name in leaving}

    def stays(name: str) -> bool:
        """On a Mac, a file whose name only changes case seems to be there already."""
        twin = by_folded.get(name.casefold())
        is_twin = twin and os.path.lexists(top / twin) and os.lstat(top / twin) == os.lstat(top / name)
        return name not in leaving and not is_twin

    for each in changes:
        if each.mode != ABSENT and (each.old_mode == ABSENT or each.old_mode == GITLINK != each.mode):
            found.update(filter(stays, _occupants(top, each.path)))
    return sorted(found)


def _occupants(top: Path, name: str) -> Iterator[str]:
    """The files and links where a new file is to go: at its place, beneath it, or instead of a folder."""
    for each in reversed([name, *folders_above(name)]):
        if not os.path.lexists(top / each):
            return
        if (top / each).is_symlink() or not (top / each).is_dir():
            yield each
            return
    for folder, inner, files in os.walk(top / name):
        links = [each for each in inner if Path(folder, each).is_symlink()]
        yield from (str(Path(folder, each).relative_to(top)) for each in (*files, *links))
