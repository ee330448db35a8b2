"""One repository's worktrees as the radar last saw them, and how they stand to each other."""

import asyncio
import logging
from collections.abc import Collection, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import TypeVar

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.landing import Conflict
from roost.model.worktrees import Worktree
from roost.runtime.checkpoints import Checkpoints
from roost.workspace.branches import HEADS, tip_of
from roost.workspace.git import Git
from roost.workspace.trials import Trial, Trials, Work, work_of
from roost.workspace.worktrees import is_present

log = logging.getLogger(__name__)

T = TypeVar("T")

_AT_ONCE = 3


@dataclass(frozen=True)
class Findings:
    conflicts: tuple[Conflict, ...] = ()
    mergeable: tuple[str, ...] = ()  # the paths of worktrees


class Sweep:
    def __init__(self, git: Git, checkpoints: Checkpoints) -> None:
        self.lock = asyncio.Lock()
        self.findings = Findings()
        self._trials = Trials(git)
        self._checkpoints = checkpoints
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._works: dict[str, Work | None] = {}  # by path; None for one that cannot be read
        self._has_failed = False

    async def update(self, chats: Sequence[Chat], changed: Collection[str]) -> None:
        """`chats` has one for each worktree. Only those at the changed paths, and new ones, are read."""
        trees = {chat.id: chat.worktree for chat in chats if chat.worktree}
        known = {path: work for path, work in self._works.items() if path not in changed}
        unread = [tree for tree in trees.values() if tree.path not in known]
        read = await self._each(map(self._read, unread))
        known |= {tree.path: work for tree, work in zip(unread, read, strict=True)}
        self._works = {tree.path: known[tree.path] for tree in trees.values()}
        self._has_failed = False
        self._trials.begin_round()
        self.findings = await self._compare(trees)
        if self._has_failed:
            self._trials.forget_commits()
            self.findings = await self._compare(trees)

    async def _read(self, worktree: Worktree) -> Work | None:
        async with self._slots:
            if not await asyncio.to_thread(is_present, worktree):
                return None
            tree = await self._checkpoints.as_committed(Path(worktree.path))
            return await work_of(self._trials.git.at(worktree.path), tree)

    async def _compare(self, trees: dict[str, Worktree]) -> Findings:
        targets = {tree.target for tree in trees.values() if tree.target}
        tips: dict[str | None, str | None] = {
            name: await tip_of(self._trials.git, HEADS + name) for name in targets
        }

        async def stand(tree: Worktree) -> Trial | None:
            if not (work := self._works[tree.path]):
                return None
            return await self._trials.standing(tree, work, tips.get(tree.target))

        found = zip(trees, await self._each(map(stand, trees.values())), strict=True)
        live = {chat: standing for chat, standing in found if standing and not standing.is_landed}
        pairs = list(combinations(live, 2))
        clashes = await self._each(self._trials.between(live[one], live[other]) for one, other in pairs)
        conflicts = [Conflict(pair, paths) for pair, paths in zip(pairs, clashes, strict=True) if paths]
        mergeable = []
        for chat, standing in live.items():
            if standing.conflicts is not None:
                conflicts.append(Conflict((chat,), standing.conflicts, trees[chat].target))
            elif standing.fork:
                mergeable.append(trees[chat].path)
        return Findings(tuple(conflicts), tuple(mergeable))

    async def _each(self, works: Iterable[Coroutine[None, None, T]]) -> list[T | None]:
        """At once. Cancelled, it waits for them all, so that none runs on."""
        started = [asyncio.create_task(work) for work in works]
        await asyncio.gather(*started, return_exceptions=True)
        return [self._or_none(task) for task in started]

    def _or_none(self, task: asyncio.Task[T]) -> T | None:
        """A worktree that is broken, or just going, must not hide the others."""
        try:
            return task.result()
        except (RoostError, OSError) as error:
            log.info("The radar passed over a worktree: %s", error)
            self._has_failed = True
            return None
