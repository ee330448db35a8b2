"""A project's worktrees with their sizes, and the removal of those that have landed."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, folder_name
from roost.model.errors import Problem, RoostError
from roost.model.landing import Cleanup
from roost.model.operations.landing import PlanCleanup, RemoveWorktree
from roost.model.operations.parallel import ReadCommands
from roost.model.text import counted
from roost.model.worktrees import CommandName, ProjectCommand
from roost.ui.link import Link
from roost.ui.parallel.commands import approve
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.layout import STRETCH, column, keep_whole, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import KEEP_ENDS, Label, Paragraph, note
from roost.ui.widgets.toggles import Tick
from roost.ui.wording import byte_size
from roost.ui.work_dialog import WorkDialog

_BRANCH_WIDTH = 300  # up to this, the chat's title gives way first


class _Row(QWidget):
    def __init__(self, chat: Chat, cleanup: Cleanup, teardown: list[ProjectCommand]) -> None:
        super().__init__()
        self.cleanup, self.teardown = cleanup, teardown
        can_go = cleanup.is_landed and not cleanup.refusal
        self.tick = Tick(chat.branch or chat.title, can_go)
        self.tick.setEnabled(can_go)
        self.tick.cut = KEEP_ENDS
        keep_whole(self.tick, up_to=_BRANCH_WIDTH)
        state = "landed" if cleanup.is_landed else "not landed"
        self._state = Label(f"{state} · {byte_size(cleanup.size)}", text_font(12), "dim")
        keep_whole(self._state)
        self._below = column(spacing=4, margins=(31, 0, 0, 0))
        heading = row(self.tick, Label(chat.title, text_font(12), "dim"), STRETCH, self._state)
        self.setLayout(column(heading, self._below, spacing=2))
        self.refuse(cleanup.refusal)

    def refuse(self, problem: Problem | None) -> None:
        parts: list[QWidget] = [Notice(problem)] if problem else []
        if self.cleanup.ignored and self.tick.isEnabled():
            said = note("These ignored files are in no commit, and go with it:", "waiting")
            parts += (said, CodeCard("Ignored files", "\n".join(self.cleanup.ignored), 3))
        replace_contents(self._below, *parts)

    def show_as_removed(self) -> None:
        self.tick.setChecked(False)
        self.tick.setEnabled(False)
        self._state.setText("removed")
        self._state.setMinimumWidth(0)
        self.refuse(None)


class CleanUp(WorkDialog):
    def __init__(self, parent: QWidget, link: Link, project: str) -> None:
        title = f"Worktrees of {folder_name(project)}"
        super().__init__(parent, link, project, title, action="Remove", working="Removing…")
        self._project = project
        self._rows: list[_Row] = []
        self._total = note()
        self.fill(Paragraph("Measuring them…", tone="dim"))
        self.action_button.setEnabled(False)

    async def ask(self) -> None:
        measuring = self._link.do(self._measure())
        try:
            await self.carry_out(self._remove)
        finally:
            measuring.cancel()

    @property
    def _ticked(self) -> list[_Row]:
        return [each for each in self._rows if each.tick.isChecked()]

    async def _measure(self) -> None:
        try:
            found = await self._link.run(PlanCleanup(self._project))
            for cleanup in sorted(found, key=lambda each: (not each.is_landed, -each.size)):
                if chat := self._link.chats.get(cleanup.chat):
                    commands = await self._link.run(ReadCommands(chat.home))
                    teardown = [each for each in commands if each.name is CommandName.TEARDOWN]
                    self._rows.append(_Row(chat, cleanup, teardown))
        except RoostError as error:
            self.fill(Notice(error.problem))
            return
        for each in self._rows:
            each.tick.toggled.connect(self._sum_up)
        self.fill(*self._contents())
        self._sum_up()

    def _contents(self) -> Iterator[QWidget]:
        if not self._rows:
            yield Paragraph("This project has no worktree on the disk.", tone="dim")
            return
        yield Paragraph("Those whose work has landed can go. Their chats and branches stay.", tone="dim")
        yield from self._rows
        removable = (each for each in self._rows if each.tick.isEnabled())
        for text in dict.fromkeys(command.text for each in removable for command in each.teardown):
            yield CodeCard("Teardown, which runs in each first", text, 3, is_named=True)
        yield self._total

    def _sum_up(self) -> None:
        size = byte_size(sum(each.cleanup.size for each in self._ticked))
        freeing = f"Removing {counted(len(self._ticked), 'worktree')} frees {size}."
        self._total.setText(freeing if self._ticked else "None is ticked.")
        self.action_button.setEnabled(bool(self._ticked))

    async def _remove(self) -> None:
        rows = self._ticked
        commands = dict.fromkeys(command for each in rows for command in each.teardown)
        if not await approve(self, self._link, self._project, commands):
            raise RoostError("Nothing was removed, since the teardown command is not approved.")
        refused = 0
        for each in rows:
            try:
                await self._link.run(RemoveWorktree(each.cleanup.chat, each.cleanup.ignored))
            except RoostError as error:
                each.refuse(error.problem)
                refused += 1
            else:
                each.show_as_removed()
        if refused:
            raise RoostError(f"{counted(refused, 'worktree')} could not be removed.")
