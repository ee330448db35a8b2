"""Trial merges of worktrees as they stand. They add unreferenced objects, and touch nothing else."""

import asyncio
from collections import ChainMap
from dataclasses import dataclass

from roost.host.child import Finished
from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.commits import heads_of
from roost.workspace.git import Git, shown
from roost.workspace.landed import standing_of
from roost.workspace.merges import STAND_IN

_AT_ONCE = 3
# With a fixed author and date, the same work is the same commit.
_NOBODY = STAND_IN | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2100000000 +0000")


@dataclass(frozen=True)
class Work:
    """All that a worktree holds, committed or not."""

    tree: str
    parents: tuple[str, ...]  # two in the middle of a merge
    unresolved: tuple[str, ...] = ()  # the paths that such a merge still waits for


@dataclass(frozen=True)
class Trial:
    """Of some work against its target."""

    commit: str
    fork: str | None = None  # the last commit that is not its own
    conflicts: tuple[str, ...] | None = None  # Git names no file for a few, such as a folder split in two
    is_landed: bool = False  # merging it would change nothing


async def work_of(git: Git, tree: str) -> Work:
    parents = await heads_of(git)
    if len(parents) < 2:
        return Work(tree, parents)
    said = await git.must(f"Git cannot read {git.folder}.", "ls-files", "-z", "--unmerged")
    return Work(tree, parents, tuple({shown(line.partition("\t")[2]) for line in said.names}))


class Trials:
    """Of one repository. Every question is about object ids, so an answer holds for ever."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._slots = asyncio.Semaphore(_AT_ONCE)
        # What this round has used, and then what the last one did.
        self._answers: ChainMap[tuple[str, ...], Finished] = ChainMap()
        self._targets: ChainMap[tuple[str, tuple[str, ...], str], str] = ChainMap()

    def begin_round(self) -> None:
        """Each asks all that it needs, so an answer that the last did not use is about work that is gone."""
        self._answers = ChainMap({}, self._answers.maps[0])
        self._targets = ChainMap({}, self._targets.maps[0])

    def forget_commits(self) -> None:
        """The user's `git gc` may have pruned those made here."""
        kept = {ask: said for ask, said in self._answers.items() if ask[0] != "commit-tree"}
        self._answers, self._targets = ChainMap({}, kept), ChainMap()

    async def standing(self, worktree: Worktree, work: Work, tip: str | None) -> Trial:
        commit = await self._commit(work.tree, *work.parents)
        if not tip:
            return Trial(commit)
        tree = await self._tree(tip)
        key = (worktree.path, work.parents, tip)
        # It also descends from what has landed as copies.
        target = self._targets.get(key) or (await standing_of(self.git, worktree, commit, tip)).merge_with
        self._targets[key] = target
        merged, conflicts = await self._merge(commit, target)
        if work.unresolved:
            conflicts = tuple(sorted({*work.unresolved, *(conflicts or ())}))
        fork = await self._fork(target, *work.parents)
        return Trial(commit, fork, conflicts, is_landed=merged == tree and conflicts is None)

    async def between(self, one: Trial, other: Trial) -> tuple[str, ...]:
        """The paths in which their own changes conflict."""
        _, paths = await self._merge(one.commit, other.commit)
        if not (paths and one.fork and other.fork and one.fork != other.fork):
            return paths or ()
        # They left the target at different commits, and what lies between is neither one's doing.
        # So the older one's changes move to where the newer one began, and meet it there.
        forks = [(one.fork, one.commit), (other.fork, other.commit)]
        if await self._fork(one.fork, other.fork) == other.fork:
            forks.reverse()
        (old_fork, older), (new_fork, newer) = forks
        moved, _ = await self._merge(older, await self._commit(await self._tree(new_fork), old_fork))
        _, own = await self._merge(await self._commit(moved, new_fork), newer)
        return tuple(path for path in paths if path in (own or ()))

    async def _merge(self, one: str, other: str) -> tuple[str, tuple[str, ...] | None]:
        said = await self._ask(
            *("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", *sorted((one, other)))
        )
        tree, *names = said.names
        # A file that meets a folder of its name is moved aside, and named after its side.
        paths = {shown(name.removesuffix(f"~{one}").removesuffix(f"~{other}")) for name in names}
        return tree, tuple(sorted(paths)) if said.exit_code else None

    async def _commit(self, tree: str, *parents: str) -> str:
        named = (word for parent in dict.fromkeys(parents) for word in ("-p", parent))
        return (await self._ask("commit-tree", "--no-gpg-sign", "-m", "Trial", *named, tree)).text

    async def _tree(self, commit: str) -> str:
        return (await self._ask("rev-parse", "--verify", f"{commit}^{{tree}}")).text

    async def _fork(self, commit: str, *others: str) -> str:
        """Empty if they have nothing in common."""
        return (await self._ask("merge-base", commit, *others)).text

    async def _ask(self, *arguments: str) -> Finished:
        if not (said := self._answers.get(arguments)):
            async with self._slots:
                said = await self.git.run(*arguments, add=_NOBODY)
            if said.exit_code not in (0, 1) or not (said.output or arguments[0] == "merge-base"):
                raise RoostError("Git could not try a merge.", said.diagnostic)
        self._answers[arguments] = said
        return said
