"""Replaying work on its target's tip. Only objects are written: no ref moves, and nothing is left half done.

The files are always those of one merge of the whole, so a conflict that was resolved stays resolved.
"""

import asyncio
import os
from dataclasses import dataclass, replace

from roost.model.errors import RoostError
from roost.workspace.checkpoints.objects import Version, tree_with
from roost.workspace.commits import contains, encoded, require_identity, signs
from roost.workspace.differences import differences, tree_of
from roost.workspace.git import Git, shown
from roost.workspace.landed import Standing
from roost.workspace.merges import STAND_IN, MergeConflict, merged_tree
from roost.workspace.own_merge import gaining_own_markers
from roost.workspace.status import listed
from roost.workspace.temporary import temporary_folder

_FAILURE = "Git could not replay the commits."
_FIELDS = ("%H", "%P", "%an", "%ae", "%ad", "%B")


@dataclass(frozen=True)
class _Original:
    id: str
    parent: str  # empty for a first commit
    name: str
    email: str
    date: str
    message: str

    @property
    def author(self) -> dict[str, str]:
        fields = {"NAME": self.name, "EMAIL": self.email, "DATE": f"@{self.date}"}
        return {f"GIT_AUTHOR_{field}": value for field, value in fields.items()}


@dataclass(frozen=True)
class _Copy:
    tree: str
    message: str
    author: dict[str, str]  # empty for the user


async def replay(git: Git, standing: Standing, message: str, *, squash: bool) -> str | None:
    """The target's next tip, or None if the work would change nothing there."""
    goal, conflicts = await merged_tree(git, standing.merge_with, standing.work)
    if conflicts:
        raise MergeConflict(conflicts, shown("\n".join(conflicts)))
    if goal == (start := await tree_of(git, standing.tip)):
        return None
    if marked := await gaining_own_markers(git, start, goal):
        raise RoostError(f"Nothing was landed, because of unresolved conflicts in {listed(marked)}.")
    if not squash and await _is_straight_ahead(git, standing):
        return standing.work
    await require_identity(git)
    originals = await _originals(git, standing)
    if squash:
        copies = [await _squashed(git, originals, goal, message)]
    else:
        copies = await _copies(git, originals, start, goal)
        if not copies or copies[-1].tree != goal:  # what was changed in a merge commit
            copies.append(_Copy(goal, encoded(message).decode(), {}))
    tip, signing = standing.tip, ["--gpg-sign"] if await signs(git) else []
    for copy in copies:
        said = await git.must(
            f"Git could not {'sign' if signing else 'make'} the commit.",
            *("-c", "i18n.commitEncoding=UTF-8", "commit-tree", *signing, "-p", tip, copy.tree),
            feed=os.fsencode(copy.message),
            add=copy.author,
        )
        tip = said.text
    return tip


async def _is_straight_ahead(git: Git, standing: Standing) -> bool:
    if standing.receipts or standing.withdrawn or not await contains(git, standing.work, standing.tip):
        return False
    merges = await git.must(_FAILURE, "rev-list", "-1", "--merges", standing.work, f"^{standing.tip}", "--")
    return not merges.text


async def _originals(git: Git, standing: Standing) -> list[_Original]:
    """Oldest first, without those whose change the target has by another way."""
    said = await git.must(
        _FAILURE,
        *("rev-list", "--reverse", "--topo-order", "--no-merges", "--right-only", "--cherry-pick"),
        *("--no-commit-header", "--encoding=UTF-8", "--date=raw", f"--format={'%x00'.join(_FIELDS)}%x00"),
        *(f"{standing.tip}...{standing.work}", *standing.excluded, "--"),
    )
    fields = said.names
    rows = (fields[at : at + len(_FIELDS)] for at in range(0, len(fields), len(_FIELDS)))
    return [_Original(commit.strip(), *rest) for commit, *rest in rows]


async def _copies(git: Git, originals: list[_Original], tree: str, goal: str) -> list[_Copy]:
    copies: list[_Copy] = []
    resolver = None
    for original in originals:
        # With the original's parent as the merge base, a merge is a cherry-pick.
        parent = ("-p", original.parent) if original.parent else ()
        so_far = await git.must(_FAILURE, "commit-tree", *parent, "-m", "Replay", tree, add=STAND_IN)
        picked, conflicts = await merged_tree(git, so_far.text, original.id, "--allow-unrelated-histories")
        if conflicts:
            picked = await _resolved(git, picked, set(conflicts), goal)
        if picked != tree:
            resolver = len(copies) if conflicts else resolver
            copies.append(_Copy(tree := picked, original.message, original.author))
        elif resolver is not None:  # its change came early, with that resolution
            earlier = copies[resolver]
            copies[resolver] = replace(earlier, message=f"{earlier.message}\n{original.message}")
    return copies


async def _resolved(git: Git, tree: str, conflicts: set[str], goal: str) -> str:
    changes = (each for each in await differences(git, tree, goal) if each.path in conflicts)
    return await tree_with(git, tree, {each.path: Version(each.mode, each.blob) for each in changes})


async def _squashed(git: Git, originals: list[_Original], tree: str, message: str) -> _Copy:
    """It has the first commit's author. The other messages and authors follow its own message."""
    messages = dict.fromkeys(each.strip() for each in (message, *(each.message for each in originals)))
    _, *others = dict.fromkeys(f"Co-authored-by: {each.name} <{each.email}>" for each in originals) or [""]
    text = "\n\n".join([*messages, "\n".join(others)])
    async with temporary_folder() as folder:
        file = folder / "message"
        await asyncio.to_thread(file.write_bytes, encoded(text))
        said = await git.run("hook", "run", "--ignore-missing", "commit-msg", "--", str(file))
        if said.exit_code != 0:
            raise RoostError("A Git hook rejected the message of the squashed commit.", said.diagnostic)
        text = os.fsdecode(await asyncio.to_thread(file.read_bytes))
    return _Copy(tree, text, originals[0].author if originals else {})
