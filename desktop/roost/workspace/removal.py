"""Removing a worktree, only when nothing but ignored files would be lost."""

import asyncio
import os
import re
from collections.abc import Collection
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.attempts import Attempt
from roost.workspace.checkouts import is_git_data
from roost.workspace.git import Git, shown
from roost.workspace.records import Record, Records, delete_folder, is_vacant, record_of
from roost.workspace.status import GITLINK, entries_of, hidden_changes, listed, status_of, under_way
from roost.workspace.submodules import check_nothing_private


async def plan_removal(git: Git, worktree: Worktree) -> tuple[str, ...]:
    """The ignored files, and folders with a closing slash, that would go."""
    try:
        attempt = await _attempt(git, worktree)
        return () if not attempt or await attempt.check_remains() else (await _inspect(attempt))[1]
    except OSError as error:
        raise RoostError(f"Roost cannot look through all of {worktree.path}.", str(error)) from error


async def remove(git: Git, worktree: Worktree, confirmed: Collection[str]) -> None:
    """The branch stays."""
    try:
        if not (attempt := await _attempt(git, worktree)):
            return
        await attempt.check_remains()
        await to_the_end(attempt.settle())
        record, ignored = await _inspect(attempt)
        check_confirmed(ignored, confirmed)
        await to_the_end(_discard(attempt, record))
    except OSError as error:
        raise RoostError(f"The worktree {worktree.path} could not be removed.", str(error)) from error


def check_confirmed(ignored: Collection[str], confirmed: Collection[str]) -> None:
    if unconfirmed := sorted(set(ignored).difference(confirmed)):
        raise RoostError(f"Ignored files would go that were not confirmed: {listed(unconfirmed)}.")


async def check_record(git: Git, record: Record) -> None:
    """Refuse if it is not Roost's to drop, or is all that keeps some commit."""
    is_roosts, reason = await asyncio.to_thread(lambda: (record.is_roosts, record.lock_reason))
    if not is_roosts:
        raise RoostError("Git has another worktree on record in that place, which Roost did not make.")
    if reason is not None:
        cause = f" ({shown(reason)})" if reason else ""
        raise RoostError(f"The worktree is locked{cause}. Unlock it with git worktree unlock.")
    said = await git.must(
        "Git cannot read the worktree's commits.",
        *(f"--git-dir={record.folder}", "rev-list", "--max-count=1", "--ignore-missing", "HEAD"),
        *await _left_behind(git, record),
        *("--glob=refs/worktree/*", "--not", "--branches", "--tags", "--remotes", "--"),
    )
    if said.text:
        raise RoostError(
            f"The worktree has commits on no branch. Keep them with: git branch NAME {said.text[:10]}"
        )
    await check_nothing_private(git, record)


async def _left_behind(git: Git, record: Record) -> list[str]:
    """Where a detached HEAD stood when it was left. What an amend or a rebase replaced is not among them."""
    moves = await git.maybe(
        f"--git-dir={record.folder}", "log", "--walk-reflogs", "--format=%gs", "HEAD", "--"
    )
    return re.findall(r"^checkout: moving from ([0-9a-f]{40,64}) to ", moves or "", re.MULTILINE)


async def _attempt(git: Git, worktree: Worktree) -> Attempt | None:
    """None if the worktree and its repository are both gone."""
    if await asyncio.to_thread(is_git_data, git.folder / ".git"):
        return Attempt(git, worktree, await Records.of(git))
    if await asyncio.to_thread(is_vacant, Path(worktree.path)):
        return None
    raise RoostError(
        f"The repository {git.folder} is gone, so {worktree.path} may be all that is left of it."
    )


async def _inspect(attempt: Attempt) -> tuple[Record | None, tuple[str, ...]]:
    git, path = attempt.git, attempt.path
    record = await asyncio.to_thread(attempt.records.own_at, path)
    if await asyncio.to_thread(is_vacant, path):
        if record:
            await check_record(git, record)
        return record, ()
    if not record or await asyncio.to_thread(lambda: path.is_symlink() or record_of(path) != record):
        raise RoostError(f"{path} is not the worktree that Roost made, so Roost will not remove it.")
    ignored, checkouts = await _ignored_if_clean(git.at(path), "")
    await check_record(git, record)
    if nested := await asyncio.to_thread(_nested_repository, path, checkouts):
        raise RoostError(
            f"The worktree holds another Git repository, {shown(nested)}. Move or delete it first."
        )
    return record, tuple(sorted(map(shown, ignored)))


async def _ignored_if_clean(git: Git, prefix: str) -> tuple[list[str], list[Path]]:
    """Of a checkout and its submodules: the ignored paths, and the folder of each."""
    if operation := await under_way(git):
        raise RoostError(
            f"A {operation} is in progress in {shown(prefix) or 'the worktree'}. Finish or abort it."
        )
    status = await status_of(git, ignored=True)
    entries = await entries_of(git)
    changed = status.changed or await hidden_changes(git, entries)
    ignored, checkouts = [prefix + name for name in status.ignored], [git.folder]
    for name in await asyncio.to_thread(lambda: [each.path for each in entries if each.mode == GITLINK]):
        folder = git.folder / name
        if await asyncio.to_thread(is_git_data, folder / ".git"):
            inner_ignored, inner_checkouts = await _ignored_if_clean(git.at(folder), f"{prefix}{name}/")
            ignored += inner_ignored
            checkouts += inner_checkouts
        elif not await asyncio.to_thread(is_vacant, folder):
            status.untracked.append(f"{name}/")  # Git does not look into a submodule that is not checked out
    for names, kind in ((changed, "uncommitted changes"), (status.untracked, "untracked files")):
        if names:
            raise RoostError(f"The worktree has {kind}: {listed(prefix + name for name in names)}.")
    return ignored, checkouts


def _nested_repository(top: Path, checkouts: Collection[Path]) -> str | None:
    """Git reports none that is ignored, or that was begun in a folder with tracked files."""

    def refuse(error: OSError) -> None:
        raise error

    for name, inner, files in os.walk(top, onerror=refuse):
        folder = Path(name)
        is_linked = ".git" in files and folder not in checkouts
        has_data = (is_linked or ".git" in inner) and is_git_data(folder / ".git")
        if has_data or ("HEAD" in files and {"objects", "refs"} <= set(inner)):
            return str(folder.relative_to(top))
    return None


async def _discard(attempt: Attempt, record: Record | None) -> None:
    """It is moved aside first: half deleted in its place, it would look like uncommitted work."""
    path = attempt.path
    aside = path.with_name(f".{path.name}.removed")

    def move_aside() -> None:
        delete_folder(aside)
        if path.exists():
            path.rename(aside)

    await asyncio.to_thread(move_aside)
    if record:
        await attempt.records.drop(record)
    await asyncio.to_thread(delete_folder, aside)
