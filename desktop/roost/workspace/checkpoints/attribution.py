"""Which of a turn's changes the agent's actions reproduce. Any other may be the user's."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from roost.host.commands.syntax import commands_in
from roost.model.changes import Checkpoint
from roost.model.items import ActionKind, Detail, FileChange, Item, ItemStatus
from roost.workspace.checkpoints.comparing import Change
from roost.workspace.checkpoints.objects import Version, read_blobs, versions_in
from roost.workspace.checkpoints.rehearsal import Recipe, Rehearsal
from roost.workspace.checkpoints.replaying import comparable, is_same, replayed
from roost.workspace.checkpoints.shell_deeds import Shell
from roost.workspace.git import Git, shown

_READINGS = 16  # of one file's edits, followed at once


async def accounted_for(
    git: Git,
    before: Checkpoint,
    changes: Sequence[Change],
    actions: Sequence[tuple[Item, Detail]],
    folder: Path,
) -> tuple[str, ...]:
    """`folder` is where the agent works."""
    if not changes or not actions:
        return ()
    versions = await versions_in(git, before.tree)

    def claimed() -> list[tuple[Change, Recipe | None]]:
        rehearsal = _rehearsed(Rehearsal(git.folder, versions), folder, actions)
        times = rehearsal.touched_at
        return [
            (change, rehearsal.files.get(change.path))
            for change in changes
            if change.path in times and _changed_at(git.folder / change.path) <= times[change.path]
        ]

    claims = await asyncio.to_thread(claimed)
    edited = [(change.new, recipe) for change, recipe in claims if recipe and recipe.steps]
    blobs = await read_blobs(git, (each.blob for pair in edited for each in pair if each and each.blob))

    def judge() -> tuple[str, ...]:
        explained = {change.path for change, recipe in claims if _gives(recipe, change.new, blobs)}
        doubted = {shown(change.path) for change in changes if change.path not in explained}
        return tuple(sorted(set(map(shown, explained)) - doubted))  # two names may be shown alike

    return await asyncio.to_thread(judge)


def _rehearsed(rehearsal: Rehearsal, folder: Path, actions: Sequence[tuple[Item, Detail]]) -> Rehearsal:
    for item, detail in sorted(actions, key=lambda action: action[0].ended_at or 0):
        rehearsal.now = item.ended_at or item.started_at
        for edit in detail.changes if item.status is ItemStatus.DONE else ():
            path = rehearsal.name_of(folder / edit.path, through_link=True)
            rehearsal.rewrite(path, edit)
            if edit.moved_to:
                rehearsal.move(path, rehearsal.name_of(folder / edit.moved_to, through_link=True))
        if item.action is ActionKind.COMMAND and item.status in (ItemStatus.DONE, ItemStatus.FAILED):
            Shell(rehearsal, folder).run(commands_in(detail.input))
    return rehearsal


def _changed_at(path: Path) -> float:
    try:
        return path.lstat().st_ctime
    except (OSError, ValueError):
        return 0


def _gives(recipe: Recipe | None, found: Version | None, blobs: Mapping[str, bytes]) -> bool:
    if not recipe:
        return not found
    if found and found.mode != recipe.mode:
        return False
    if not recipe.steps:
        return bool(found and found.blob == recipe.blob)
    texts = {os.fsdecode(blobs[recipe.blob]) if recipe.blob else None}
    for step in recipe.steps:
        readings = list(texts)[:_READINGS]
        if isinstance(step, FileChange):
            texts = {each for text in readings for each in replayed(text and comparable(text), step)}
        else:
            texts = {each for text in readings for each in step(text or "")}
    new = os.fsdecode(blobs[found.blob]) if found else None
    if not any(isinstance(step, FileChange) for step in recipe.steps):
        return new in texts
    return any(is_same(text and comparable(text), new and comparable(new)) for text in texts)
