"""Which commits have landed, although the target has only their copies.

A landing that made copies leaves a receipt under `refs/roost/`: a merge of the original and the target's new
tip, with that tip's files. It is written first, and counts only for a target that contains that tip.
"""

from dataclasses import dataclass

from roost.workspace.branches import tip_of
from roost.workspace.commits import contains, joining, merged_tree
from roost.workspace.differences import tree_of
from roost.workspace.git import Git

_RECEIPTS = "refs/roost/landed/"
_FAILURE = "Git cannot tell which commits have landed."


@dataclass(frozen=True)
class Standing:
    """Of some work towards its target."""

    work: str
    tip: str  # the target's
    receipts: tuple[str, ...]
    merge_with: str  # the tip, or a commit with its files that also descends from the receipts

    async def has_landed(self, git: Git) -> bool:
        excluded = (f"^{each}" for each in (self.tip, *self.receipts))
        if (await git.must(_FAILURE, "rev-list", "-1", "--no-merges", self.work, *excluded, "--")).text:
            return False
        return await merged_tree(git, self.merge_with, self.work) == (await tree_of(git, self.tip), [])


async def standing_of(git: Git, work: str, tip: str) -> Standing:
    said = await git.must(_FAILURE, "rev-list", "--parents", work, f"^{tip}", "--")
    ahead = {commit: parents for commit, *parents in map(str.split, said.text.splitlines())}
    firsts = [f"--contains={each}" for each, parents in ahead.items() if ahead.keys().isdisjoint(parents)]
    receipts = []
    if firsts:
        said = await git.must(_FAILURE, "for-each-ref", "--format=%(objectname)", *firsts, _RECEIPTS)
        receipts = [each for each in said.text.split() if await contains(git, tip, f"{each}^2")]
    merge_with = tip
    if lacking := [each for each in receipts if not await contains(git, work, f"{each}^2")]:
        merge_with = await joining(git, await tree_of(git, tip), [tip, *lacking], "Merge what has landed")
    return Standing(work, tip, tuple(receipts), merge_with)


async def write_receipt(git: Git, work: str, result: str, message: str) -> None:
    if result != work:
        receipt = await joining(git, await tree_of(git, result), [work, result], message)
        await git.must("Git cannot record the landing.", "update-ref", _RECEIPTS + result, receipt)


async def drop_receipt(git: Git, result: str) -> None:
    await git.maybe("update-ref", "-d", _RECEIPTS + result)


async def receipt_of(git: Git, result: str) -> str | None:
    return await tip_of(git, _RECEIPTS + result)
