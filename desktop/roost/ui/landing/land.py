"""The Land dialog: where to, in what shape, and after which check."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.landing import CommitPlan
from roost.model.operations.landing import Land, ListConflicts, PlanCommit
from roost.model.operations.parallel import ProposeWorktree, ReadCommands
from roost.model.text import counted
from roost.model.worktrees import CommandName, ProjectCommand, Worktree
from roost.ui.canvas.outlook import Outlook
from roost.ui.landing.message import MessageBox
from roost.ui.landing.progress import LandingProgress
from roost.ui.landing.update import update
from roost.ui.landing.wording import has_failed
from roost.ui.link import Link
from roost.ui.parallel.commands import approve
from roost.ui.widgets.button import Button
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.form import line
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.text import note
from roost.ui.widgets.toggles import Segments
from roost.ui.work_dialog import WorkDialog

_NEEDED = (CommandName.SETUP, CommandName.CHECK)


async def land(parent: QWidget, link: Link, chat: Chat) -> None:
    landing = link.chats.get(chat.id, chat).landing
    has_one_to_show = bool(landing and (landing.stage.is_open or has_failed(landing)))
    while has_one_to_show or await _is_started(parent, link, link.chats.get(chat.id, chat)):
        if not await LandingProgress(parent, link, chat).is_wanted_again():
            return
        has_one_to_show = False


async def _is_started(parent: QWidget, link: Link, chat: Chat) -> bool:
    if not chat.worktree:
        raise RoostError("Only a worktree can be landed. This chat works in your own checkout: commit there.")
    plan, proposal, commands = await asyncio.gather(
        link.run(PlanCommit(chat.id)), link.run(ProposeWorktree(chat.home)), link.run(ReadCommands(chat.home))
    )
    needed = [command for command in commands if command.name in _NEEDED]
    form = _LandForm(parent, link, chat, chat.worktree, plan, proposal.bases, needed)
    looking = link.do(form.watch_radar())
    try:
        is_started = await form.carry_out(form.start)
    finally:
        looking.cancel()
    if form.wants_update:
        await update(parent, link, chat)
    return is_started


class _LandForm(WorkDialog):
    def __init__(
        self,
        parent: QWidget,
        link: Link,
        chat: Chat,
        worktree: Worktree,
        plan: CommitPlan,
        branches: Sequence[str],
        commands: Sequence[ProjectCommand],
    ) -> None:
        way_out, title = Button("Update from target", icon="refresh-cw"), f"Land {worktree.branch}"
        super().__init__(parent, link, chat.id, title, action="Land", working="Starting…", others=[way_out])
        self._update, self._saved_target = way_out, worktree.target
        self._update.clicked.connect(self._leave_to_update)
        self.wants_update = False
        self._chat, self._plan, self._commands = chat, plan, commands
        self._branches = [branch for branch in branches if branch != worktree.branch]
        self._targets = Dropdown("Target", self._target_entries, self.picker)
        self._targets.icon_name = "git-branch"
        self._shapes = Segments({False: "Replay", True: "Squash"}, self._shape)
        self._meaning, self._warning = note(), note(tone="waiting")
        self._message = MessageBox("Commit message", plan.message, self.accept, "lands")
        self._message_line = line("Message", self._message)
        self.fill(
            line("Onto", row(self._targets, STRETCH), self._warning),
            line("Commits", self._shapes, self._meaning),
            self._message_line,
            *self._command_lines(),
        )
        self._aim_at(worktree.target)
        self._shape(bool(chat.landing and chat.landing.squash))
        if self._has_message:
            self._message.setFocus()

    async def start(self) -> None:
        if not self._target:
            self._targets.setFocus()
            raise RoostError("Choose the branch to land on.")
        message = self._message.required() if self._has_message else ""
        if not await approve(self, self._link, self._chat.project, self._commands):
            raise RoostError("Nothing was landed, since the project's command is not approved.")
        await self._link.run(Land(self._chat.id, self._is_squash, message, self._target))

    async def watch_radar(self) -> None:
        with suppress(RoostError):  # the landing itself says what is wrong
            await self._link.run(ListConflicts(self._chat.project))
            self._warn()

    def _warn(self) -> None:
        clashes = Outlook.of(self._chat, self._link).clashes
        clash = next((each for each in clashes if each.is_with_target and each.other == self._target), None)
        if clash:
            self._warning.setText(f"This work conflicts {clash.in_words}. Update from target first.")
        self._warning.setVisible(clash is not None)
        self._update.setVisible(clash is not None and self._target == self._saved_target)

    def _leave_to_update(self) -> None:
        if not self._is_working:
            self.wants_update = True
            self.reject()

    @property
    def _has_message(self) -> bool:
        return self._is_squash or bool(self._plan.files)

    def _command_lines(self) -> Iterator[QWidget]:
        texts = {command.name: command.text for command in self._commands}
        if setup := texts.get(CommandName.SETUP):
            yield line("Set-up", CodeCard("Set-up command", setup, 3))
        if check := texts.get(CommandName.CHECK):
            said = "It runs on the result, in a scratch worktree. The target moves only if it passes."
            yield line("Check", CodeCard("Check command", check, 3), note(said))
        else:
            said = 'None, so the work lands untested. To add one, put check = "make test" in .roost.toml.'
            yield line("Check", 5, note(said, "waiting"))

    def _target_entries(self) -> Iterator[Entry]:
        for branch in self._branches:
            yield Entry(branch, partial(self._aim_at, branch), end_icon=CHOSEN * (branch == self._target))
        if not self._branches:
            yield Entry("This repository has no other branch")

    def _aim_at(self, target: str | None) -> None:
        self._target = target
        self._targets.setText(target or "Choose a branch")
        self._warn()

    def _shape(self, is_squash: bool) -> None:
        self._is_squash = is_squash
        files = counted(len(self._plan.files), "uncommitted file") * bool(self._plan.files)
        if is_squash:
            meaning = "All of its work lands as one commit." + f" That includes {files}." * bool(files)
        elif files:
            meaning = f"A commit is made of {files}. Any earlier commits land first."
        else:
            meaning = "Its commits land one by one."
        self._shapes.light(is_squash)
        self._meaning.setText(meaning)
        self._message_line.setVisible(self._has_message)
