"""The settings that are lists: agents and MCP servers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFileDialog, QWidget

from roost.model.agents import AgentStatus
from roost.model.operations.system import ChangeSetting
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, McpServer, Settings
from roost.ui.accounts.sign_in import remove_agent
from roost.ui.agent_words import ADD_ENDPOINT, NEVER_ASKS, state_word
from roost.ui.link import Link
from roost.ui.settings.endpoint.form import edit_endpoint
from roost.ui.settings.forms import edit_agent, edit_server
from roost.ui.widgets.button import Button
from roost.ui.widgets.dialogs import ask_paths, confirm
from roost.ui.widgets.layout import STRETCH, Growing, column, holding, replace_contents, row
from roost.ui.widgets.text import Label, note
from roost.ui.wording import in_a_line


class AgentList(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._rows = column(spacing=14)
        self._shown: object = None
        add = Button("Add an ACP agent", lambda: self._edit("", NO_AGENT_SETTINGS, is_new=True), icon="plus")
        endpoint = Button(ADD_ENDPOINT, lambda: link.do(edit_endpoint(self, link)), icon="plus")
        self.setLayout(column(self._rows, row(endpoint, add, STRETCH), spacing=14))

    def follow(self, settings: Settings) -> None:
        agents = [
            (each, settings.agents.get(name, NO_AGENT_SETTINGS)) for name, each in self._link.agents.items()
        ]
        shown = [(each.info, each.readiness, each.path, each.problem, own) for each, own in agents]
        if shown != self._shown:  # not at each report of usage, since new rows lose the focus
            self._shown = shown
            replace_contents(self._rows, *(self._row(agent, own) for agent, own in agents))

    def _row(self, agent: AgentStatus, own: AgentSettings) -> QWidget:
        name, setting = agent.info.name, f"agents.{agent.info.id}"

        async def browse() -> None:
            for path in await ask_paths(self, f"The {name} program", QFileDialog.FileMode.ExistingFile):
                await self._link.run(ChangeSetting(f"{setting}.program", path))

        edit = partial(self._edit, agent.info.id, own, is_new=False)
        buttons = [] if own.editor else [_button("Edit…", name, edit)]  # the editor has commands for that
        if own.is_added:
            buttons.insert(
                0, _button("Remove…", name, lambda: self._link.do(remove_agent(self, self._link, agent)))
            )
        elif not own.prefix:
            buttons.insert(0, _button("Choose program…", name, lambda: self._link.do(browse())))
        state = (
            agent.problem.message
            if agent.problem
            else in_a_line(state_word(agent.readiness, own), own.model, agent.path)
        )
        return _listed(name, state + f" · {NEVER_ASKS}" * (not agent.asks_permission), buttons)

    def _edit(self, agent_id: str, own: AgentSettings, *, is_new: bool) -> None:
        if own.url:
            self._link.do(edit_endpoint(self, self._link, agent_id))
        else:
            self._link.do(edit_agent(self, self._link, agent_id, own, is_new=is_new))


class ServerList(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._rows = column(spacing=14)
        self._shown: object = None
        add = Button("Add an MCP server", lambda: link.do(edit_server(self, link)), icon="plus")
        self.setLayout(column(self._rows, row(add, STRETCH), spacing=14))

    def follow(self, settings: Settings) -> None:
        if settings.mcp_servers != self._shown:
            self._shown = settings.mcp_servers
            rows = [self._row(name, server) for name, server in settings.mcp_servers.items()]
            none = "Servers listed here are passed to every agent that accepts them."
            replace_contents(self._rows, *rows or [note(none)])

    def _row(self, name: str, server: McpServer) -> QWidget:
        edit = _button("Edit…", name, lambda: self._link.do(edit_server(self, self._link, name, server)))
        remove = _button("Remove…", name, lambda: self._link.do(self._remove(name)))
        return _listed(name, server.command or server.url, [remove, edit])

    async def _remove(self, name: str) -> None:
        if await confirm(self, f"Remove {name}?", "Agents lose it at their next turn.", action="Remove"):
            await self._link.run(ChangeSetting(f"mcp_servers.{name}", None))


def _listed(name: str, state: str, buttons: list[Button]) -> QWidget:
    words = column(Label(name), note(state), spacing=3)
    return holding(row(Growing(words), *buttons, spacing=6))


def _button(text: str, subject: str, act: Callable[[], object]) -> Button:
    button = Button(text, act, style="outline" if text == "Edit…" else "quiet")
    button.setAccessibleName(f"{text.rstrip('…')}: {subject}")
    return button
