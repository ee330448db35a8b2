"""Commits that a worktree got from its target, and that the user has since amended, rebased or reset away."""

import os
import re
from collections.abc import Collection, Mapping
from itertools import pairwise

from roost.model.worktrees import Worktree
from roost.workspace.branches import HEADS
from roost.workspace.git import Git

_FAILURE = "Git cannot tell which commits the target once had."
# A reflog's words for a commit that was made on the spot, and not just moved to.
_MADE = re.compile(
    r"commit|cherry-pick:|revert|am:|.*\((pick|reword|edit|squash|fixup|continue)\)|.*: Merge made"
)


async def withdrawn(git: Git, worktree: Worktree, ahead: Mapping[str, list[str]], receipts: str) -> set[str]:
    """Among `ahead`, the commits that the target lacks, each with its parents and before them."""
    target = HEADS + (worktree.target or "")
    former = [commit for commit, _ in await _reflog(git, target)]
    newest = ahead.keys() - {parent for parents in ahead.values() for parent in parents}
    if not (found := ahead.keys() - await _commits(git, newest, [*former, target])):
        return set()
    if worktree.base != target:  # the user chose to start from what that has
        found &= await _commits(git, found, [worktree.base, target])
    own = await _own(git, worktree, found, former, receipts)
    for commit in reversed(list(ahead)):
        if not own.isdisjoint(ahead[commit]):
            own.add(commit)
    return found - own


async def _own(
    git: Git, worktree: Worktree, commits: Collection[str], former: list[str], receipts: str
) -> set[str]:
    """What was made in the worktree, or copied from it by a landing, can land again."""
    entries = await _reflog(git.at(worktree.path), "HEAD") + await _reflog(git, HEADS + worktree.branch)
    own = {commit for commit, deed in entries if _MADE.match(deed)}
    for result, earlier in pairwise(former):
        if result in commits and await git.maybe("rev-parse", "--verify", f"{receipts}{result}^") in own:
            own |= await _commits(git, [result], [earlier])
    return own


async def _reflog(git: Git, ref: str) -> list[tuple[str, str]]:
    """The latest first."""
    said = await git.maybe("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--")
    return [line.partition(" ")[::2] for line in (said or "").split("\n") if line]


async def _commits(git: Git, tips: Collection[str], without: Collection[str]) -> set[str]:
    feed = "".join(f"{each}\n" for each in (*tips, *(f"^{each}" for each in without)))
    said = await git.must(_FAILURE, "rev-list", "--ignore-missing", "--stdin", feed=os.fsencode(feed))
    return set(said.text.split())
