"""Letting programs that Roost does not run start workers: registering `roost mcp`, and checking it."""

import shlex

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from roost.model.agents import OWN_SERVER
from roost.model.errors import Problem, RoostError
from roost.model.operations.registering import (
    CheckConnection,
    ListRegistrations,
    RegisterServer,
    UnregisterServer,
)
from roost.model.registering import Handshake, Registration
from roost.model.registering import RegistrationState as State
from roost.model.settings import Settings
from roost.ui.link import Link
from roost.ui.places import latest_project
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.button import Button, CopyButton
from roost.ui.widgets.card import Card
from roost.ui.widgets.form import Work
from roost.ui.widgets.layout import STRETCH, Growing, column, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Icon, Label, Paragraph, note

_ABOUT = (
    "Register Roost with a program to let it start workers from its own terminal or editor. "
    "Roost adds one entry to that program's configuration, and keeps a backup beside the file."
)
_STATES: dict[State, tuple[str, str, Token]] = {
    State.ABSENT: ("Not registered", "minus", "dim"),
    State.CURRENT: ("Registered", "circle-check", "ok"),
    State.DISABLED: ("Registered, but switched off there", "circle-pause", "waiting"),
    State.OUTDATED: ("Registered at Roost's old place", "triangle-alert", "waiting"),
    State.FOREIGN: (f"Another server is named {OWN_SERVER}. Rename or remove it first", "ban", "waiting"),
    State.UNREADABLE: ("", "circle-x", "error"),
}
_OTHERS = "Any other MCP client"


class Clients(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._reading = link.latest()
        self._set_ups: object = None
        self._rows: dict[str, _ClientRow] = {}  # kept, with the focus and the last check
        self._listed = column(spacing=14)
        self._others = _OtherClients(link)
        self.setLayout(column(note(_ABOUT), self._listed, self._others, spacing=14))

    def follow(self, settings: Settings) -> None:
        if settings.agents != self._set_ups:  # they say where each file is
            self._set_ups = settings.agents
            self._reading.start(self._read())

    def showEvent(self, event: QShowEvent) -> None:
        self._reading.start(self._read())

    async def _read(self) -> None:
        listed = await self._link.run(ListRegistrations())
        if (agents := [each.agent for each in listed.clients]) != list(self._rows):
            self._rows = {agent: _ClientRow(self._link, agent) for agent in agents}
            replace_contents(self._listed, *self._rows.values())
        for registration in listed.clients:
            self._rows[registration.agent].follow(registration)
        self._others.follow(shlex.join(listed.command))


class _Row(QWidget):
    """One that can check its connection, and shows below itself how its last action went."""

    def __init__(self, link: Link, agent: str | None) -> None:
        super().__init__()
        self._link, self._agent = link, agent
        self._work = link.latest(self)
        self._outcome = column()
        self._check = Button("Check connection", lambda: self._attempt(self._shake_hands))

    def _attempt(self, work: Work) -> None:
        async def attempt() -> None:
            try:
                await work()
            except RoostError as error:
                self._tell(Notice(error.problem))

        self._work.start(attempt())

    async def _shake_hands(self) -> None:
        self._tell(Notice(Problem("Starting the server…"), icon="loader-circle", tone="dim"))
        latest = latest_project(self._link)
        found = await self._link.run(CheckConnection(self._agent, latest.folder if latest else "/"))
        success = Notice(Problem(self._summary(found)), icon="circle-check", tone="ok")
        advice = note("To test the client too, start a new session there and send it this:")
        self._tell(success, advice, _copyable("Test prompt", found.test_prompt))

    def _summary(self, found: Handshake) -> str:
        if not found.root:
            rest = "Workers run only in a project that you have trusted."
        elif found.is_ready:
            rest = f"Workers can start in {found.root}."
        else:
            rest = "No agent is ready to take a worker."
        return f"Connected, with {len(found.tools)} tools. {rest}"

    def _tell(self, *parts: QWidget) -> None:
        replace_contents(self._outcome, *parts)


class _ClientRow(_Row):
    def __init__(self, link: Link, agent: str) -> None:
        super().__init__(link, agent)
        self._name, self._icon, self._state = Label(), Icon("minus", size=14), note()
        # Never one button with two meanings, which a double click would press twice.
        self._register = self._button("Register", RegisterServer(agent))
        self._repair = self._button("Repair", RegisterServer(agent))
        self._unregister = self._button("Unregister", UnregisterServer(agent))
        self._buttons = (self._check, self._repair, self._register, self._unregister)
        line = row(self._icon, self._name, STRETCH, *self._buttons, spacing=6)
        self.setLayout(column(column(line, self._state, spacing=2), self._outcome))

    def follow(self, registration: Registration) -> None:
        state, name = registration.state, self._link.agent_name(registration.agent)
        words, icon, tone = _STATES[state]
        problem = registration.problem
        self._name.setText(name)
        self._icon.show_as(icon, tone)
        self._state.setText(problem.message if problem else f"{words} · {registration.file}")
        is_working, is_outdated = state in (State.CURRENT, State.DISABLED), state is State.OUTDATED
        main = self._unregister if is_working or is_outdated else self._register
        shown = [main, *[self._check] * is_working, *[self._repair] * is_outdated]
        main.show()
        for button in self._buttons:
            if button.hasFocus() and button not in shown:
                main.setFocus()
            button.setVisible(button in shown)
            button.setAccessibleName(f"{button.text()}: {name}")

    def _button(self, text: str, change: RegisterServer | UnregisterServer) -> Button:
        async def carry_out() -> None:
            self._tell()
            self.follow(registration := await self._link.run(change))
            if registration.state is State.CURRENT:
                self._tell(note(f"{self._name.text()} has the tools from its next start."))

        return Button(text, lambda: self._attempt(carry_out))


class _OtherClients(_Row):
    def __init__(self, link: Link) -> None:
        super().__init__(link, None)
        self._command = ""
        self._card = column()
        self._check.setAccessibleName(f"Check connection: {_OTHERS}")
        advice = note("Give it this command, to run in the project's folder.")
        heading = column(row(Label(_OTHERS), STRETCH, self._check), advice, spacing=2)
        self.setLayout(column(heading, self._card, self._outcome))

    def follow(self, command: str) -> None:
        if command != self._command:
            self._command = command
            replace_contents(self._card, _copyable("Server command", command))


def _copyable(name: str, text: str) -> QWidget:
    button = CopyButton(lambda: text, f"Copy the {name.lower()}")
    return Card(row(Growing(Paragraph(text, code_font(12))), button, margins=(12, 8, 8, 8)))
