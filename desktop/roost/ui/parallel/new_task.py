"""The New task dialog."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Prompt, folder_name
from roost.model.errors import RoostError
from roost.model.operations.parallel import AddTasks, ProposeWorktree
from roost.model.worktrees import NewWorktree
from roost.ui.composer.editor import Editor, framed
from roost.ui.link import Link
from roost.ui.parallel.task_agents import TaskAgents
from roost.ui.parallel.task_parents import TaskParents
from roost.ui.parallel.worktree_form import WorktreeForm
from roost.ui.widgets.button import Button
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.form import FormDialog, line
from roost.ui.widgets.layout import STRETCH, column, holding, replace_contents, row
from roost.ui.widgets.text import note
from roost.ui.widgets.toggles import Segments, Tick


class _Isolation(StrEnum):
    WORKTREE = "Worktree"
    SHARED = "Shared folder"
    READ_ONLY = "Read-only"


_MEANINGS = {
    _Isolation.WORKTREE: "It gets a branch and a folder of its own.",
    _Isolation.SHARED: "It writes in the project's folder, and takes turns with other chats there.",
    _Isolation.READ_ONLY: "It changes nothing. If it waits for other chats, it is their coordinator.",
}
_COORDINATOR = "This is a coordinator: it gets the final replies of the chats that it waits for."
_SUMMING_UP = (
    "Sum up the results of the tasks that you waited for: what each did, where they differ or conflict, "
    "and what is left to do."
)


class NewTask(FormDialog):
    def __init__(self, parent: QWidget, link: Link, project: str, after: tuple[str, ...], text: str) -> None:
        super().__init__(parent, "New task", link.latest(), action="Add task")
        self._link, self._project = link, project
        self._preferred = _Isolation.WORKTREE
        self._worktree: WorktreeForm | None = None
        self._proposing = link.latest()
        self._projects = Dropdown("Project", self._project_entries, self.picker)
        self._projects.icon_name = "folder"
        self._agents = TaskAgents(link, self.picker, project)
        self._isolations = Segments({each: each.value for each in _Isolation}, self._isolate)
        self._meaning, self._obstacle = note(), note()
        self._parents = TaskParents(link, self.picker)
        self._sum_up = Button("Write a prompt that sums them up", self._write_summing_up, icon="sparkles")
        self._coordinator = holding(column(note(_COORDINATOR), row(self._sum_up, STRETCH), spacing=4))
        self._auto_commit = Tick("Commit its work when it succeeds")
        self._form_holder = column()
        self._worktree_lines = holding(
            column(self._form_holder, line("Commit", row(self._auto_commit, STRETCH)), spacing=10)
        )
        self.fill(
            self._prompt_box(text),
            line("Project", row(self._projects, STRETCH)),
            line("Agent", self._agents),
            line("Waits for", self._parents),
            line("Isolation", self._isolations, self._meaning, self._coordinator, self._obstacle),
            self._worktree_lines,
        )
        self._parents.changed.connect(self._refresh)
        self._choose_project(project)
        self._parents.set_chats(link.chats[chat] for chat in after if chat in link.chats)
        self._prompt.setFocus()

    async def ask(self) -> None:
        try:
            await self.is_carried_out(self._add)
        finally:
            self._forget_worktree()

    @property
    def _isolation(self) -> _Isolation:
        is_impossible = self._preferred is _Isolation.WORKTREE and bool(self._obstacle.text())
        return _Isolation.SHARED if is_impossible else self._preferred

    def _prompt_box(self, text: str) -> QWidget:
        self._prompt = Editor("Prompt", least_lines=3)
        self._prompt.setPlaceholderText("What should be done? Shift+Enter starts a new line")
        self._prompt.set_text(text)
        self._prompt.submitted.connect(self.accept)
        return framed(self._prompt)

    def _project_entries(self) -> Iterator[Entry]:
        projects = sorted(self._link.projects.values(), key=lambda each: each.name.casefold())
        names = [each.name for each in projects]
        for each in projects:
            text = each.folder if names.count(each.name) > 1 else each.name
            choose = partial(self._choose_project, each.folder)
            yield Entry(text, choose, end_icon=CHOSEN * (each.folder == self._project))

    def _choose_project(self, project: str) -> None:
        if self._worktree and project == self._project:
            return
        self._project = project
        self._projects.setText(folder_name(project))
        self._forget_worktree()
        replace_contents(self._form_holder)
        self._obstacle.clear()
        self._parents.follow(project)
        self._proposing.start(self._propose())

    def _forget_worktree(self) -> None:
        self._proposing.cancel()
        if self._worktree:
            self._worktree.fetching.cancel()
        self._worktree = None

    async def _propose(self) -> None:
        try:
            proposal = await self._link.run(ProposeWorktree(self._project))
        except RoostError as error:
            self._obstacle.setText(error.problem.message)
        else:
            self._worktree = WorktreeForm(self, self._link, self._project, self._project, proposal)
            replace_contents(self._form_holder, self._worktree)
        self._refresh()

    def _isolate(self, isolation: _Isolation) -> None:
        self._preferred = isolation
        self._refresh()

    def _write_summing_up(self) -> None:
        if _SUMMING_UP not in (typed := self._prompt.text().strip()):
            self._prompt.set_text(f"{typed}\n\n{_SUMMING_UP}".lstrip())
        self._prompt.setFocus()

    def _refresh(self) -> None:
        isolation, has_parents = self._isolation, bool(self._parents.chats)
        is_read_only = isolation is _Isolation.READ_ONLY
        self._isolations.light(isolation)
        self._isolations.buttons[_Isolation.WORKTREE].setEnabled(not self._obstacle.text())
        self._obstacle.setVisible(bool(self._obstacle.text()))
        self._meaning.setText(_MEANINGS[isolation])
        self._meaning.setVisible(not (is_read_only and has_parents))
        self._coordinator.setVisible(is_read_only and has_parents)
        self._worktree_lines.setVisible(isolation is _Isolation.WORKTREE and self._worktree is not None)
        self._agents.follow(self._project, is_read_only)
        if self._worktree:
            self._worktree.follow_parents(has_parents)

    async def _add(self) -> None:
        if not (text := self._prompt.text().strip()):
            self._prompt.setFocus()
            raise RoostError("Say what the task should do.")
        isolation, wish = self._isolation, None
        if isolation is _Isolation.WORKTREE:
            wanted = await self._worktree.confirmed() if self._worktree else NewWorktree()  # not proposed yet
            wish = replace(wanted, auto_commit=self._auto_commit.isChecked())
        after = tuple(chat.id for chat in self._parents.chats)
        is_read_only = isolation is _Isolation.READ_ONLY
        await self._link.run(
            AddTasks(Prompt(text), self._project, self._agents.choices, wish, is_read_only, after)
        )
