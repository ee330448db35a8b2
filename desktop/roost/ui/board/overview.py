"""The plan as a whole: its goal, its progress, its run, and what is wrong with it."""

from functools import partial

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QWidget

from roost.model.errors import Problem
from roost.model.kvx import Finding
from roost.model.plans import Board, Plan, PlanRun
from roost.model.text import counted
from roost.ui.board.deeds import Deeds
from roost.ui.board.progress import ProgressBar, in_words, tally_of
from roost.ui.link import Link
from roost.ui.parallel.commands import approve, sources
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button, cross
from roost.ui.widgets.card import Card
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import ShortList
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.slot import Slot
from roost.ui.widgets.text import Icon, Label, plain_tip

_MOST_FINDINGS_IN_VIEW = 4


class Overview(QFrame):
    def __init__(self, page: QWidget, link: Link, deeds: Deeds) -> None:
        super().__init__()
        self._link, self._deeds = link, deeds
        self._feature = Label(font=text_font(15, QFont.Weight.DemiBold))
        self._mode, self._progress = (
            Label(font=text_font(12), tone="dim"),
            Label(font=text_font(12), tone="dim"),
        )
        self._intro, self._bar = Label(tone="dim"), ProgressBar()
        self._warnings = Button(style="quiet", icon="triangle-alert", tone="waiting")
        self._warnings.setCheckable(True)
        self._warnings.toggled.connect(self._show_findings)
        self._run, self._commands, self._findings = (Slot(page, margins=(0, 4, 0, 0)) for _ in range(3))
        self._board: Board | None = None
        self._dismissed: dict[str, PlanRun] = {}  # by project: how its last run ended
        naming = row(self._feature, self._mode, self._warnings, STRETCH, self._progress)
        naming.addStrut(self._warnings.sizeHint().height())
        parts = (naming, self._intro, 4, self._bar, 4, self._findings, self._run, self._commands)
        self.setLayout(column(*parts, spacing=3, margins=(20, 10, 16, 10)))
        self.setObjectName("header")

    def present(self, board: Board, plan: Plan) -> None:
        self._board, tally = board, tally_of(plan.work)
        self._feature.setText(plan.feature or "No active feature")
        self._mode.setText(f"{plan.mode.capitalize()} mode")
        self._progress.setText(in_words(tally, fully=True) if tally else "")
        self._intro.setText(plan.intro)
        self._intro.setToolTip(plain_tip(plan.intro))
        self._intro.setVisible(bool(plan.intro))
        self._bar.show_tally(tally)
        warnings = len(plan.findings) - len(plan.errors)
        self._warnings.setText(counted(warnings, "warning"))
        self._warnings.setVisible(bool(warnings))
        self._show_findings()
        self._show_run()
        unapproved = () if plan.errors else board.unapproved
        self._commands.present(unapproved, lambda: [self._asking(board)] if unapproved else [])

    def _show_findings(self) -> None:
        assert self._board and self._board.plan
        project, plan = self._board.project, self._board.plan
        shown = [
            *plan.errors,
            *(each for each in plan.findings if self._warnings.isChecked() and not each.is_error),
        ]
        self._findings.present(
            (project, shown), lambda: [self._listing(project, plan, shown)] if shown else []
        )

    def _listing(self, project: str, plan: Plan, shown: list[Finding]) -> Card:
        findings = ShortList("Findings", _MOST_FINDINGS_IN_VIEW)
        findings.set_entries([self._entry(project, each) for each in shown])
        if not plan.errors:
            return Card(column(findings, margins=(6, 4, 6, 4)), "waiting")
        errors = counted(len(plan.errors), "error")
        said = f"The plan has {errors}. No task can start or finish until it has none."
        heading = row(Icon("circle-x", "error"), Label(said), STRETCH, spacing=7, margins=(8, 6, 0, 4))
        return Card(column(heading, findings, spacing=0, margins=(6, 4, 6, 4)), "error")

    def _entry(self, project: str, finding: Finding) -> Entry:
        return Entry(
            finding.message[:1].upper() + finding.message[1:],
            partial(self._deeds.open_file, project, finding.path, finding.line),
            f"{finding.path.rpartition('/')[2]}:{finding.line}",
            "x" if finding.is_error else "triangle-alert",
            "error" if finding.is_error else "waiting",
            state=finding.text,
        )

    def _asking(self, board: Board) -> Notice:
        commands = board.unapproved
        said = f"Not approved yet: {counted(len(commands), 'command')} in {sources(commands)}."
        review = Button(
            "Review…",
            lambda: self._link.do(approve(self, self._link, board.project, commands, is_ahead=True)),
        )
        return Notice(Problem(said), review, icon="shield-check", tone="dim")

    def _show_run(self) -> None:
        assert self._board
        project, run = self._board.project, self._board.run
        if run and run.is_running:
            self._dismissed.pop(project, None)
        elif run == self._dismissed.get(project):
            run = None
        self._run.present((project, run), lambda: [self._run_notice(project, run)] if run else [])

    def _run_notice(self, project: str, run: PlanRun) -> Notice:
        def dismiss() -> None:
            self._dismissed[project] = run
            self._show_run()

        if run.is_at_work:
            return Notice(Problem(f"Running. {run.text}"), icon="loader-circle", tone="link")
        if run.is_running:
            return Notice(Problem(run.text), icon="hand", tone="waiting")
        dismissing = cross("Dismiss", dismiss)
        return Notice(Problem(run.text), dismissing, icon="info", tone="dim")
