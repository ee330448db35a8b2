"""Keeps the boards of the projects in view current, whoever changes their plans."""

import time
from pathlib import PurePath

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from roost.model import limits
from roost.model.errors import Problem, RoostError
from roost.model.events import BoardChanged, Event
from roost.model.kvx import WORKFLOW
from roost.model.operations.planning import ReadBoard
from roost.model.plans import Board
from roost.ui.link import Link
from roost.ui.widgets.soon import Soon

_PAUSE_MILLISECONDS = 40  # a save or a branch switch is several changes


class PlanWatch(QObject):
    changed = Signal(str)  # this project's board, or its problem

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.boards: dict[str, Board] = {}  # as last read; current only while the project is in view
        self.problems: dict[str, Problem] = {}
        self._link = link
        self._in_view: dict[str, str | None] = {}  # by the view's name
        self._followed: dict[str, _Follower] = {}
        self._unsubscribe = link.runtime.subscribe(self._on_event)
        link.projects_changed.connect(self._on_projects_changed)

    def follow(self, view: str, project: str | None) -> None:
        """None, once that view shows no project."""
        self._in_view[view] = project
        self._settle()

    def refresh(self, project: str) -> None:
        if project in self._followed:
            self._followed[project].read_soon()

    def close(self) -> None:
        self._unsubscribe()
        self._link.projects_changed.disconnect(self._on_projects_changed)
        while self._followed:
            self._followed.popitem()[1].close()

    def take(self, project: str, found: Board | Problem) -> None:
        if isinstance(found, Problem):
            self.boards.pop(project, None)
            self.problems[project] = found
        elif found != self.boards.get(project):
            self.problems.pop(project, None)
            self.boards[project] = found
        else:
            return
        self.changed.emit(project)
        self._settle()

    def _settle(self) -> None:
        """A running plan is followed out of sight too: it may be waiting for its file to be mended."""
        running = (project for project, board in self.boards.items() if board.run and board.run.is_running)
        wanted = self._link.projects.keys() & {*self._in_view.values(), *running}
        for project in self._followed.keys() - wanted:
            self._followed.pop(project).close()
        for project in wanted - self._followed.keys():
            self._followed[project] = _Follower(self, self._link, project)

    def _on_projects_changed(self) -> None:
        for project in self._followed:  # a command may have been approved
            self.refresh(project)
        self._settle()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, BoardChanged):
            self.refresh(event.project)


class _Follower(QObject):
    def __init__(self, owner: PlanWatch, link: Link, project: str) -> None:
        super().__init__(owner)
        self._owner, self._link, self._project = owner, link, project
        self._spec = WORKFLOW
        self._reading, self._is_reading, self._is_stale = link.latest(), False, False
        self._files = QFileSystemWatcher(self)
        self._files.fileChanged.connect(self.read_soon)
        self._files.directoryChanged.connect(self.read_soon)
        self._soon = Soon(self, self._start, _PAUSE_MILLISECONDS)
        self._lapse = QTimer(self, singleShot=True)

        self._lapse.timeout.connect(self.read_soon)
        self._start()

    def read_soon(self) -> None:
        if self._is_reading:  # it is never cut short, or a busy plan would never be read
            self._is_stale = True
        else:
            self._soon.ask()

    def close(self) -> None:
        self._files.blockSignals(True)
        self._soon.stop()
        self._lapse.stop()
        self._reading.cancel()
        self.deleteLater()

    def _start(self) -> None:
        self._is_reading, self._is_stale = True, False
        self._reading.start(self._read())

    async def _read(self) -> None:
        self._watch_files()  # first, so that nothing changes unseen between the two
        found: Board | Problem
        try:
            found = await self._link.run(ReadBoard(self._project))
        except RoostError as error:
            found = error.problem
        else:
            spec = found.plan.path if found.plan else WORKFLOW
            self._is_stale, self._spec = self._is_stale or spec != self._spec, spec
            self._wake_at_lapse(found)
        self._is_reading = False
        if self._is_stale:
            self.read_soon()
        self._owner.take(self._project, found)

    def _watch_files(self) -> None:
        """Afresh each time, since a file that is saved by renaming, or checked out, is another file."""
        if watched := self._files.files() + self._files.directories():
            self._files.removePaths(watched)
        workflow, spec = PurePath(self._project, WORKFLOW), PurePath(self._project, self._spec)
        paths = dict.fromkeys(map(str, (self._project, workflow.parent, workflow, spec.parent, spec)))
        if str(workflow.parent) not in self._files.addPaths(list(paths)):
            self._files.removePath(self._project)  # it is only there to tell when spec/ appears

    def _wake_at_lapse(self, board: Board) -> None:
        self._lapse.stop()
        if board.claims:
            left = min(each.renewed_at for each in board.claims.values()) + limits.CLAIM_SECONDS - time.time()
            self._lapse.start(round(min(max(left, 1), limits.CLAIM_SECONDS) * 1000))
