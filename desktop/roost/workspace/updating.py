"""Bringing a worktree up to date with its target."""

import asyncio
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.branches import tip_of
from roost.workspace.checkouts import is_git_data
from roost.workspace.commits import commit_named, contains, require_identity
from roost.workspace.differences import differences
from roost.workspace.git import NO_PROMPTS, Git, shown
from roost.workspace.landed import standing_of
from roost.workspace.merges import merged_tree
from roost.workspace.obstacles import check_way_is_clear
from roost.workspace.own_merge import SIGNATURE, own_merge, unsettled
from roost.workspace.status import GITLINK, status_of
from roost.workspace.targets import Target


async def unresolved(git: Git) -> list[str]:
    """Of a merge that Roost began earlier."""
    return await unsettled(git, await status_of(git)) if await own_merge(git) else []


async def merge_target(git: Git, target: Target, worktree: Worktree) -> list[str]:
    """Into a clean worktree. Gives the paths that conflict, with which the merge stays under way."""
    work, tip = await commit_named(git, "HEAD"), await target.tip()
    other = (await standing_of(git, worktree, work, tip)).merge_with
    if await contains(git, work, other):
        return []
    if not await contains(git, tip, work):
        await require_identity(git)
    tree, _ = await merged_tree(git, work, other)
    await check_way_is_clear(git, work, tree, "The update")
    said = await git.run(
        *("-c", "rerere.enabled=false", "merge", "--quiet", "--ff", "--commit", "--no-squash", "--no-edit"),
        *("--no-autostash", "--no-overwrite-ignore", "--no-log", "--strategy=ort"),
        *(f"--message=Merge {target.name} into {worktree.branch}\n\n{SIGNATURE}", other),
        add=NO_PROMPTS,
    )
    conflicts = (await status_of(git)).conflicted if said.exit_code else []
    if not said.exit_code or await own_merge(git):
        await follow_submodules(git, work, tree, target.git.folder)
    if said.exit_code and not conflicts:
        raise RoostError(
            f"Git could not merge {target.name}.", f"{shown(said.text)}\n{said.diagnostic}".strip()
        )
    return conflicts


async def follow_submodules(git: Git, old: str, new: str, source: Path) -> None:
    """One that stayed behind would be committed later as a step back. `source` may have its new commit."""
    for each in await differences(git, old, new):
        inner = git.at(git.folder / each.path)
        is_there = each.mode == GITLINK and await asyncio.to_thread(is_git_data, inner.folder / ".git")
        if not is_there or await tip_of(inner, "HEAD") != each.old_blob:
            continue
        for remote in (str(source / each.path), "origin"):
            if not await tip_of(inner, each.blob):
                await inner.run("fetch", "--no-tags", "--", remote, each.blob, add=NO_PROMPTS)
        await inner.must(
            f"The submodule {shown(each.path)} could not move on to {each.blob[:10]}.",
            *("checkout", "--quiet", "--detach", "--no-overwrite-ignore", each.blob, "--"),
        )
        await follow_submodules(inner, each.old_blob, each.blob, source / each.path)
