"""The dialogs that add or change an agent or an MCP server. A refused one stays open, with what was typed."""

import shlex

from PySide6.QtWidgets import QWidget

from roost.model.errors import RoostError
from roost.model.operations.system import ChangeSetting, ListAgents, ReadSettings
from roost.model.settings import AgentSettings, McpServer, as_written, assignments, check_id, refusing
from roost.ui.link import Link
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import FormDialog, Work, line
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import note
from roost.ui.widgets.toggles import Tick

_VARIABLES = "NAME=value TOKEN=$MY_TOKEN"


class _Form:
    def __init__(self) -> None:
        self.lines: list[QWidget] = []
        self._fields: list[Field] = []

    def field(self, name: str, text: str = "", example: str = "") -> Field:
        field = Field(example, name)
        field.setText(text)
        field.setCursorPosition(0)
        self.lines.append(line(name, field))
        self._fields.append(field)
        return field

    async def is_saved(self, parent: QWidget, link: Link, title: str, hint: str, save: Work) -> bool:
        dialog = FormDialog(parent, title, link.latest(), action="Save")
        dialog.fill(column(*self.lines, spacing=6), note(hint))
        for field in self._fields:
            field.returnPressed.connect(dialog.accept)
        self._fields[0].setFocus()

        async def attempt() -> None:
            with refusing():
                await save()

        return await dialog.is_carried_out(attempt)


async def edit_agent(
    parent: QWidget, link: Link, agent_id: str, own: AgentSettings, *, is_new: bool
) -> str | None:
    """Gives the agent's id once it is saved. A new one speaks ACP, unless it is `like` a known one."""
    form, has_command = _Form(), bool(own.acp) or (is_new and not own.like)
    chosen_id = form.field("Id", agent_id, "my-agent") if is_new else None
    name = form.field("Name", own.name, "As the window shows it")
    command = form.field("Command", own.acp, "my-agent --acp") if has_command else None
    program = None if has_command else form.field("Program", own.program, "Found automatically")
    arguments = form.field("Extra arguments", own.arguments)
    variables = form.field("Environment", _joined(own.environment), _VARIABLES)
    size = form.field("Context size", str(own.context_size or ""), "Tokens. Empty: as the agent reports it")
    prefix = form.field("Start through", own.prefix, "docker exec -i my-container")
    folders = form.field("Folder mapping", _joined(own.folders), "/path/here=/path/there")
    never_asks = Tick("It never asks permission", own.never_asks)
    if has_command:
        form.lines.append(line("", row(never_asks, STRETCH)))

    def typed_id() -> str:
        return chosen_id.text().strip().lower() if chosen_id else agent_id

    async def save() -> None:
        if is_new:
            check_free(typed_id(), [each.info.id for each in await link.run(ListAgents(with_absent=True))])
        if command and not command.text().strip():
            raise RoostError("Give the command that starts the agent.")
        if not (tokens := size.text().strip() or "0").isdecimal():
            raise RoostError("The context size is a whole number of tokens, in digits only.")
        settings = AgentSettings(
            name=name.text().strip(),
            acp=command.text().strip() if command else "",
            like=own.like,
            program=program.text().strip() if program else own.program,
            arguments=arguments.text().strip(),
            environment=_pairs(variables),
            context_size=int(tokens),
            never_asks=never_asks.isChecked(),
            removed=own.removed,
            prefix=prefix.text().strip(),
            folders=_pairs(folders),
        )
        await link.run(ChangeSetting(f"agents.{typed_id()}", as_written(settings) or None))

    hint = (
        "Quote words as in a shell. Started through another command, the agent uses that place's own sign-in."
    )
    hint += " Start the container first, with `devcontainer up`." * own.prefix.startswith("devcontainer")
    title = "Add an agent" if is_new else f"Set up {link.agents[agent_id].info.name}"
    return typed_id() if await form.is_saved(parent, link, title, hint, save) else None


async def edit_server(parent: QWidget, link: Link, server_id: str = "", own: McpServer | None = None) -> None:
    form = _Form()
    chosen_id = None if own else form.field("Id", example="docs")
    place = form.field("Command or URL", own.command or own.url if own else "", "my-server --stdio")
    variables = form.field("Environment", _joined(own.environment) if own else "", _VARIABLES)

    async def save() -> None:
        name, text = chosen_id.text().strip().lower() if chosen_id else server_id, place.text().strip()
        if not own:
            check_free(name, list((await link.run(ReadSettings())).mcp_servers))
        is_address = text.lower().startswith(("http://", "https://"))
        server = McpServer("" if is_address else text, text if is_address else "", _pairs(variables))
        await link.run(ChangeSetting(f"mcp_servers.{name}", as_written(server)))

    hint = "Every agent that accepts MCP servers gets it from its next turn, except in a read-only chat."
    await form.is_saved(parent, link, f"Set up {server_id}" if own else "Add an MCP server", hint, save)


def check_free(new_id: str, taken: list[str]) -> None:
    check_id(new_id)
    if new_id in taken:
        raise RoostError(f"The id {new_id} is taken.")


def _joined(pairs: dict[str, str]) -> str:
    return shlex.join(f"{name}={value}" for name, value in pairs.items())


def _pairs(field: Field) -> dict[str, str]:
    return assignments(shlex.split(field.text()))
