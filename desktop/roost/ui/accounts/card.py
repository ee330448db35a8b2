"""An agent's card, on the Agents page and, without its usage and models, on the welcome page."""

from PySide6.QtGui import QFont, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from roost.model.agents import Account, AgentStatus, Probe, Readiness
from roost.model.chats import Turn
from roost.model.settings import AgentSettings, key_source
from roost.ui.accounts.catalog import Catalog
from roost.ui.accounts.endpoint_panel import EndpointPanel
from roost.ui.accounts.next_step import NextStep
from roost.ui.accounts.sign_in import begin_sign_in, can_begin, remove_agent
from roost.ui.accounts.usage_panel import UsagePanel
from roost.ui.agent_words import APIS, BILLING, NEVER_ASKS, READINESS, UNREPORTED, state_word
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import HEIGHT, Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.notice import TechnicalDetails
from roost.ui.widgets.text import Icon, Label, Paragraph, plain_tip

_FACTS = ("Account", "Plan", "Bills", "Model last reported", "Sign-in method", "Version")
_ENDPOINT_FACTS = ("Address", "API", "Key", "Default model", "Model last reported", "Bills")
_EDITOR_FACTS = ("Default model", "Key", "Bills")
_COLUMN_SHARES = (4, 3, 3)


class AgentCards(QWidget):
    """A card lives as long as its agent, so that a refresh folds nothing and moves no focus."""

    def __init__(self, link: Link, *, is_brief: bool = False) -> None:
        super().__init__()
        self._link, self._is_brief = link, is_brief
        self._cards: dict[str, _AgentCard] = {}
        self._column = column(spacing=10)
        self.setLayout(self._column)
        link.agents_changed.connect(self._refresh)
        link.settings_changed.connect(self._refresh)
        link.turn_changed.connect(self._on_turn)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _on_turn(self, turn: object) -> None:
        if isinstance(turn, Turn) and turn.model:
            self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        agents = self._link.agents
        for name, card in list(self._cards.items()):
            # A new agent is announced before the settings that tell what kind it is.
            if name not in agents or card.names != _facts_of(card.own):
                card.hide()
                self._cards.pop(name).deleteLater()
        for place, (name, agent) in enumerate(agents.items()):
            if name not in self._cards:
                self._cards[name] = _AgentCard(self._link, agent, self._is_brief)
                self._column.insertWidget(place, self._cards[name])
            self._cards[name].follow(agent)


class _AgentCard(Card):
    def __init__(self, link: Link, agent: AgentStatus, is_brief: bool) -> None:
        super().__init__()
        self._link, self._agent, self._is_brief = link, agent, is_brief
        self.names = _facts_of(self.own)
        self.is_endpoint = self.names != _FACTS
        self._icon, self._state = Icon("circle"), Label()
        self._name = Label(font=text_font(14, QFont.Weight.DemiBold))
        self._name.setMinimumHeight(HEIGHT)
        self._details, self._diagnostic = TechnicalDetails(), ""
        self._reconnect = Button("Reconnect", lambda: begin_sign_in(link, self._agent), style="quiet")
        self._remove = Button(
            "Remove…", lambda: link.do(remove_agent(self, link, self._agent)), style="quiet"
        )
        self._path = Label(font=code_font(12), tone="dim")
        self._values = [Label() for _ in self.names]
        self._facts = holding(_grid(self.names, self._values))
        self._unasking = Paragraph(
            f"It {NEVER_ASKS}: it runs commands and changes files at once.", tone="waiting"
        )
        self._sections: list[NextStep | EndpointPanel | UsagePanel | Catalog] = [
            EndpointPanel(link) if self.is_endpoint else NextStep(link)
        ]
        catalog = [] if is_brief else [Catalog(agent)]
        if not is_brief and not self.is_endpoint:
            self._sections.append(UsagePanel(link, agent))
        buttons = row(self._details.button, self._reconnect, self._remove, spacing=0)
        title = column(row(self._icon, self._name, self._state, STRETCH, buttons), self._path, spacing=0)
        parts = (title, self._details.view, self._facts, self._unasking, *self._sections)
        # The catalog's rows have padding of their own.
        self.setLayout(
            column(
                column(*parts, spacing=12, margins=(10, 0, 10, 4)),
                *catalog,
                spacing=0,
                margins=(6, 10, 6, 10),
            )
        )
        self._sections += catalog

    @property
    def own(self) -> AgentSettings:
        return self._link.agent_settings(self._agent.info.id)

    def follow(self, agent: AgentStatus) -> None:
        self._agent, name = agent, agent.info.name
        word, (_, icon, tone) = state_word(agent.readiness, self.own), READINESS[agent.readiness]
        self._icon.show_as("loader-circle" if agent.is_being_asked else icon, tone)
        self._name.setText(name)
        self._state.tone = tone
        self._state.setText(word)
        self.setAccessibleName(f"{name}: {word}")
        self._path.setText(agent.path or "")
        shows_path = not self.is_endpoint and (self._is_brief or not agent.is_usable)
        self._path.setVisible(bool(agent.path) and shows_path)
        if (diagnostic := agent.problem.diagnostic if agent.problem else "") != self._diagnostic:
            self._diagnostic = diagnostic
            self._details.reset(diagnostic)
        is_ready = agent.readiness is Readiness.READY
        self._reconnect.setVisible(is_ready and can_begin(agent) and not agent.sign_in)
        self._reconnect.setAccessibleName(f"Reconnect: {name}")
        self._remove.setVisible(not self._is_brief and agent.readiness is not Readiness.REMOVED)
        self._remove.setAccessibleName(f"Remove: {name}")
        self._unasking.setVisible(not agent.asks_permission)
        self._facts.setVisible(is_ready or self.is_endpoint)
        for fact, label, value in zip(self.names, self._values, self._known(agent), strict=True):
            label.tone = "text" if value else "dim"
            label.setText(value or UNREPORTED)
            label.setToolTip(plain_tip(value))
            label.setAccessibleName(f"{fact}: {label.text()}")
        for section in self._sections:
            section.follow(agent)

    def _known(self, agent: AgentStatus) -> tuple[str, ...]:
        probe = agent.probe or Probe()
        account = probe.account or Account("")
        chats = sorted(self._link.chats.values(), key=lambda chat: -chat.updated_at)
        present = [chat.model for chat in chats if chat.agent == agent.info.id]
        model = next(filter(None, present + [chat.parked_models.get(agent.info.id) for chat in chats]), "")
        if self.names == _EDITOR_FACTS:
            default = agent.model()
            return default.name if default else "none", "stays in VS Code", BILLING[probe.billing]
        if self.is_endpoint:
            own, bills = self.own, BILLING[probe.billing] if agent.probe else ""
            key = key_source(own).removeprefix("a key ")
            return own.url, APIS[own.api], key, own.model, model, bills
        return account.email, account.plan, BILLING[probe.billing], model, account.method, probe.version


def _facts_of(own: AgentSettings) -> tuple[str, ...]:
    return _EDITOR_FACTS if own.editor else _ENDPOINT_FACTS if own.url else _FACTS


def _grid(facts: tuple[str, ...], values: list[Label]) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(10)
    for place, (fact, value) in enumerate(zip(facts, values, strict=True)):
        line, across = divmod(place, len(_COLUMN_SHARES))
        value.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # so that cards line up
        grid.addLayout(column(Label(fact, text_font(11), "dim"), value, spacing=2), line, across)
        grid.setColumnStretch(across, _COLUMN_SHARES[across])
    return grid
