"""Carries out a reversal, as a step that can be reversed in turn."""

import asyncio
from dataclasses import replace

from roost.model.changes import Checkpoint, Step
from roost.workspace.checkpoints.comparing import measured
from roost.workspace.checkpoints.objects import keep, objects_of, read_blobs, tree_with
from roost.workspace.checkpoints.replacing import replace_all
from roost.workspace.checkpoints.reversal import Reversal
from roost.workspace.git import Git


async def record(git: Git, chat: str, now: Checkpoint, reversal: Reversal) -> Step:
    """Before any file changes. Its end is worked out, so it has none of what the user types meanwhile."""
    tree = await tree_with(git, now.tree, {change.path: change.new for change in reversal.changes})
    after = replace(now, tree=tree)
    await keep(git, chat, objects_of([now, after]))
    step, _ = await measured(git, now, after)
    return step


async def restore(git: Git, reversal: Reversal) -> None:
    versions = (each for change in reversal.changes for each in (change.old, change.new))
    blobs = await read_blobs(git, (each.blob for each in versions if each))
    await asyncio.to_thread(replace_all, git.folder, reversal.changes, blobs, reversal.old_folders)
