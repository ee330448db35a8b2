"""The part of the built-in agent's card that takes the place of a program's sign-in."""

from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus, Readiness
from roost.model.errors import Problem, RoostError
from roost.model.operations.accounts import TryModel
from roost.model.operations.system import CheckAgents
from roost.ui.link import Link
from roost.ui.settings.endpoint.form import edit_endpoint
from roost.ui.widgets.layout import column, replace_contents
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.offers import OfferButtons, Offers
from roost.ui.widgets.text import Paragraph

_EDITORS = "Auto never picks these models. Enable or disable them in VS Code's command palette, under Roost."


class EndpointPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._testing = link, link.latest(self)
        self._said, self._buttons, self._outcome = Paragraph(tone="dim"), OfferButtons(), column()
        self.setLayout(column(self._said, self._buttons, self._outcome, spacing=6))

    def follow(self, agent: AgentStatus) -> None:
        agent_id = agent.info.id
        if agent.readiness in (Readiness.CHECKING, Readiness.AWAY):  # what was tested has changed, or gone
            self._testing.cancel()
            replace_contents(self._outcome)
        is_editors = self._link.agent_settings(agent_id).editor
        self._said.setText(said := agent.problem.message if agent.problem else _EDITORS * is_editors)
        self._said.setVisible(bool(said))
        offers: Offers = {
            "Check": partial(self._link.do, CheckAgents(agent_id, fully=True)),
            "Test": lambda: self._testing.start(self._test(agent_id)),
            "Edit…": lambda: self._link.do(edit_endpoint(self, self._link, agent_id)),
        }
        if agent.readiness is Readiness.READY:
            del offers["Check"]
        elif is_editors:
            del offers["Test"]
        if is_editors:
            del offers["Edit…"]
        self._buttons.offer(offers, subject=agent.info.name)

    async def _test(self, agent_id: str) -> None:
        replace_contents(self._outcome, Notice(Problem("Testing…"), icon="loader-circle", tone="dim"))
        try:
            notice = Notice(Problem(await self._link.run(TryModel(agent_id))), icon="circle-check", tone="ok")
        except RoostError as error:
            notice = Notice(error.problem)
        replace_contents(self._outcome, notice)
