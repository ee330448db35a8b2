"""The Board page."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFocusEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from roost.model.operations.planning import StopPlan
from roost.model.plans import Board, Plan, TaskStatus
from roost.ui.board import authoring, starting
from roost.ui.board.deeds import Deeds
from roost.ui.board.overview import Overview
from roost.ui.board.tasks import Tasks
from roost.ui.chat_list import named_projects
from roost.ui.navigator import BOARD
from roost.ui.pages.frame import Header
from roost.ui.places import latest_project
from roost.ui.theme.fonts import title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, Growing, column, order_tabs, tab_stops
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.widgets.soon import Soon
from roost.ui.widgets.text import Label
from roost.ui.wording import Sign

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_NO_PLAN = (
    "A plan is a list of tasks in the project's spec/ folder.\n"
    "Agents take tasks from it, and each is checked before it counts as done."
)
_NO_TASKS = (
    "Each task says what must be true once it is done: a command that passes, symbols and changed paths."
)


class BoardPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        link, navigator = shell.link, shell.navigator
        self._link, self._navigator, self._plans = link, navigator, shell.plans
        self.project = ""
        self._vacancy: object = None  # what the placeholder says
        self._deeds = Deeds(self, link, navigator, shell.actions)
        self._projects = Dropdown("Project", self._project_entries, shell.picker)
        self._projects.icon_name = "folder"
        self._more = Dropdown("Plan", self._plan_entries, shell.picker)
        self._add = Button("Add task", lambda: link.do(self._add_task()), icon="plus")
        self._run = Button(
            "Run plan…",
            lambda: link.do(starting.run_plan(self, link, self.project)),
            style="primary",
            icon="play",
        )
        self._stop = Button("Stop", lambda: link.do(StopPlan(self.project)), icon="circle-pause")
        self._overview, self._placeholder = Overview(self, link, self._deeds), Placeholder()
        self.tasks = Tasks(link, self._deeds, shell.picker)
        header = Header(
            Label("Board", title_font()),
            self._projects,
            STRETCH,
            self._more,
            self._add,
            self._run,
            self._stop,
        )
        self._layout = column(
            header, self._overview, Growing(self.tasks), Growing(self._placeholder), spacing=0
        )
        self.setLayout(self._layout)
        self._refresh_soon = Soon(self, self._refresh)
        for changed in (
            self._plans.changed,
            self._link.checking_changed,
            link.projects_changed,
            link.agents_changed,
        ):
            changed.connect(self._on_change)
        link.chat_changed.connect(self._on_chat_changed)
        navigator.board_wanted.connect(self._turn_to)
        self.tasks.cards.chat_wanted.connect(navigator.open_chat)
        self.tasks.crowded.connect(self._on_change)
        shell.closers.callback(self.tasks.detail.dispose)

    @property
    def board(self) -> Board | None:
        return self._plans.boards.get(self.project)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh_soon.stop()
        self._plans.follow(BOARD, None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:  # the code may have been edited meanwhile
            self.tasks.detail.look_again()
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.tasks.isVisible():
            self.tasks.take_focus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs([*tab_stops(self._layout), *self.tasks.detail.stops()])  # a task's buttons come and go
        return super().focusNextPrevChild(forward)

    def _turn_to(self, project: str, task: str | None) -> None:
        if project != self.project:
            self.project = project
            self.tasks.reset()
        if task:
            self.tasks.show_task(task)
        self._refresh()

    def _on_chat_changed(self, chat_id: str) -> None:
        if not self.isVisible():
            return
        if not (chat := self._link.chats.get(chat_id)):
            self._plans.refresh(self.project)  # its claim went with it
        elif chat.task and chat.project == self.project:
            self._on_change()

    def _on_change(self) -> None:
        if self.isVisible():
            self._refresh_soon.ask()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self.project not in self._link.projects:
            self.project = latest.folder if (latest := latest_project(self._link)) else ""
            self.tasks.reset()
        self._plans.follow(BOARD, self.project)
        plan = board.plan if (board := self.board) else None
        had_focus, has_tasks = self.hasFocus(), bool(plan and plan.work)
        if not has_tasks and self.tasks.isAncestorOf(self.window().focusWidget() or self):
            self.tasks.hide()
            self.setFocus()
        self._show_header(board, plan)
        self.tasks.setVisible(has_tasks)
        self._placeholder.setVisible(not has_tasks)
        if board and plan:
            self._overview.present(board, plan)
            self.tasks.present(board)
        self._overview.setVisible(bool(plan) and not (has_tasks and self.tasks.needs_the_room))
        if not has_tasks:
            self._show_vacancy(board, plan)
        elif had_focus:
            self.tasks.take_focus()

    def _show_header(self, board: Board | None, plan: Plan | None) -> None:
        names = {project.folder: name for name, project in named_projects(self._link)}
        is_sound = bool(plan and not plan.errors)
        is_running = bool(board and board.run and board.run.is_running)
        has_work_left = any(each.status is not TaskStatus.DONE for each in (plan.work if plan else ()))
        self._projects.setText(names.get(self.project, ""))
        self._projects.setVisible(bool(self.project))
        self._more.setVisible(bool(plan))
        self._add.setVisible(is_sound)
        self._run.setVisible(is_sound and not is_running and has_work_left)
        self._stop.setVisible(is_running)

    def _show_vacancy(self, board: Board | None, plan: Plan | None) -> None:
        problem, say = self._plans.problems.get(self.project), self._placeholder.say
        vacancy = (bool(self.project), problem, bool(board), bool(plan), bool(plan and plan.errors))
        if vacancy == self._vacancy:
            return
        self._vacancy = vacancy
        draft = partial(Button, "Draft with an agent…", lambda: self._link.do(self._draft()), icon="sparkles")
        if not self.project:
            opening = Button("Open a project…", self._navigator.choose_project, style="primary")
            say(Sign("No project is open", "folder-open"), "The Board shows a project's plan.", opening)
        elif problem:
            self._placeholder.fail(problem, lambda: self._plans.refresh(self.project))
        elif not board:
            self._placeholder.wait("Reading the plan…")
        elif not plan:
            create = Button("Create a plan…", self._create, style="primary", icon="plus")
            say(Sign("No plan yet", "list-checks"), _NO_PLAN, create, draft())
        elif plan.errors:
            say(Sign("The plan cannot be read", "file-text"), "It shows here as soon as its file is mended.")
        else:
            add = Button("Add the first task…", self._add.click, style="primary", icon="plus")
            say(Sign("No tasks yet", "list-checks"), _NO_TASKS, add, draft())

    def _project_entries(self) -> Iterator[Entry]:
        for name, project in named_projects(self._link):
            choose = partial(self._turn_to, project.folder, None)
            yield Entry(name, choose, end_icon=CHOSEN * (project.folder == self.project))

    def _plan_entries(self) -> Iterator[Entry]:
        if self.board and (plan := self.board.plan):
            yield Entry("Open in the editor", partial(self._deeds.open_file, self.project, plan.path, 1))
        yield Entry("New feature…", self._create)
        yield Entry("Draft with an agent…", lambda: self._link.do(self._draft()))

    def _create(self) -> None:
        is_first = not (self.board and self.board.plan)
        self._link.do(authoring.create_plan(self, self._link, self.project, is_first=is_first))

    async def _add_task(self) -> None:
        if task := await authoring.add_task(self, self._link, self.project):
            self.tasks.show_task(task, opened=False)

    async def _draft(self) -> None:
        if chat := await authoring.draft_plan(self, self._link, self.project):
            self._navigator.open_chat(chat)
