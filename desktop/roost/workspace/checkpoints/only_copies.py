"""Files that an undo must leave, because they may be all that remains of something older than the turn."""

import asyncio
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from roost.model.changes import Checkpoint, Step
from roost.workspace.ancestry import folders_above, folders_of
from roost.workspace.checkpoints.comparing import Change, Comparison, changes_between
from roost.workspace.checkpoints.notes import stamp_of
from roost.workspace.checkpoints.objects import Version, read_blobs, tree_with, versions_in
from roost.workspace.git import Git, shown
from roost.workspace.picked_commits import last_commit
from roost.workspace.proposal import is_generated

_TELLING = re.compile(rb"[\w\x80-\xff]")  # a line without any of these, such as a brace, is everywhere


def heirs_of_unrecorded(top: Path, comparison: Comparison, accounted: Collection[str]) -> set[str]:
    """Those that may hold an ignored or oversized file, which nothing could bring back. It blocks."""
    before, after = comparison.before, comparison.after
    written = {change.path for change in comparison.changes if change.new}
    created = {change.path for change in comparison.changes if not change.old}
    unexplained = {path for path in written if shown(path) not in accounted}
    stamps = {path: stamp_of(top, path) for path in written | folders_of(created)}
    moved = {path for path, stamp in stamps.items() if stamp in before.stamps}
    heirs = {path for path in written if path in moved or not moved.isdisjoint(folders_above(path))}
    # One that was moved and then edited, while a new file took its name. A freed inode is soon used again,
    # so the size must fit too.
    freed = dict(map(_inode_and_size, before.stamps))
    for stamp in after.stamps:
        freed.pop(_inode_and_size(stamp)[0], None)
    for path in (path for path in unexplained if stamps[path]):
        inode, size = _inode_and_size(stamps[path])
        if inode in freed and 2 * size >= freed[inode]:
            heirs.add(path)
    if created & unexplained and _was_any_overwritten(top, comparison):
        heirs |= created & unexplained  # one may be its backup
    if len(comparison.vanished) <= len(moved):
        return heirs
    if not all(map(is_generated, comparison.vanished)):
        return heirs | created | unexplained
    # Clearing a cache must not make a turn impossible to undo. A log, though, cannot be generated again.
    has_log = any(path.endswith(".log") for path in comparison.vanished)
    return heirs | (unexplained if has_log else created & unexplained)


async def heirs_of_recorded(
    git: Git, steps: Sequence[Step], now: Checkpoint, undoing: Sequence[Change], doubted: Collection[str]
) -> set[str]:
    """Those of `undoing` that take along what another file, or another hunk, is not getting back."""
    result = await tree_with(git, now.tree, {change.path: change.new for change in undoing})
    sources = await changes_between(git, result, steps[0].before.tree)
    remaining = [change.old for change in sources]
    for earlier, later in pairwise(steps):  # what the user wrote between them
        assert earlier.after
        sources += await changes_between(git, earlier.after.tree, later.before.tree)
    if not (sources := [change for change in sources if change.new]):
        return set()
    committed = await versions_in(git, await last_commit(git))
    deleted = {
        change.path
        for step in steps
        if step.after
        for change in await changes_between(git, step.before.tree, step.after.tree)
        if not change.new
    }
    versions = [*remaining, *(committed.get(change.path) for change in sources)]
    versions += (each for change in (*sources, *undoing) for each in (change.old, change.new))
    blobs = await read_blobs(git, (each.blob for each in versions if each and each.is_stored))

    def find() -> set[str]:
        staying = set[bytes]().union(*(_lines(each, blobs) for each in remaining))
        going = {each.path: _lines(each.old, blobs) - _lines(each.new, blobs) for each in undoing}
        heirs: set[str] = set()
        for source in sources:
            had = _lines(source.new, blobs)
            lost = had - _lines(source.old, blobs) - staying
            uncommitted = lost - _lines(committed.get(source.path), blobs)
            found = {
                path
                for path, lines in going.items()
                if lines & uncommitted or (not source.old and 2 * len(lines & lost) > len(had))
            }
            if uncommitted and not found and not source.old and source.path in deleted:
                # It may have been packed, converted or rewritten on its way.
                found = {each.path for each in undoing if not each.new and each.path in doubted}
            heirs |= found
        return heirs

    return await asyncio.to_thread(find)


def _was_any_overwritten(top: Path, comparison: Comparison) -> bool:
    """An unrecorded file that has only grown in place, as a database does, is taken to have lost nothing."""
    before, after = comparison.before, comparison.after
    sizes, fresh = dict(map(_inode_and_size, before.stamps)), after.stamps - before.stamps
    for path in before.unrecorded & after.unrecorded:
        if (stamp := stamp_of(top, path)) in fresh and not is_generated(path) and (top / path).is_file():
            inode, size = _inode_and_size(stamp)
            if inode not in sizes or size < sizes[inode]:
                return True
    return False


def _lines(version: Version | None, blobs: Mapping[str, bytes]) -> set[bytes]:
    content = blobs.get(version.blob, b"") if version else b""
    return {line.strip() for line in content.splitlines() if _TELLING.search(line)} or {content} - {b""}


def _inode_and_size(stamp: str) -> tuple[int, int]:
    inode, size, _ = map(int, stamp.split())
    return inode, size
