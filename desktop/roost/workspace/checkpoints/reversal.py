"""Works out what taking back some steps would do to the files as they are now. It changes none of them."""

import asyncio
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from roost.model.changes import Checkpoint, Hunk, Step, UndoPlan
from roost.model.errors import RoostError
from roost.workspace.ancestry import folders_above, folders_of
from roost.workspace.checkpoints.comparing import Change, compare, notes_of, renames
from roost.workspace.checkpoints.merging import Clash, one_hunk, without
from roost.workspace.checkpoints.objects import Version, both, versions_in
from roost.workspace.checkpoints.only_copies import heirs_of_recorded, heirs_of_unrecorded
from roost.workspace.git import Git, shown
from roost.workspace.status import listed


@dataclass(frozen=True)
class Selection:
    """Its paths are as they are shown."""

    path: str | None = None
    hunk: Hunk | None = None
    kept: Collection[str] = ()


EVERYTHING = Selection()


@dataclass
class Reversal:
    changes: list[Change] = field(default_factory=list)  # from what is there now
    doubted: set[str] = field(default_factory=set)
    beyond_reach: set[str] = field(default_factory=set)
    only_copies: set[str] = field(default_factory=set)
    old_folders: set[str] = field(default_factory=set)  # they were there before, so they stay though empty
    is_known: bool = False  # the steps changed something of what was selected

    @property
    def plan(self) -> UndoPlan:
        restored = {change.path for change in self.changes if change.new}
        deleted = {change.path for change in self.changes if not change.new}
        doubted, staying = self.doubted & (restored | deleted), self.beyond_reach | self.only_copies
        groups = (restored, deleted, doubted, staying, self.only_copies)
        return UndoPlan(*(tuple(sorted(map(shown, group))) for group in groups))


async def reversal_of(
    git: Git, steps: Sequence[Step], now: Checkpoint, selection: Selection = EVERYTHING
) -> Reversal:
    """`steps` are in the order in which they happened."""
    present, (notes,) = await both(versions_in(git, now.tree), notes_of(git, now))
    reversal, kept = Reversal(), set(selection.kept)
    wanted: dict[str, Version | None] = {}
    clashes: set[str] = set()
    for step in reversed(steps):
        accounted = set(step.accounted)
        for change in await _selected(git, step, selection, reversal):
            path, reversal.is_known = change.path, True
            current = wanted.get(path, present.get(path))
            if shown(path) in kept or path in reversal.only_copies:
                continue
            if path not in present and notes.covers(path):
                reversal.beyond_reach.add(path)
                continue
            try:
                wanted[path] = await without(git, change, current)
            except Clash:
                clashes.add(path)
                continue
            if wanted[path] != current and shown(path) not in accounted:
                reversal.doubted.add(path)
    changes = (Change(path, present.get(path), version) for path, version in sorted(wanted.items()))
    reversal.changes = [
        change for change in changes if change.old != change.new and change.path not in reversal.only_copies
    ]
    reversal.beyond_reach -= {change.path for change in reversal.changes}
    if clashes:
        raise RoostError(
            f"Nothing was undone, because that would overwrite later changes to {listed(sorted(clashes))}.",
            shown("\n".join(sorted(clashes))),
        )
    while reversal.changes and (
        heirs := await heirs_of_recorded(git, steps, now, reversal.changes, reversal.doubted)
    ):
        reversal.only_copies |= heirs
        reversal.changes = [change for change in reversal.changes if change.path not in heirs]
    if obstacles := await asyncio.to_thread(_obstacles, git.folder, reversal.changes):
        raise RoostError(
            f"Nothing was undone, because that would overwrite {listed(obstacles)}.",
            shown("\n".join(obstacles)),
        )
    return reversal


async def _selected(git: Git, step: Step, selection: Selection, reversal: Reversal) -> list[Change]:
    assert step.after
    comparison = await compare(git, step.before, step.after)
    heirs = await asyncio.to_thread(heirs_of_unrecorded, git.folder, comparison, set(step.accounted))
    changes, unknown = [each for each in comparison.changes if each.path not in heirs], comparison.unknown
    reversal.only_copies |= {path for path in heirs if selection.path in (None, shown(path))}
    empty = comparison.before.empty_folders
    reversal.old_folders = empty | folders_of(empty | comparison.before.unrecorded)
    if selection.path is None:
        reversal.beyond_reach |= unknown
        return changes
    reversal.beyond_reach |= {path for path in unknown if shown(path) == selection.path}
    by_path = {change.path: change for change in changes}
    named = [path for path in by_path if shown(path) == selection.path]
    if len(named) > 1:
        raise RoostError(f"Several files are shown as {selection.path}. Undo the whole turn instead.")
    if not named:
        return []
    pairs = (pair for pair in await renames(git, step.before, step.after) if named[0] in pair)
    source, target = next((pair for pair in pairs if by_path.keys() >= set(pair)), (named[0], named[0]))
    if selection.hunk:
        return [await one_hunk(git, Change(target, by_path[source].old, by_path[target].new), selection.hunk)]
    return [by_path[path] for path in {source, target}]


def _obstacles(top: Path, changes: Sequence[Change]) -> list[str]:
    """What stands where a file would come back, or where a folder of it would."""
    going = {change.path for change in changes if not change.new}
    coming = {change.path for change in changes if change.new}
    found: set[str] = set()
    for path in (change.path for change in changes if not change.old):
        found |= coming.intersection(folders_above(path))
        way = [*reversed(list(folders_above(path))), path]
        if end := next((each for each in way if not _is_folder(top / each)), None):
            found |= {end} if os.path.lexists(top / end) else set()
        else:
            for folder, inner, names in os.walk(top / path):
                within = (Path(folder, name) for name in (*inner, *names))
                found |= {str(each.relative_to(top)) for each in within if not _is_folder(each)}
    return sorted(found - going)


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()
