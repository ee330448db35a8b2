"""The part of an agent's card that shows its usage windows."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus
from roost.model.chats import Billing
from roost.model.operations.accounts import ReadUsageHistory
from roost.model.operations.system import ChangeSetting
from roost.model.usage import Usage, UsageWindow, runs_out_at
from roost.ui.accounts.chart import HistoryChart
from roost.ui.accounts.gauge import Gauge
from roost.ui.accounts.readings import Reading, readings
from roost.ui.accounts.sign_in import open_in_browser
from roost.ui.link import Link
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, Growing, column, holding, keep_whole, replace_contents, row
from roost.ui.widgets.text import Label, note
from roost.ui.wording import when

_WITHOUT_WINDOWS = {
    Billing.KEY: "A key has no usage windows: each request is billed.",
    Billing.NONE: "It follows a script and calls no model, so it has no usage.",
    Billing.UNKNOWN: "It reports neither usage windows nor what it bills.",
}


class UsagePanel(QWidget):
    def __init__(self, link: Link, agent: AgentStatus) -> None:
        super().__init__()
        self._link, self._agent = link, agent
        self._history: list[UsageWindow] = []
        self._history_of: Usage | None = None
        self._reading = link.latest(self)
        self._rows: dict[object, _WindowRow] = {}
        self._column, self._note = column(spacing=12), note()
        self._page = Button("Usage page", self._open_page, icon="external-link", tone="link", style="quiet")
        self._page.setAccessibleName(f"Usage page: {agent.info.name}")
        revoke = Button("Revoke", self._revoke)
        revoke.setAccessibleName(f"Revoke: {agent.info.name}")
        anyway = row(Growing(note("Auto may pick it while its capacity is unknown.", "waiting")), revoke)
        self._anyway, notes = holding(anyway), row(Growing(self._note), self._page)
        self.setLayout(column(self._column, notes, self._anyway, spacing=6, margins=(0, 6, 0, 0)))

    def follow(self, agent: AgentStatus) -> None:
        self._agent = agent
        if agent.usage != self._history_of:
            self._history_of = agent.usage
            self._reading.start(self._read_history())
        self._draw()

    async def _read_history(self) -> None:
        self._history = await self._link.run(ReadUsageHistory(self._agent.info.id))
        self._draw()

    def _draw(self) -> None:
        agent, settings = self._agent, self._link.settings
        shown = readings(agent, time.time(), settings.reserve_percent)
        if [reading.key for reading in shown] != list(self._rows):
            self._rows = {reading.key: _WindowRow() for reading in shown}
            replace_contents(self._column, *self._rows.values())
        for reading in shown:
            history = [each for each in self._history if each.key == reading.key]
            self._rows[reading.key].show_reading(reading, history)
        has_history = any(each.chart.has_line for each in self._rows.values())
        for each in self._rows.values():
            each.chart.setVisible(has_history)  # all or none, so that the bars are of one length
        has_mark = settings.reserve_percent and any(reading.left is not None for reading in shown)
        notes = (
            _WITHOUT_WINDOWS.get(agent.billing),
            None in self._rows and "It has not reported its usage for this sign-in.",
            has_mark and f"The mark is the reserve: tasks leave the last {settings.reserve_percent}% to you.",
            agent.usage.has_extra and "Past a limit it can go on with paid extra usage, but Auto asks first.",
        )
        self._note.setText(" ".join(each for each in notes if isinstance(each, str)))
        self._page.setVisible(bool(shown and agent.info.usage_page))
        self._anyway.setVisible(agent.info.id in settings.run_anyway)
        self.setVisible(agent.is_usable and agent.probe is not None)

    def _open_page(self) -> None:
        self._link.do(open_in_browser(self._agent.info.usage_page))

    def _revoke(self) -> None:
        others = [each for each in self._link.settings.run_anyway if each != self._agent.info.id]
        self._link.do(ChangeSetting("run_anyway", others or None))


class _WindowRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._label, self._warning = Label(font=text_font(13, QFont.Weight.Medium)), Label(font=text_font(12))
        self._figures, self._gauge, self.chart = Label(font=text_font(12)), Gauge(), HistoryChart()
        self._times, self._pace = note(), note(tone="waiting")
        heading = row(self._label, STRETCH, self._figures)
        self._under = holding(under := row(self._warning, Growing(self._times)))
        under.setAlignment(self._warning, Qt.AlignmentFlag.AlignTop)
        bar = column(heading, self._gauge, self._under, self._pace, STRETCH, spacing=3)
        layout = row(bar, self.chart, spacing=20)
        layout.setAlignment(self.chart, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def show_reading(self, reading: Reading, history: list[UsageWindow]) -> None:
        runs_out = runs_out_at(history, reading.now)
        self._label.setText(reading.label)
        self._warning.tone = reading.tone
        self._warning.setText(reading.warning)
        self._warning.setVisible(bool(reading.warning))
        self._under.setVisible(bool(reading.times))
        self._figures.setText(reading.figures)
        keep_whole(self._figures)
        self._gauge.show_reading(reading)
        self._times.setText(reading.times)
        self._pace.setText(f"At this pace it runs out {when(runs_out, reading.now)}" if runs_out else "")
        self._pace.setVisible(runs_out is not None)
        self.chart.show_history(history, runs_out, reading.now)
        self.setAccessibleName(reading.in_words)
