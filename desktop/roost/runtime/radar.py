"""Conflicts among worktrees, kept up to date by what happens in Roost. Nothing polls."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from roost.host.tasks import Tasks
from roost.model.chats import Access, Chat
from roost.model.errors import RoostError
from roost.model.events import ChatRemoved, ConflictsChanged, Event
from roost.model.items import ActionKind, Item, ItemKind
from roost.model.landing import Conflict
from roost.model.operations.landing import ListConflicts
from roost.model.worktrees import WorktreeState
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.sweep import Sweep
from roost.workspace.git import Git
from roost.workspace.records import shared_folder

_SHORTEST_REST, _LONGEST_REST = 0.2, 5.0  # seconds
_REST_FACTOR = 3  # so that busy agents in a huge repository do not keep Git running without a break
_HARMLESS = (ActionKind.READ, ActionKind.SEARCH, ActionKind.WEB)


class Radar:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._tasks = Tasks()
        self._following: asyncio.Task[None] | None = None
        self._stale: dict[str, set[str]] = {}  # by the user's checkout: its worktrees that changed
        self._sweeps: dict[Path, Sweep] = {}  # by the Git folder that a repository's checkouts share
        self._sweep_of: dict[str, Sweep] = {}  # by the user's checkout
        self._told: dict[str, ConflictsChanged] = {}
        self._seen = {chat.id: chat for chat in parts.chats if chat.worktree}
        self._unsubscribe = parts.journal.subscribe(self._on_event)
        parts.writers.on_leave = self._on_written

    async def close(self) -> None:
        self._unsubscribe()
        self._parts.writers.on_leave = lambda _: None
        await self._tasks.close()

    @handles
    async def _list(self, asked: ListConflicts) -> list[Conflict]:
        if asked.project is None:
            projects = {chat.project for chat in self._parts.chats if chat.worktree}
        else:
            projects = {(await self._parts.projects.require(asked.project))[0].folder}
        trees = [chat.worktree for chat in self._parts.chats if chat.worktree]
        sources = {
            chat.worktree.source for chat in self._parts.chats if chat.worktree and chat.project in projects
        }
        await self._update(sources, {tree.path for tree in trees})
        self._tell(even_unchanged=projects)
        found = (conflict for project in sorted(projects) for conflict in self._told[project].conflicts)
        return list(dict.fromkeys(found))

    def _on_event(self, event: Event) -> None:
        match event:
            case Item(kind=ItemKind.ACTION) if not event.status.is_open and event.action not in _HARMLESS:
                if (chat := self._seen.get(event.chat)) and chat.access is Access.WRITE:
                    self._mark(chat)
            case Chat() if event.worktree:
                before, self._seen[event.id] = self._seen.get(event.id), event
                if not before or _bearing(before) != _bearing(event):
                    self._mark(event)
            case ChatRemoved() if event.chat in self._seen:
                self._mark(self._seen.pop(event.chat))

    def _on_written(self, checkout: Path) -> None:
        """By a turn, an undo, a commit or an update. In the user's own, the target may have moved."""
        for chat in self._seen.values():
            if chat.worktree and str(checkout) in (chat.worktree.path, chat.worktree.source):
                self._mark(chat, has_changed=str(checkout) == chat.worktree.path)

    def _mark(self, chat: Chat, *, has_changed: bool = True) -> None:
        if (tree := chat.worktree) and tree.state is not WorktreeState.PLANNED:
            self._stale.setdefault(tree.source, set()).update([tree.path] * has_changed)
            if not self._following or self._following.done():
                self._following = self._tasks.start(self._follow())

    async def _follow(self) -> None:
        """Whatever changes during one update, or the rest after it, shares the next."""
        while self._stale:
            began, stale, self._stale = time.monotonic(), self._stale, {}
            await self._update(stale, set().union(*stale.values()))
            self._tell()
            rest = (time.monotonic() - began) * _REST_FACTOR
            await asyncio.sleep(max(_SHORTEST_REST, min(rest, _LONGEST_REST)))

    async def _update(self, sources: Collection[str], changed: Collection[str]) -> None:
        for source in {*sources, *(chat.worktree.source for chat in self._watched() if chat.worktree)}:
            if source not in self._sweep_of:
                with suppress(RoostError):  # the repository is gone, and its worktrees with it
                    git = Git(self._parts.launcher, source)
                    folder = await shared_folder(git)
                    sweep = self._sweeps.setdefault(folder, Sweep(git, self._parts.checkpoints))
                    self._sweep_of[source] = sweep
        for sweep in {self._sweep_of[source] for source in sources if source in self._sweep_of}:
            async with sweep.lock:
                await sweep.update(self._in(sweep), changed)

    def _watched(self) -> list[Chat]:
        """Those of trusted projects, the oldest first."""
        chats = (chat for chat in self._parts.chats if chat.project in self._parts.projects)
        return sorted((chat for chat in chats if not chat.archived), key=lambda chat: chat.created_at)

    def _in(self, sweep: Sweep) -> list[Chat]:
        """The first chat of each worktree stands for its forks."""
        first: dict[str, Chat] = {}
        for chat in self._watched():
            tree = chat.worktree
            if tree and tree.state is not WorktreeState.PLANNED and self._sweep_of.get(tree.source) is sweep:
                first.setdefault(tree.path, chat)
        # The local target may not have caught up with a merged pull request.
        return [chat for chat in first.values() if not chat.is_merged]

    def _tell(self, even_unchanged: Collection[str] = ()) -> None:
        chats, findings = self._watched(), [sweep.findings for sweep in self._sweeps.values()]
        shown = {chat.id for chat in chats}
        conflicts = [each for found in findings for each in found.conflicts if shown.issuperset(each.chats)]
        paths = {path for found in findings for path in found.mergeable}
        for project in {*self._told, *even_unchanged, *(chat.project for chat in chats)}:
            own = {chat.id: chat.worktree for chat in chats if chat.project == project and chat.worktree}
            news = ConflictsChanged(
                project,
                tuple(each for each in conflicts if not own.keys().isdisjoint(each.chats)),
                tuple(chat for chat, tree in own.items() if tree.path in paths),
            )
            if project in even_unchanged or news != self._told.get(project, ConflictsChanged(project, ())):
                self._told[project] = news
                self._parts.journal.announce(news)


def _bearing(chat: Chat) -> object:
    """What of a chat's row can change its conflicts."""
    return chat.worktree, chat.archived, chat.is_landing, chat.is_landed
