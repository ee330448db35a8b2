"""What is known to have changed between two checkpoints."""

import asyncio
import re
from dataclasses import dataclass

from roost.model.changes import Checkpoint, Step
from roost.workspace.ancestry import folders_of
from roost.workspace.checkpoints.notes import Notes
from roost.workspace.checkpoints.objects import Version, both, read, read_blobs
from roost.workspace.differences import differences_in
from roost.workspace.git import Git

_DIFF = ("diff-tree", "-r", "-z", "--no-ext-diff", "--no-textconv")


@dataclass(frozen=True)
class Change:
    path: str
    old: Version | None  # None is known to be absent
    new: Version | None


@dataclass(frozen=True)
class Comparison:
    changes: list[Change]
    unknown: set[str]  # on one side they were there, but not recorded
    before: Notes
    after: Notes
    vanished: set[str]  # they were there unrecorded, and are gone


async def compare(git: Git, before: Checkpoint, after: Checkpoint) -> Comparison:
    found, (old, new) = await both(
        changes_between(git, before.tree, after.tree), notes_of(git, before, after)
    )

    def sort() -> Comparison:
        changes = []
        unknown = {path for path, _ in old.left_out.items() ^ new.left_out.items()}
        for change in found:
            if (not change.old and old.covers(change.path)) or (not change.new and new.covers(change.path)):
                unknown.add(change.path)
            else:
                changes.append(change)
        there = {change.path for change in found if change.new} | new.unrecorded | new.empty_folders
        vanished = {path for path in old.unrecorded - there - folders_of(there) if not new.covers(path)}
        return Comparison(changes, unknown, old, new, vanished)

    return await asyncio.to_thread(sort)


async def changes_between(git: Git, old: str, new: str) -> list[Change]:
    """Of two trees, as if nothing were unrecorded."""
    said = await read(git, *_DIFF, "--no-renames", old, new)

    def parse() -> list[Change]:
        return [
            Change(each.path, _version(each.old_mode, each.old_blob), _version(each.mode, each.blob))
            for each in differences_in(said)
        ]

    return await asyncio.to_thread(parse)


async def notes_of(git: Git, *checkpoints: Checkpoint) -> list[Notes]:
    blobs = await read_blobs(git, (each.notes for each in checkpoints))
    return await asyncio.to_thread(lambda: [Notes.decoded(blobs[each.notes]) for each in checkpoints])


async def renames(git: Git, before: Checkpoint, after: Checkpoint) -> list[tuple[str, str]]:
    asking = ("--find-renames", "--diff-filter=R", "--name-status")
    names = (await read(git, *_DIFF, *asking, before.tree, after.tree)).names
    return list(zip(names[1::3], names[2::3], strict=True))


async def measured(git: Git, before: Checkpoint, after: Checkpoint) -> tuple[Step, list[Change]]:
    """A renamed file counts once."""
    if before.tree == after.tree:
        return Step(before, after), []
    comparison, said = await both(
        compare(git, before, after), read(git, *_DIFF, "--find-renames", "--numstat", before.tree, after.tree)
    )

    def count() -> Step:
        lines = re.findall(r"([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0", said.text)
        known = [line for line in lines if {line[2] or line[3], line[3]} - comparison.unknown]
        added, removed = (sum(int(line[side].replace("-", "0")) for line in known) for side in (0, 1))
        return Step(before, after, len(known), added, removed)

    return await asyncio.to_thread(count), comparison.changes


def _version(mode: str, blob: str) -> Version | None:
    return Version(mode, blob) if int(mode) else None
