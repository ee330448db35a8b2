"""The Agents page."""

from PySide6.QtGui import QShowEvent

from roost.model.settings import NO_AGENT_SETTINGS
from roost.ui.accounts.card import AgentCards
from roost.ui.accounts.check_button import CheckButton
from roost.ui.accounts.scorecard import ScorecardCard
from roost.ui.accounts.sign_in import SHARING
from roost.ui.accounts.spending import SpendingCard
from roost.ui.agent_words import ADD_ENDPOINT
from roost.ui.link import Link
from roost.ui.pages.frame import Header, ScrollingColumn
from roost.ui.settings.endpoint.form import edit_endpoint
from roost.ui.settings.forms import edit_agent
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, TabbedInOrder, column, row
from roost.ui.widgets.text import Label, note


class AgentsPage(TabbedInOrder):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._summary, self._refresh = Label(font=text_font(12), tone="dim"), CheckButton(link, "Refresh")
        add = Button("Add an ACP agent", self._add, icon="plus")
        endpoint = Button(ADD_ENDPOINT, lambda: link.do(edit_endpoint(self, link)), icon="plus")
        header = Header(Label("Agents", title_font()), self._summary, STRETCH, self._refresh)
        content = ScrollingColumn(
            column(AgentCards(link), row(endpoint, add, STRETCH), note(SHARING)),
            ScorecardCard(link),
            SpendingCard(link),
            STRETCH,
            spacing=16,
        )
        self.setLayout(column(header, content, spacing=0))
        link.agents_changed.connect(self._sum_up)
        self._sum_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh.check(fully=False)

    def _sum_up(self) -> None:
        ready = sum(agent.is_usable and not agent.problem for agent in self._link.agents.values())
        self._summary.setText(f"{ready or 'None'} of {len(self._link.agents)} can be used")

    def _add(self) -> None:
        self._link.do(edit_agent(self, self._link, "", NO_AGENT_SETTINGS, is_new=True))
