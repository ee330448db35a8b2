"""Committing some of a checkout's files, while whatever else is staged stays staged."""

import asyncio
from collections.abc import Collection, Mapping

from roost.host.tasks import to_the_end
from roost.model.errors import RoostError
from roost.model.items import ChangeKind
from roost.workspace.branches import tip_of
from roost.workspace.commits import (
    UNSTAGEABLE,
    check_commit,
    commit_all,
    commit_index,
    committable,
    has_staged,
)
from roost.workspace.differences import ABSENT, differences, empty_tree
from roost.workspace.git import Git, fed, shown
from roost.workspace.obstacles import check_unlocked
from roost.workspace.own_merge import as_merged, own_merge
from roost.workspace.records import copied_into, git_folder_of
from roost.workspace.status import Status, listed
from roost.workspace.temporary import temporary_index


async def uncommitted(git: Git, status: Status) -> dict[str, ChangeKind]:
    """What committing each file as it is on the disk would do, without what a merge brought along."""
    compared = {each.path: each for each in await differences(git, await last_commit(git), None)}
    kinds = {}
    for each in (compared[name] for name in status.changed if name in compared):
        kind = ChangeKind.ADD if each.old_mode == ABSENT else ChangeKind.UPDATE
        kinds[each.path] = ChangeKind.DELETE if each.mode == ABSENT else kind
    kinds |= {name: ChangeKind.UPDATE if name in kinds else ChangeKind.ADD for name in status.untracked}
    copies = await asyncio.to_thread(copied_into, git.folder)
    kinds = {name: kind for name, kind in kinds.items() if not (kind is ChangeKind.ADD and name in copies)}
    if await own_merge(git) and (merged := await as_merged(git)):
        own = {*status.untracked, *(each.path for each in await differences(git, merged, None))}
        kinds = {name: kind for name, kind in kinds.items() if name in own}
        kinds |= {name: kinds.get(name, ChangeKind.UPDATE) for name in status.conflicted}
    return dict(sorted(kinds.items()))


async def last_commit(git: Git) -> str:
    """Or the empty tree, before the first one."""
    return await tip_of(git, "HEAD") or await empty_tree(git)


async def commit_picked(git: Git, message: str, paths: Collection[str]) -> str | None:
    """The paths are as they were shown. None if they would change nothing."""
    status, is_merging = await committable(git)
    kinds, wanted = await uncommitted(git, status), set(paths)
    picked = {name: kind for name, kind in kinds.items() if shown(name) in wanted}
    if unknown := wanted.difference(map(shown, picked)):
        raise RoostError(f"Nothing was committed, because {listed(sorted(unknown))} has no change to commit.")
    if is_merging:
        if picked != kinds:
            raise RoostError("Nothing was committed, because a merge can only be committed with all files.")
        return await commit_all(git, message)
    await check_commit(git, list(picked))
    await check_unlocked(git)
    before = await last_commit(git)
    # A copy, so that hooks find the sparse marks and need not read every file.
    async with temporary_index(await git_folder_of(git) / "index") as index:
        await _stage(git, before, picked, index)
        if not await has_staged(git, index):
            return None
        try:
            return await commit_index(git, message, index)
        finally:  # also when it is cancelled in the post-commit hook
            await to_the_end(_catch_up(git, before, picked))


async def _stage(git: Git, head: str, picked: Mapping[str, ChangeKind], index: Mapping[str, str]) -> None:
    await git.must(UNSTAGEABLE, "read-tree", "--reset", "-i", "--no-recurse-submodules", head, add=index)
    gone = [name for name, kind in picked.items() if kind is ChangeKind.DELETE]
    present = [name for name, kind in picked.items() if kind is not ChangeKind.DELETE]
    for options, names in ((["--force-remove"], gone), (["--add", "--replace"], present)):
        await git.must(UNSTAGEABLE, "update-index", *options, "-z", "--stdin", feed=fed(names), add=index)


async def _catch_up(git: Git, before: str, picked: Collection[str]) -> None:
    """Bring the real index level with the commit, in which a hook may have changed further files."""
    if (commit := await last_commit(git)) == before:
        return
    command = ("diff-index", "--cached", "-z", "--no-renames", "--name-only", "--ignore-submodules=none")
    staged = set((await git.must(UNSTAGEABLE, *command, before, "--")).names).difference(picked)
    await check_unlocked(git, "The commit was made, but its files could not be staged")
    changes = (each for each in await differences(git, before, commit) if each.path not in staged)
    lines = fed(f"{each.mode} {each.blob}\t{each.path}" for each in changes)
    await git.must(UNSTAGEABLE, "update-index", "-z", "--index-info", feed=lines)
    await git.run("update-index", "-q", "--refresh")
