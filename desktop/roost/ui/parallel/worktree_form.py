"""What a new worktree will be: its branch, its base, its ignored files and its set-up."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from roost.model.errors import RoostError
from roost.model.operations.parallel import ApproveCommand, FetchDefaultBranch
from roost.model.worktrees import NewWorktree, Proposal
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import FormDialog, line
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import Label, note
from roost.ui.widgets.toggles import Tick

_TICKS_IN_A_ROW = 2


class WorktreeForm(QWidget):
    def __init__(self, dialog: FormDialog, link: Link, project: str, folder: str, proposal: Proposal) -> None:
        super().__init__()
        self._dialog, self._link, self._proposal = dialog, link, proposal
        self._project, self._folder = project, folder
        self._base = ""  # HEAD
        self._fetched = ""
        self._has_parents = False
        self._command: QWidget | None = None
        self.fetching = link.latest()
        self.branch = Field("Named from the prompt", "Branch")
        self.branch.setFont(code_font(12))
        self.branch.returnPressed.connect(dialog.accept)
        self._bases = Dropdown("Start from", self._base_entries, dialog.picker)
        self._landing, self._base_note = Label(font=text_font(12), tone="dim"), note()
        self._ticks = {path: Tick(path) for path in proposal.offered}
        start = line("Start from", row(self._bases, self._landing, STRETCH, spacing=10), self._base_note)
        self.setLayout(
            column(line("Branch", self.branch), start, *self._copies(), *self._setup(), spacing=10)
        )
        self._show_base()

    def follow_parents(self, has_parents: bool) -> None:
        self._has_parents = has_parents
        self._show_base()

    async def confirmed(self) -> NewWorktree:
        """Approves the set-up if it is in view. One that is scrolled away is asked about in the chat."""
        if self.fetching.is_running:
            raise RoostError("The default branch is still being fetched. Wait, or choose another base.")
        proposal = self._proposal
        is_in_view = self._command and self._command.visibleRegion().boundingRect() == self._command.rect()
        if proposal.setup and not proposal.is_setup_approved and is_in_view:
            await self._link.run(ApproveCommand(self._project, proposal.setup))
        ticked = (path for path, tick in self._ticks.items() if tick.isChecked())
        return NewWorktree(self.branch.text().strip(), self._base, (*proposal.included, *ticked))

    def _copies(self) -> Iterator[QWidget]:
        if included := self._proposal.included:
            files = CodeCard("Copied files", "\n".join(included), most_lines=4)
            yield line("Copy", files, note("These ignored files are listed in .worktreeinclude."))
        if self._ticks:
            grid = QGridLayout()
            grid.setSpacing(2)
            for place, tick in enumerate(self._ticks.values()):
                grid.addLayout(row(tick, STRETCH), *divmod(place, _TICKS_IN_A_ROW))
            yield line("Copy", grid, note("Git ignores these, so the worktree has only those that you tick."))

    def _setup(self) -> Iterator[QWidget]:
        if setup := self._proposal.setup:
            if self._proposal.is_setup_approved:
                said = note("From .roost.toml. It runs before the agent starts.")
            else:
                said = note("New or changed in .roost.toml. Going on approves it, and it runs.", "waiting")
            self._command = CodeCard("Set-up command", setup.text)
            yield line("Set-up", self._command, said)

    def _base_entries(self) -> Iterator[Entry]:
        proposal = self._proposal
        others = (name for name in proposal.bases if proposal.is_detached or name != proposal.head)
        yield self._entry(f"HEAD ({proposal.head})", "")
        if proposal.has_remote:
            is_chosen = bool(self._base) and self._base == self._fetched
            yield Entry("The default branch, freshly fetched", self._fetch, end_icon=CHOSEN * is_chosen)
        yield from (self._entry(name, name) for name in others)

    def _entry(self, text: str, base: str) -> Entry:
        return Entry(text, partial(self._choose, base), end_icon=CHOSEN * (base == self._base))

    def _choose(self, base: str) -> None:
        self.fetching.cancel()
        self._base = base
        self._show_base()

    def _fetch(self) -> None:
        async def fetch() -> None:
            try:
                self._base = self._fetched = await self._link.run(FetchDefaultBranch(self._folder))
            except RoostError as error:
                self._dialog.refuse(error.problem)
            self._show_base()

        self._dialog.refuse(None)
        self._bases.icon_name = "loader-circle"
        self._bases.setText("Fetching…")
        self.fetching.start(fetch())

    def _show_base(self) -> None:
        proposal, base = self._proposal, self._base
        self._bases.icon_name = "git-branch"
        self._bases.setText(base or f"HEAD ({proposal.head})")
        if base:
            target = base.partition("/")[2] if base == self._fetched else base
        else:
            target = "" if proposal.is_detached else proposal.head
        self._landing.setText(f"lands on {target}" if target else "no branch to land on")
        sentences = [
            f"It starts from the last commit of {base}." if base else "It starts from committed HEAD."
        ]
        if self._has_parents:
            sentences.append("The commits of the tasks that it waits for are merged in.")
        if proposal.has_uncommitted:
            sentences.append("Your uncommitted changes stay behind.")
        if not target:
            sentences.append("HEAD is detached: choose a branch here if the work should land on one.")
        self._base_note.setText(" ".join(sentences))
