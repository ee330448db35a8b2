"""What Roost found of each agent, and what to do next."""

from collections.abc import Callable

from roost.ui.accounts.card import AgentCards
from roost.ui.accounts.check_button import CheckButton
from roost.ui.accounts.sign_in import SHARING
from roost.ui.agent_words import ADD_ENDPOINT
from roost.ui.link import Link
from roost.ui.navigator import SETTINGS, Navigator
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.settings.endpoint.form import edit_endpoint
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.tour.offer import TourOffer
from roost.ui.tray.presence import Life
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, Growing, column, order_tabs, row, tab_stops
from roost.ui.widgets.text import Icon, Label, Paragraph, note


class WelcomePage(ScrollingColumn):
    def __init__(self, link: Link, navigator: Navigator, life: Callable[[], Life]) -> None:
        lead = Paragraph(font=text_font(14), tone="dim")
        start = Button("Open a project", navigator.new_chat, style="primary")
        # Above the cards, since three of them push what follows out of the window.
        cards = column(TourOffer(link, life), 6, row(Growing(lead), start, margins=(0, 0, 16, 0)), spacing=10)
        cards.addWidget(AgentCards(link, is_brief=True))
        cards.addWidget(self._own_model(link))
        again = CheckButton(link, "Check again")
        paths = Button("Set a path, or add an agent", lambda: navigator.show(SETTINGS), style="quiet")
        title = row(Icon("bird", "link", 34), Label("Welcome to Roost", title_font(34)), STRETCH, spacing=12)
        buttons = row(again, paths, STRETCH)
        super().__init__(STRETCH, title, 4, cards, note(SHARING), 4, buttons, STRETCH, 40)
        self._link, self._lead, self._start, self._again = link, lead, start, again
        self._cards, self._buttons = cards, buttons
        link.agents_changed.connect(self._refresh)
        link.projects_changed.connect(self._refresh)
        self._refresh()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs([*tab_stops(self._cards), *tab_stops(self._buttons)])  # a card's buttons come and go
        return super().focusNextPrevChild(forward)

    def _own_model(self, link: Link) -> Card:
        add = Button(ADD_ENDPOINT, lambda: link.do(edit_endpoint(self, link)), icon="plus")
        said = Paragraph("With an API key or a local model, use Roost's own agent.")
        return Card(row(Icon("key-round"), Growing(said), add, margins=(16, 10, 16, 10)))

    def _refresh(self) -> None:
        is_hopeful = self._link.may_have_an_agent
        if is_hopeful:
            self._lead.setText(
                "Roost drives the coding agents that you already have, with their own sign-in."
            )
        else:
            self._lead.setText(
                "No agent is ready yet. Install one of these, sign in to it, or add a model endpoint."
            )
        self._start.setText("Start a chat" if self._link.projects else "Open a project")
        self._start.setVisible(is_hopeful)
        self._again.variant = "outline" if is_hopeful else "primary"
        self._again.update()
