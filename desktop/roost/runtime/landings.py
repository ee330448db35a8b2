"""The landing queue: one landing at a time in a repository, in the order of asking."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass, replace
from pathlib import Path

from roost.host.tasks import Tasks
from roost.model import limits
from roost.model.chats import Chat
from roost.model.errors import Problem, RoostError
from roost.model.events import ChatRemoved, Event
from roost.model.landing import Landing, LandingStage
from roost.model.operations.landing import CancelLanding, Land, ReadLandingLog
from roost.model.worktrees import CommandName, Worktree
from roost.runtime.file_changes import FileChanges
from roost.runtime.handlers import handles
from roost.runtime.handover import commit_message
from roost.runtime.landing_run import LandingRun, nothing_to_land, target_of
from roost.runtime.parts import Parts
from roost.runtime.places import idle_worktree, present_folder
from roost.runtime.project_commands import approved_command
from roost.runtime.worktrees import refuse_if_missing
from roost.workspace.branches import current_branch
from roost.workspace.commits import commit_named, committable
from roost.workspace.git import Git
from roost.workspace.landed import standing_of
from roost.workspace.records import shared_folder
from roost.workspace.targets import Target


@dataclass(frozen=True)
class _Entry:
    run: LandingRun
    task: asyncio.Task[None]
    repository: Path | None  # None for one that an earlier Roost left, for which all wait


class Landings:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._latest: dict[str, _Entry] = {}  # by chat
        self._file_changes = FileChanges(parts, self._outdate)
        self._tasks = Tasks()
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    async def start(self) -> None:
        for chat in tuple(self._parts.chats):
            if chat.landing and chat.is_landing:
                run = LandingRun(self._parts, self._tasks, chat, chat.landing)
                self._begin(run, run.recover(), None)
        await self._wait_briefly()

    async def close(self) -> None:
        self._unsubscribe()
        self._file_changes.close()
        for entry in self._latest.values():
            entry.run.cancellation = Problem("Roost quit during this landing.")
            if entry.run.state.stage is not LandingStage.MOVING:
                entry.task.cancel()
        await self._wait_briefly()
        await self._tasks.close()

    @handles
    async def _land(self, land: Land) -> None:
        parts = self._parts
        worktree = idle_worktree(parts, land.chat)
        chat = parts.chats[land.chat]
        await parts.projects.require_for(chat)
        await present_folder(parts, chat)
        target = target_of(parts, worktree, (land.target or "").strip() or worktree.target)
        async with parts.worktrees.holding(chat.id) as worktree:  # it may be on its way out
            refuse_if_missing(worktree, chat.id)
            await self._check(chat, replace(worktree, target=target.name), target)
            repository = await shared_folder(target.git)
            worktree = replace(idle_worktree(parts, chat.id), target=target.name)
            for each in parts.chats.sharing(worktree):
                parts.chats.update(each.id, worktree=worktree)
            landing = Landing(LandingStage.QUEUED, target.name, land.squash)
            run = LandingRun(parts, self._tasks, parts.chats.update(chat.id, landing=landing), landing)
            earlier = [each.task for each in self._latest.values() if each.repository in (None, repository)]
            message = commit_message(chat, land.message.strip())
            self._begin(run, run.carry_out(message, earlier), repository)
        await parts.journal.settled()

    @handles
    async def _cancel(self, cancel: CancelLanding) -> None:
        chat = self._parts.chats[cancel.chat]
        if not chat.is_landing:
            raise RoostError(f"“{chat.title}” is not landing.")
        entry = self._latest[chat.id]
        if entry.run.state.stage is LandingStage.MOVING:
            raise RoostError(f"It is too late to cancel: {entry.run.state.target} is already moving.")
        if not entry.task.cancelling():
            entry.task.cancel()
        await asyncio.wait([entry.task])
        await self._parts.journal.settled()

    @handles
    async def _log(self, read: ReadLandingLog) -> str:
        entry = self._latest.get(self._parts.chats[read.chat].id)
        return entry.run.log.text if entry else ""

    async def _check(self, chat: Chat, worktree: Worktree, target: Target) -> None:
        git, tip = Git(self._parts.launcher, worktree.path), await target.tip()
        if await current_branch(git) == target.name:
            raise RoostError(f"The worktree has switched to {target.name}, which is its target.")
        for name in (CommandName.CHECK, CommandName.SETUP):
            await approved_command(self._parts, chat, name)
        await target.idle_checkout()
        status, is_merging = await committable(git)
        if not status.is_dirty and not is_merging:
            standing = await standing_of(git, worktree, await commit_named(git, "HEAD"), tip)
            if await standing.has_landed(git):
                raise nothing_to_land(target)

    def _begin(self, run: LandingRun, work: Coroutine[None, None, None], repository: Path | None) -> None:
        task = self._tasks.start(work)
        task.add_done_callback(lambda _: run.cancelled())
        self._latest[run.chat.id] = _Entry(run, task, repository)

    async def _wait_briefly(self) -> None:
        """A fast-forward takes a moment, unless a hook holds it up."""
        if tasks := [each.task for each in self._latest.values()]:
            await asyncio.wait(tasks, timeout=limits.GIT_LOCK_SECONDS)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ChatRemoved):
            self._latest.pop(event.chat, None)

    def _outdate(self, chat_id: str) -> None:
        """Its files have changed, so its last landing no longer tells how they stand."""
        chats = self._parts.chats
        worktree = chats[chat_id].worktree if chat_id in chats else None
        for chat in chats.sharing(worktree) if worktree else ():
            if chat.is_landing:
                self._latest[chat.id].run.is_overtaken = True
            else:
                chats.update(chat.id, landing=None)
