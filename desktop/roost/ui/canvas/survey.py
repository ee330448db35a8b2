"""What the page must ask for, since no event brings it: Git's state, memory, and why a chat failed.

Asleep, it has no timer and no watch, and asks for nothing.
"""

import asyncio
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from roost.model.chats import Chat, TurnStatus
from roost.model.errors import Problem, RoostError
from roost.model.operations.parallel import CheckWorktree, Footprint, MeasureChats, ReadRepository
from roost.model.worktrees import Repository, WorktreeState
from roost.ui.canvas.faces import Face, Row
from roost.ui.canvas.prospects import Prospects
from roost.ui.link import Link
from roost.ui.workers.groups import is_put_away

_GATHER_MS, _LONGEST_REST_MS = 200, 5000
_REST_FACTOR = 3  # so that busy agents in a huge repository do not keep Git running without a break
_MEASURE_SECONDS = 2.5


class Survey(QObject):
    changed = Signal()

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self.is_awake = False
        self.repositories: dict[str, Repository | Problem | None] = {}  # a project is absent until it is read
        self.footprints: dict[str, Footprint] | None = None
        self.failures: dict[tuple[str, float | None], str] = {}  # by a chat's id and `started_at`
        self.sought: set[str] = set()  # the worktrees whose branches a finished reading has looked for
        self.unfolded: set[str] = set()
        self.at_rest: dict[str, tuple[object, Face, Row]] = {}  # workers' cards, with what each was made from
        self.prospects = Prospects(link, self)
        self.prospects.changed.connect(self.changed)
        self._link = link
        self._stale: set[str] = set()
        self._watched: dict[str, set[str]] = {}
        self._statuses: dict[str, TurnStatus] = {}
        self._drawn_workers: set[str] = set()
        self._measured_at = 0.0
        self._reading, self._measuring, self._checking = link.latest(), link.latest(), link.latest()
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._on_folder)
        self._gather = QTimer(self, singleShot=True)
        self._gather.timeout.connect(lambda: self._reading.start(self._read_stale()))
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self._tick)
        link.chat_changed.connect(self._on_chat)
        link.action_ended.connect(self._on_chat)
        link.projects_changed.connect(self.look_again)

    @property
    def chats(self) -> list[Chat]:
        """Those on the page, the oldest first."""
        known, projects = self._link.chats, self._link.projects
        shown = (chat for chat in known.values() if chat.project in projects and not is_put_away(chat, known))
        return sorted(shown, key=lambda chat: (chat.created_at, chat.id))

    @property
    def _drawn(self) -> list[Chat]:
        return [chat for chat in self.chats if not chat.worker or chat.id in self._drawn_workers]

    def set_awake(self, is_awake: bool) -> None:
        if is_awake == self.is_awake:
            return
        self.is_awake = is_awake
        self.prospects.set_awake(is_awake)
        self._wind_clock()
        self.look_again()
        if not is_awake:
            self._gather.stop()
            for work in (self._reading, self._measuring, self._checking):
                work.cancel()
            self._statuses.clear()
            self.at_rest.clear()
            self._watched.clear()
            self._watch()

    def look_again(self) -> None:
        """At everything, since anything may have happened outside Roost."""
        if self.is_awake:
            self._measuring.start(self._measure())
            self._checking.start(self._check_worktrees())
            self._mark(*self._link.projects, within=0)
            self.prospects.look_again()

    def attend_to(self, drawn: Iterable[Chat]) -> None:
        """Nothing is asked about workers that are folded away, of which there may be thousands."""
        before, self._drawn_workers = self._drawn_workers, {chat.id for chat in drawn if chat.worker}
        if self._drawn_workers - before:
            self._measuring.start(self._measure())
            self._checking.start(self._check_worktrees())

    def toggle_fold(self, project: str) -> None:
        self.unfolded ^= {project}
        self._mark(project, within=0)

    async def read(self, project: str) -> None:
        trees = (chat.worktree for chat in self.chats if chat.project == project and chat.worktree)
        made = {tree.path for tree in trees if tree.state is not WorktreeState.PLANNED}
        try:
            found = await self._link.run(ReadRepository(project, project in self.unfolded))
        except RoostError as error:
            self.repositories[project] = error.problem
            raise
        else:
            self._watched[project] = await asyncio.to_thread(_ref_folders, found) if found else set()
            self._watch()
            if _has_moved(self.repositories.get(project), found):
                self.prospects.seek_conflicts(project)
            self.repositories[project] = found
            self.sought |= made
        finally:
            self.changed.emit()

    def _on_chat(self, chat_id: str) -> None:
        if self.is_awake:
            chat = self._link.chats.get(chat_id)
            if chat and self._statuses.get(chat_id) is not chat.status:
                self._statuses[chat_id] = chat.status
                self._measuring.start(self._measure())
            self._wind_clock()
            self._mark(*([chat.project] if chat else self._link.projects))

    def _on_folder(self, folder: str) -> None:
        self._mark(*(project for project, folders in self._watched.items() if folder in folders))

    def _mark(self, *projects: str, within: int = _GATHER_MS) -> None:
        self._stale.update(projects)
        is_due = self._gather.isActive() and within
        if self.is_awake and not is_due and not self._reading.is_running:
            self._gather.start(within)

    async def _read_stale(self) -> None:
        began = time.monotonic()
        stale, self._stale = self._stale, set()
        for project in sorted(stale & self._link.projects.keys()):
            with suppress(RoostError):  # the project's own node says so
                await self.read(project)
        if self._stale:
            rest = round((time.monotonic() - began) * 1000 * _REST_FACTOR)
            self._gather.start(max(_GATHER_MS, min(rest, _LONGEST_REST_MS)))

    async def _read_failures(self) -> None:
        for chat in self._drawn:
            if chat.status is TurnStatus.FAILED and (chat.id, chat.started_at) not in self.failures:
                with suppress(RoostError):  # deleted meanwhile
                    last = await self._link.last_turn(chat)
                    problem = last.problem if last else None
                    self.failures[chat.id, chat.started_at] = problem.message if problem else ""
                    self.changed.emit()

    async def _check_worktrees(self) -> None:
        for chat in self._drawn:
            if chat.worktree:
                with suppress(RoostError):  # deleted meanwhile
                    await self._link.run(CheckWorktree(chat.id))

    async def _measure(self) -> None:
        self._measured_at = time.monotonic()
        self.footprints = {each.chat: each for each in await self._link.run(MeasureChats())}
        self.changed.emit()
        await self._read_failures()

    def _wind_clock(self) -> None:
        if not self.is_awake or all(
            each.status is not TurnStatus.RUNNING for each in self._link.chats.values()
        ):
            self._clock.stop()
        elif not self._clock.isActive():
            self._clock.start()

    def _tick(self) -> None:
        if time.monotonic() - self._measured_at > _MEASURE_SECONDS and not self._measuring.is_running:
            self._measuring.start(self._measure())
        self.changed.emit()

    def _watch(self) -> None:
        projects = self._link.projects if self.is_awake else ()
        wanted = {folder for project in projects for folder in self._watched.get(project, ())}
        watched = set(self._watcher.directories())
        if unwanted := watched - wanted:
            self._watcher.removePaths(list(unwanted))
        for folder in wanted - watched:
            self._watcher.addPath(folder)


def _has_moved(before: Repository | Problem | None, now: Repository | None) -> bool:
    """Whether a branch has. The radar hears of agents' edits by itself."""
    if not isinstance(before, Repository) or not now:
        return False
    counts = {branch.name: (branch.ahead, branch.behind) for branch in before.branches}
    return any(counts.get(each.name, (0, 0)) != (each.ahead, each.behind) for each in now.branches)


def _ref_folders(repository: Repository) -> set[str]:
    """Git replaces a ref, a HEAD or an index by renaming, which only a watch on its folder sees."""
    top = Path(repository.git_folder)
    folders = (top, *top.glob("reftable"), *top.glob("worktrees"), *top.glob("worktrees/*"))
    return {*map(str, folders), *(folder for folder, _, _ in os.walk(top / "refs" / "heads"))}
