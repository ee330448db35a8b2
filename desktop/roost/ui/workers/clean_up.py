"""The one confirmation for deleting the stopped workers of a group or a project."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.parallel import ReadCommands
from roost.model.text import counted
from roost.model.worktrees import CommandName, ProjectCommand
from roost.ui.link import Link
from roost.ui.parallel.commands import approve
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import ShortList
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.layout import column, holding
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.scroller import Scroller
from roost.ui.widgets.text import Label, Paragraph, note
from roost.ui.wording import some_of
from roost.ui.work_dialog import WorkDialog
from roost.ui.workers.sweep import Sweep
from roost.ui.workers.words import STATES, short, summary

_WHAT_GOES = (
    "Transcripts, held messages and checkpoints go for good, so nothing of them can be resumed, undone or "
    "read by an owner. Changes to the project's files stay."
)
_MOST_NAMES = 5  # for one reason


class CleanUp(WorkDialog):
    SUBJECT = "workers"

    def __init__(self, parent: QWidget, link: Link, name: str, workers: list[Chat]) -> None:
        title = f"Clean up the workers of {name}"
        super().__init__(parent, link, self.SUBJECT, title, action="Delete", working="Deleting…")
        self._window, self._workers, self._sweep = parent, workers, Sweep(link)
        self._teardowns: dict[str, list[ProjectCommand]] = {}  # by project
        self._stayed: list[tuple[Chat, str]] = []
        self.fill(Paragraph("Looking at what can go…", tone="dim"))
        self.action_button.setEnabled(False)

    async def ask(self) -> None:
        planning = self._link.do(self._plan())
        try:
            is_done = await self.carry_out(self._delete)
        finally:
            planning.cancel()
        if not is_done:
            return
        said = f"Deleted {counted(len(self._sweep.going) - len(self._stayed), 'worker')}."
        if not (stayed := self._stayed + self._sweep.staying):
            self._link.told.emit(Fact(said, icon="circle-check", tone="dim"))
            return
        link, window = self._link, self._window
        why = {"Why": lambda: link.do(_explain(window, stayed))}
        self._link.told.emit(Fact(f"{said} {len(stayed):,} stayed.", why, "info", "dim"))
        if self._stayed:  # the confirmation did not name these
            await _explain(window, stayed)

    async def _plan(self) -> None:
        try:
            await self._sweep.plan(self._workers)
            going = {tree.path for tree in self._sweep.worktrees}
            homes = (chat for chat, _ in self._sweep.going if chat.worktree and chat.worktree.path in going)
            for project, home in {(chat.project, chat.home) for chat in homes}:
                commands = await self._link.run(ReadCommands(home))
                own = self._teardowns.setdefault(project, [])
                own += [each for each in commands if each.name is CommandName.TEARDOWN and each not in own]
        except RoostError as error:
            self.fill(Notice(error.problem))
            return
        self.fill(*self._what_goes(), *self._what_stays())
        if number := len(self._sweep.going):
            self.action_button.setText(f"Delete {counted(number, 'worker')}")
            self.action_button.setEnabled(True)
        else:
            self.action_button.hide()
            self.cancel_button.setText("Close")

    def _what_goes(self) -> Iterator[QWidget]:
        if not (chats := [chat for chat, _ in self._sweep.going]):
            yield Paragraph("No worker can be deleted now.", tone="dim")
            return
        yield Paragraph(f"To be deleted: {summary(chats).word}")
        listed = ShortList("Workers to delete", 5)
        listed.set_entries([_entry(chat) for chat in chats])
        yield Card(column(listed, margins=(4, 4, 4, 4)))
        yield note(_WHAT_GOES)
        if trees := self._sweep.worktrees:
            yield note(f"With them: {counted(len(trees), 'clean worktree')}. Branches and commits stay.")
        ignored = [
            f"{removal.worktree.branch}: {path}"
            for _, removal in self._sweep.going
            if removal.worktree
            for path in removal.ignored
        ]
        if ignored:
            yield note("These ignored files are in no commit, and go with their worktrees:", "waiting")
            yield CodeCard("Ignored files", "\n".join(ignored), 4)
        for commands in self._teardowns.values():
            for command in commands:
                yield CodeCard("Teardown, which runs in each worktree first", command.text, 3, is_named=True)

    def _what_stays(self) -> Iterator[QWidget]:
        if staying := self._sweep.staying:
            yield Paragraph(f"To stay: {counted(len(staying), 'worker')}")
            yield from _reasons(staying)

    async def _delete(self) -> None:
        def show_progress(done: int) -> None:
            self.action_button.setText(f"Deleting {done + 1:,} of {len(self._sweep.going):,}…")

        for project, commands in self._teardowns.items():
            if not await approve(self, self._link, project, commands):
                raise RoostError("Nothing was deleted, since the teardown command is not approved.")
        self._stayed = await self._sweep.carry_out(show_progress)


def _entry(chat: Chat) -> Entry:
    word, icon, tone = STATES[chat.state]
    return Entry(short(chat.title), None, word, icon, tone, chat.id)


def _reasons(stayed: list[tuple[Chat, str]]) -> Iterator[QWidget]:
    by_reason: dict[str, list[str]] = {}
    for chat, why in stayed:
        by_reason.setdefault(why, []).append(short(chat.title))
    for why, titles in by_reason.items():
        names = Label(some_of(titles, _MOST_NAMES))
        yield Card(column(names, note(why), spacing=2, margins=(12, 8, 12, 8)))


async def _explain(window: QWidget, stayed: list[tuple[Chat, str]]) -> None:
    reasons = Scroller(column(holding(column(*_reasons(stayed)))), 360)
    await inform(window, f"{counted(len(stayed), 'worker')} stayed", reasons, width=520)
