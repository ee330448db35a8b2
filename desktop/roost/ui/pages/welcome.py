"""What Roost found of each agent, and what to do next."""

from PySide6.QtGui import QFont, QGuiApplication

from roost.model.agents import AgentStatus, Readiness
from roost.model.operations.system import CheckAgents, ReadSettings
from roost.ui.agent_words import BILLING, NEVER_ASKS, READINESS
from roost.ui.link import Link
from roost.ui.navigator import SETTINGS, Navigator
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.theme.fonts import code_font, text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, Part, column, replace_contents, row
from roost.ui.widgets.notice import TechnicalDetails
from roost.ui.widgets.text import Icon, Label, Paragraph


class WelcomePage(ScrollingColumn):
    def __init__(self, link: Link, navigator: Navigator) -> None:
        lead, cards = Paragraph(font=text_font(14), tone="dim"), column(spacing=10)
        start = Button("Open a project", navigator.new_chat, style="primary")
        again = Button("Check again", lambda: link.do(self._check()), icon="refresh-cw")
        paths = Button("Set a path, or add an agent", lambda: navigator.show(SETTINGS), style="quiet")
        title = row(Icon("bird", "link", 34), Label("Welcome to Roost", title_font(34)), STRETCH, spacing=12)
        super().__init__(STRETCH, title, lead, 8, cards, 4, row(start, again, paths, STRETCH), STRETCH, 40)
        self._link, self._lead, self._cards, self._start, self._again = link, lead, cards, start, again
        self._shown: list[AgentStatus] = []
        link.agents_changed.connect(self._refresh)
        link.projects_changed.connect(self._refresh)
        self._refresh()

    async def _check(self) -> None:
        self._again.setEnabled(False)
        try:
            await self._link.run(ReadSettings())
            await self._link.run(CheckAgents(fully=True))
        finally:
            self._again.setEnabled(True)

    def _refresh(self) -> None:
        agents = list(self._link.agents.values())
        states = {agent.readiness for agent in agents}
        is_hopeful = bool(states & {Readiness.READY, Readiness.FOUND, Readiness.CHECKING})
        if is_hopeful:
            self._lead.setText(
                "Roost drives the coding agents that you already have, with their own sign-in."
            )
        else:
            self._lead.setText(
                "No agent is ready yet. Install one of these or sign in to it, then check again."
            )
        self._start.setText("Start a chat" if self._link.projects else "Open a project")
        self._start.setVisible(is_hopeful)
        self._again.variant = "outline" if is_hopeful else "primary"
        self._again.update()
        if agents != self._shown:
            self._shown = agents
            replace_contents(self._cards, *map(_AgentCard, agents))


class _AgentCard(Card):
    def __init__(self, agent: AgentStatus) -> None:
        super().__init__()
        word, icon, tone = READINESS[agent.readiness]
        self._details = TechnicalDetails(agent.problem.diagnostic if agent.problem else "")
        name = Label(agent.info.name, text_font(14, QFont.Weight.DemiBold))
        name.setMinimumHeight(27)
        title = row(Icon(icon, tone), name, Label(word, tone=tone), STRETCH, self._details.button)
        self.setLayout(
            column(title, *_findings(agent), self._details.view, spacing=6, margins=(16, 10, 12, 14))
        )


def _findings(agent: AgentStatus) -> list[Part]:
    parts: list[Part] = []
    if agent.readiness is Readiness.READY and agent.probe:
        parts.append(
            Paragraph(
                " · ".join(
                    filter(
                        None,
                        (
                            agent.probe.version and f"Version {agent.probe.version}",
                            BILLING[agent.probe.billing],
                        ),
                    )
                ),
                tone="dim",
            )
        )
    if not agent.asks_permission:
        parts.append(
            Paragraph(f"It {NEVER_ASKS}: it runs commands and changes files at once.", tone="waiting")
        )
    if agent.path:
        parts.append(Paragraph(agent.path, code_font(12), "dim"))
    if agent.problem:
        parts += _advice(agent, agent.problem.message)
    return parts


def _advice(agent: AgentStatus, problem: str) -> list[Part]:
    if agent.readiness is Readiness.SIGNED_OUT:
        methods = ", ".join(agent.probe.sign_in_methods if agent.probe else ())
        problem = f"It signs in with: {methods}." if methods else ""
        advice, command = "Sign in from a terminal:", agent.info.sign_in_command
    else:
        is_missing = agent.readiness is Readiness.MISSING
        advice = "Install it from a terminal:" if is_missing else "Reinstalling may mend it:"
        command = "" if agent.is_elsewhere else agent.info.install_command
    said = Paragraph(
        f"{problem} {advice if command else ''}".strip() or "Sign in with its own program.", tone="dim"
    )
    return [said, _command(command)] if command else [said]


def _command(text: str) -> Part:
    def copy() -> None:
        QGuiApplication.clipboard().setText(text)
        button.icon_name = "check"
        button.update()

    button = Button(on_click=copy, style="quiet", icon="copy", tip=f"Copy {text}")
    return row(Label(text, code_font(), "code"), button, STRETCH, spacing=4)
