"""Which commits have landed, although the target has only their copies.

A landing that made copies leaves a receipt under `refs/roost/`: a merge of the original and the target's new
tip, with that tip's files. It is written first, and counts only for a target that contains that tip.
"""

from dataclasses import dataclass

from roost.model.worktrees import Worktree
from roost.workspace.branches import HEADS, tip_of
from roost.workspace.commits import contains, heads_of
from roost.workspace.differences import tree_of
from roost.workspace.git import Git
from roost.workspace.merges import joining, merged_tree
from roost.workspace.withdrawn import withdrawn

_RECEIPTS = "refs/roost/landed/"
_JOIN = "Merge what has landed"
_FAILURE = "Git cannot tell which commits have landed."


@dataclass(frozen=True)
class Standing:
    """Of some work towards its target."""

    work: str
    tip: str  # the target's
    receipts: tuple[str, ...]
    withdrawn: tuple[str, ...]  # the newest of the commits that it got from the target, now gone from there
    merge_with: str  # the tip, or a commit with its files that also descends from those and the receipts

    @property
    def excluded(self) -> list[str]:
        """Arguments for `rev-list` that leave out what the target lacks and is not to get."""
        return [f"^{each}" for each in (*self.receipts, *self.withdrawn)]

    async def has_landed(self, git: Git) -> bool:
        if await _with_parents(git, "-1", "--no-merges", self.work, f"^{self.tip}", *self.excluded):
            return False
        return await merged_tree(git, self.merge_with, self.work) == (await tree_of(git, self.tip), [])


async def standing_of(git: Git, worktree: Worktree, work: str, tip: str) -> Standing:
    ahead = await _with_parents(git, work, f"^{tip}")
    firsts = [f"--contains={each}" for each, parents in ahead.items() if ahead.keys().isdisjoint(parents)]
    if not firsts:
        return Standing(work, tip, (), (), tip)
    said = await git.must(_FAILURE, "for-each-ref", "--format=%(objectname)", *firsts, _RECEIPTS)
    receipts = [each for each in said.text.split() if await contains(git, tip, f"{each}^2")]
    lacking = [each for each in receipts if not await contains(git, work, f"{each}^2")]
    dropped = await withdrawn(git, worktree, ahead, _RECEIPTS)
    newest = sorted(dropped.difference(*(ahead[each] for each in dropped)))
    if newest:
        # Those that an update or a landing has dealt with would only give a second merge base.
        unlanded = await _with_parents(git, work, f"^{tip}", *(f"^{each}" for each in receipts))
        joins = await _with_parents(git, "--merges", f"--grep=^{_JOIN}$", work, f"^{tip}")
        settled = {each for first, *others in joins.values() if first not in ahead for each in others}
        lacking += (each for each in newest if each in unlanded and each not in settled)
    merge_with = await joining(git, await tree_of(git, tip), [tip, *lacking], _JOIN) if lacking else tip
    return Standing(work, tip, tuple(receipts), tuple(newest), merge_with)


async def fork_point(git: Git, worktree: Worktree) -> str | None:
    """The tree that its own work starts from. A merge under way counts as made."""
    heads = await heads_of(git)
    other = await tip_of(git, HEADS + worktree.target if worktree.target else worktree.base)
    if not other or not heads:
        return None
    if worktree.target:
        work = await joining(git, await tree_of(git, other), heads, "Merge") if heads[1:] else heads[0]
        other = (await standing_of(git, worktree, work, other)).merge_with
    match (await git.maybe("merge-base", "--all", other, *heads) or "").split():
        case [one, another, *_]:
            return (await merged_tree(git, one, another, "--allow-unrelated-histories"))[0]
        case [only]:
            return await tree_of(git, only)
    return None


async def _with_parents(git: Git, *revisions: str) -> dict[str, list[str]]:
    said = await git.must(_FAILURE, "rev-list", "--topo-order", "--parents", *revisions, "--")
    return {commit: parents for commit, *parents in map(str.split, said.text.splitlines())}


async def write_receipt(git: Git, work: str, result: str, message: str) -> None:
    if result != work:
        receipt = await joining(git, await tree_of(git, result), [work, result], message)
        await git.must("Git cannot record the landing.", "update-ref", _RECEIPTS + result, receipt)


async def drop_receipt(git: Git, result: str) -> None:
    await git.maybe("update-ref", "-d", _RECEIPTS + result)


async def receipt_of(git: Git, result: str) -> str | None:
    return await tip_of(git, _RECEIPTS + result)
