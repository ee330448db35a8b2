"""What Auto routes by: the provisional rules, or a scorecard."""

import time
from collections.abc import Collection, Sequence

from PySide6.QtGui import QFont, QShowEvent
from PySide6.QtWidgets import QFileDialog, QSizePolicy, QWidget

from roost.model.errors import Problem, RoostError
from roost.model.events import Event
from roost.model.operations.scoring import CancelScorecard, DropScorecard, ReadScorecard, UseScorecard
from roost.model.scorecard import HEADINGS, Score, ScorecardRun, ScorecardState
from roost.ui.link import Link
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button, cross
from roost.ui.widgets.card import Card
from roost.ui.widgets.dialogs import ask_paths
from roost.ui.widgets.layout import STRETCH, Growing, column, holding, keep_whole, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import KEEP_ENDS, Icon, Label, Paragraph, note, plain_tip

_LINE = 22
_HOW = "To measure models on your own tasks, run: roost scorecard run FILE"


class ScorecardCard(Card):
    def __init__(self, link: Link) -> None:
        self._body, self._refusal = column(note("Loading…"), spacing=10), column()
        super().__init__()
        self._link = link
        self._state: ScorecardState | None = None
        self._reading = link.latest()
        self._icon = Icon("sparkles")
        self._off = Button("Stop using it", lambda: link.do(DropScorecard()), style="quiet")
        self._progress = note(tone="text")
        cancel = Button("Cancel", lambda: link.do(CancelScorecard()), tip="What is measured stays saved")
        self._running = holding(row(Icon("loader-circle", "link"), Growing(self._progress), cancel))
        title = Label("Routing", text_font(14, QFont.Weight.DemiBold))
        use = Button("Use a scorecard…", lambda: link.do(self._use()))
        heading = row(self._icon, title, STRETCH, self._off, use)
        self.setLayout(
            column(heading, self._body, self._running, self._refusal, spacing=10, margins=(16, 12, 16, 14))
        )
        self._off.hide()
        self._running.hide()
        link.agents_changed.connect(self._refresh)  # a model may have left its catalog
        unsubscribe = link.runtime.subscribe(self._on_event)
        self.destroyed.connect(lambda: unsubscribe())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._reading.start(self._read())

    async def _read(self) -> None:
        self._show(await self._link.run(ReadScorecard()))

    async def _use(self) -> None:
        start = self._state.run.file if self._state and self._state.run else ""
        for file in await ask_paths(self, "Use a scorecard", QFileDialog.FileMode.ExistingFile, start):
            self._refuse(None)
            try:
                await self._link.run(UseScorecard(file))
            except RoostError as error:
                self._refuse(error.problem)

    def _refuse(self, problem: Problem | None) -> None:
        dismiss = cross("Dismiss", lambda: self._refuse(None))
        replace_contents(self._refusal, *([Notice(problem, dismiss)] if problem else []))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ScorecardState):
            self._show(event)

    def _show(self, state: ScorecardState) -> None:
        if state == self._state:
            return
        self._state, run = state, state.run
        if state.fault:
            self._icon.show_as("triangle-alert", "waiting")
        else:
            self._icon.show_as(*(("list-checks", "ok") if state.card else ("sparkles", "dim")))
        self._off.setVisible(bool(state.card or state.fault))
        self._running.setVisible(bool(run and run.is_running))
        self._progress.setText(_progress(run) if run else "")
        parts: list[QWidget] = [Paragraph(state.summary(time.time()))]
        if state.card and not state.fault:
            parts.append(_figures(state.card.scores, state.good))
        if run and run.fault:
            parts.append(note(run.outcome))
        elif not state.is_in_use and not (run and run.is_running):
            parts.append(note(_HOW))
        replace_contents(self._body, *parts)


def _progress(run: ScorecardRun) -> str:
    return " ".join([f"Making a scorecard: {run.done:,} of {run.total:,} trials are done.", *run.notes])


def _figures(scores: Sequence[Score], good: Collection[Score]) -> QWidget:
    marks = column(_LINE, *(_mark(score in good) for score in scores), spacing=0)
    model, *numbers, inputs = (
        holding(
            column(
                _cell(heading, "dim"),
                *(_cell(score.figures[at], "text" if score in good else "dim") for score in scores),
                spacing=0,
            )
        )
        for at, heading in enumerate(HEADINGS)
    )
    # In a narrow window the inputs give way first, then the names, and the numbers never.
    keep_whole(*numbers)
    inputs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return holding(row(marks, model, *numbers, Growing(inputs), spacing=10))


def _mark(is_good: bool) -> QWidget:
    mark = holding(row(Icon("circle-check", "ok", 14) if is_good else Icon("circle-x", "dim", 14)))
    mark.setFixedSize(14, _LINE)
    mark.setAccessibleName("Good enough" if is_good else "Not good enough")
    mark.setToolTip(mark.accessibleName())
    return mark


def _cell(text: str, tone: Token) -> Label:
    cell = Label(text, text_font(12), tone)
    cell.cut = KEEP_ENDS
    cell.setFixedHeight(_LINE)
    cell.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    cell.setToolTip(plain_tip(text))
    return cell
