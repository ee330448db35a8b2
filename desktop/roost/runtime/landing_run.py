"""One landing, from the commit in its worktree to the move of its target."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.chats import Chat
from roost.model.errors import Problem, RoostError
from roost.model.events import LandingLogged
from roost.model.landing import Landing, LandingStage
from roost.model.worktrees import Worktree
from roost.runtime.landing_check import CheckFailed, check_result, clear_scratch
from roost.runtime.memory.summaries import note_landing
from roost.runtime.output_log import OutputLog
from roost.runtime.parts import Parts
from roost.workspace import landed
from roost.workspace.branches import tip_of
from roost.workspace.commits import commit_all, commit_named
from roost.workspace.fast_forwards import fast_forward_whole, outwait
from roost.workspace.git import Git, shown
from roost.workspace.merges import MergeConflict
from roost.workspace.obstacles import check_way_is_clear
from roost.workspace.replay import replay
from roost.workspace.status import listed, status_of, under_way
from roost.workspace.targets import Target
from roost.workspace.updating import follow_submodules


def target_of(parts: Parts, worktree: Worktree, name: str | None) -> Target:
    if not name:
        raise RoostError(f"{worktree.branch} has no target branch. Choose one when you land it.")
    if name == worktree.branch:
        raise RoostError(f"{name} cannot be its own target.")
    return Target(parts.launcher, worktree.source, name)


def nothing_to_land(target: Target) -> RoostError:
    return RoostError(f"There is nothing to land: {target.name} already has all of this work.")


class LandingRun:
    def __init__(self, parts: Parts, tasks: Tasks, chat: Chat, landing: Landing) -> None:
        assert chat.worktree
        self.chat, self.worktree, self.state = chat, chat.worktree, landing
        self.log = OutputLog(tasks, lambda: parts.journal.announce(LandingLogged(chat.id)))
        self.cancellation = Problem("The landing was cancelled.")
        self.is_overtaken = False  # a later turn has changed files
        self._parts = parts
        self._git = Git(parts.launcher, chat.worktree.path)
        self._target = Target(parts.launcher, chat.worktree.source, landing.target)

    async def carry_out(self, message: str, earlier: Collection[asyncio.Task[None]]) -> None:
        try:
            # At once: what lands is what the user saw, whatever the chat does while it waits.
            work = await self._commit(message)
            if waiting := [each for each in earlier if not each.done()]:
                self._enter(LandingStage.QUEUED)
                await asyncio.wait(waiting)
            await self._land(work, message)
        except MergeConflict as error:
            where = f" in {listed(error.paths)}" if error.paths else ""
            problem = replace(error.problem, message=f"The work conflicts with {self._target.name}{where}.")
            self._end(LandingStage.CONFLICT, problem, conflicts=error.paths)
        except CheckFailed as error:
            self._end(LandingStage.CHECK_FAILED, error.problem)
        except RoostError as error:
            self._end(LandingStage.REFUSED, error.problem)
        except OSError as error:
            self._end(
                LandingStage.REFUSED, Problem(f"The landing failed: {error.strerror}.", shown(str(error)))
            )
        except Exception as error:
            self._end(LandingStage.REFUSED, Problem("Roost failed unexpectedly in the landing.", repr(error)))
            raise

    def cancelled(self) -> None:
        """A target that is moving goes on doing so, and the next start finds out how that ended."""
        if self.state.stage.is_open and self.state.stage is not LandingStage.MOVING:
            self._end(LandingStage.CANCELLED, self.cancellation)

    async def recover(self) -> None:
        """One that an earlier Roost left open. Nothing is run again."""
        if result := self.state.commit:
            await outwait(self.chat.id)
        with suppress(RoostError, OSError):
            await clear_scratch(self._parts, self.chat)
        if result and await self._target.has(result):
            await self._conclude(result)
            return
        if result:
            await landed.drop_receipt(self._target.git, result)
        self._end(
            LandingStage.CANCELLED, Problem("Roost ended during this landing, before the target moved.")
        )

    async def _commit(self, message: str) -> str:
        self._enter(LandingStage.COMMITTING)
        async with self._parts.writers.reserving(self.chat, "committing"):
            if commit := await commit_all(self._git, message):
                self.log.tell(f"Committed {commit[:10]} in the worktree.")
            return await commit_named(self._git, "HEAD")

    async def _land(self, work: str, message: str) -> None:
        target = self._target
        for _ in range(limits.LANDING_ROUNDS):
            self._enter(LandingStage.REPLAYING)
            tip = await target.tip()
            self.log.tell(
                f"{'Squashing' if self.state.squash else 'Replaying'} on {target.name} at {tip[:10]}."
            )
            standing = await landed.standing_of(self._git, self.worktree, work, tip)
            for commit in standing.withdrawn:
                self.log.tell(f"Leaving out {commit[:10]}, which was removed from {target.name}.")
            if not (result := await replay(self._git, standing, message, squash=self.state.squash)):
                raise nothing_to_land(target)
            await target.check_way(tip, result)  # again later, but a check may take long
            await check_result(self._parts, self.chat, result, self.log, self._enter)
            if await target.tip() == tip and await self._move(work, tip, result):
                await self._conclude(result)
                return
            self.log.tell(f"{target.name} has moved meanwhile, so the landing goes again.")
        raise RoostError(f"{target.name} moved during each of {limits.LANDING_ROUNDS} tries. Land again.")

    async def _move(self, work: str, tip: str, result: str) -> bool:
        target = self._target
        self._enter(LandingStage.MOVING, commit=result, onto=tip)
        await self._parts.journal.commit()
        await landed.write_receipt(
            target.git, work, result, f"Merge {target.name} into {self.worktree.branch}"
        )
        try:
            if await target.move(tip, result, self.chat.id, self.log.tell):
                return True
        except RoostError:
            await landed.drop_receipt(target.git, result)
            raise
        await landed.drop_receipt(target.git, result)
        return False

    async def _conclude(self, result: str) -> None:
        try:
            await self._level_worktree(result)
        except (RoostError, OSError) as error:
            self.log.tell(f"The worktree was not brought up to date. {shown(str(error))}")
        self.log.tell(f"Landed on {self._target.name} as {result[:10]}.")
        await note_landing(self._parts, self.chat, self._target.name, result)
        self._end(LandingStage.LANDED, None, commit=result, onto=self.state.onto)
        if self.is_overtaken:
            self._parts.chats.update(self.chat.id, landing=None)

    async def _level_worktree(self, result: str) -> None:
        """So that it shows nothing outstanding. The next landing does not depend on that."""
        git = self._git
        if not (receipt := await landed.receipt_of(self._target.git, result)):
            return
        work = await commit_named(git, f"{receipt}^")
        async with self._parts.writers.reserving(self.chat, f"merging {self._target.name}"):
            is_clean = not await under_way(git) and not (await status_of(git)).is_dirty
            if is_clean and await tip_of(git, "HEAD") == work:
                await check_way_is_clear(git, work, receipt, "That")
                self.log.tell(await fast_forward_whole(self._parts.launcher, git, receipt, self.chat.id))
            if await tip_of(git, "HEAD") == receipt:
                await follow_submodules(git, work, receipt, self._target.git.folder)

    def _end(self, stage: LandingStage, problem: Problem | None, **details: Any) -> None:
        self.log.announce()
        self._enter(stage, problem=problem, **details)

    def _enter(self, stage: LandingStage, **details: Any) -> None:
        self.state = Landing(stage, self.state.target, self.state.squash, **details)
        self._parts.chats.update(self.chat.id, landing=self.state)
