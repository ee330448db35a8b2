"""Telling a chat's changes from those that came into its worktree between its turns, as by a merge."""

from collections.abc import Collection, Sequence

from roost.workspace.checkpoints.comparing import Change, changes_between
from roost.workspace.checkpoints.merging import Clash, without
from roost.workspace.checkpoints.objects import Version, tree_with, versions_in
from roost.workspace.git import Git, shown


async def own_share(
    git: Git,
    turns: Sequence[tuple[str, str]],
    end: str,
    paths: Collection[str],
    landing: tuple[str, str] | None,
) -> tuple[str, str]:
    """Two trees that differ, at these paths, by the turns alone. Each turn is its trees before and after.

    Where the two kinds of change are entangled, the target before and after the `landing` tells.
    """
    start = turns[0][0]
    first = await versions_in(git, start)
    moved_on: dict[str, Version | None] = {}
    entangled = set()
    for (_, left), found in zip(turns, [*(before for before, _ in turns[1:]), end], strict=True):
        for change in await changes_between(git, left, found):
            if shown(path := change.path) in paths:
                backwards = Change(path, change.new, change.old)
                try:
                    moved_on[path] = await without(git, backwards, moved_on.get(path, first.get(path)))
                except Clash:
                    entangled.add(path)
    if entangled and landing:
        old, new = [await versions_in(git, commit) for commit in landing]
        moved_on |= {path: old.get(path) for path in entangled}
        end = await tree_with(git, end, {path: new.get(path) for path in entangled})
    return await tree_with(git, start, moved_on) if moved_on else start, end
