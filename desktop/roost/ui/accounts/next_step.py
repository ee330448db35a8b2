"""The part of an agent's card that says what keeps it from working, and offers the way on."""

from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.agents import AgentStatus, Readiness
from roost.ui.accounts.sign_in import FINISH, begin_sign_in, can_begin, under_way, use_sign_in
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.button import CopyButton
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.offers import OfferButtons, Offers
from roost.ui.widgets.text import Label, Paragraph

_SIGN_IN, _USE_EXISTING = "Sign in", "Use existing sign-in"


class NextStep(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._said, self._buttons = Paragraph(tone="dim"), OfferButtons()
        self._command = Label(font=code_font(), tone="code")
        self._copy = CopyButton(self._command.text)
        self._command_row = holding(row(self._command, self._copy, STRETCH, spacing=4))
        self.setLayout(column(self._said, self._command_row, self._buttons, spacing=6))

    def follow(self, agent: AgentStatus) -> None:
        if agent.sign_in:
            (said, offers), command, primary = under_way(self._link, agent, agent.sign_in), "", FINISH
        else:
            (said, command), offers = _advice(agent), self._offers(agent)
            primary = _SIGN_IN if agent.readiness is Readiness.SIGNED_OUT else ""
        self._said.setText(said)
        self._command.setText(command)
        self._copy.setAccessibleName(f"Copy {command}")
        self._command_row.setVisible(bool(command))
        self._buttons.offer(offers, primary=primary, subject=agent.info.name)
        self.setVisible(bool(said))

    def _offers(self, agent: AgentStatus) -> Offers:
        connect: Offers = {_USE_EXISTING: partial(use_sign_in, self._link, agent)}
        if agent.readiness in (Readiness.SIGNED_OUT, Readiness.REMOVED):
            begin: Offers = {_SIGN_IN: partial(begin_sign_in, self._link, agent)} if can_begin(agent) else {}
            return begin | connect
        return connect if agent.readiness is Readiness.FOUND else {}


def _advice(agent: AgentStatus) -> tuple[str, str]:
    """Some words, and perhaps a command to run."""
    match agent.readiness:
        case Readiness.FOUND:
            return "It takes some seconds to start, so its sign-in has not been verified yet.", ""
        case Readiness.REMOVED:
            return "Roost does not use it. To add it again, sign in or use the sign-in that it has.", ""
        case Readiness.SIGNED_OUT:
            methods = ", ".join(agent.probe.sign_in_methods if agent.probe else ())
            command = agent.info.sign_in_command
            how = "Sign in here, or from a terminal:" if command else "Sign in with its own program."
            return f"It signs in with: {methods}. " * bool(methods) + how, command
    if not agent.problem:
        return "", ""
    command = "" if agent.is_elsewhere or agent.is_usable else agent.info.install_command
    how = (
        " Install it from a terminal:"
        if agent.readiness is Readiness.MISSING
        else " Reinstalling may mend it:"
    )
    return agent.problem.message + how * bool(command), command
