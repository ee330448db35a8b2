"""A project's commands run only once the user has seen them."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.operations.parallel import ApproveCommand, ReadCommands, StartRun
from roost.model.worktrees import CommandName, ProjectCommand
from roost.ui.link import Link
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import confirm, inform
from roost.ui.widgets.text import Paragraph

_EXAMPLE = 'setup = "npm ci"\nrun = "npm run dev -- --port $ROOST_PORT"'


async def start_run(parent: QWidget, link: Link, chat: Chat) -> bool:
    commands = await link.run(ReadCommands(chat.home))
    if all(command.name is not CommandName.RUN for command in commands):
        how = f"Add one to a file named .roost.toml in {chat.home}, like this:"
        port = "Each worktree has a port of its own in ROOST_PORT. The set-up is optional."
        body = (Paragraph(how, tone="dim"), CodeCard("Example", _EXAMPLE), Paragraph(port, tone="dim"))
        await inform(parent, "This project has no run command", *body, width=520)
        return False
    needed = {CommandName.RUN, *([CommandName.SETUP] if chat.worktree and chat.worktree.lacks_setup else [])}
    if not await approve(parent, link, chat.project, (each for each in commands if each.name in needed)):
        return False
    await link.run(StartRun(chat.id))
    return True


def is_approved(link: Link, project: str, command: ProjectCommand) -> bool:
    return project in link.projects and command in link.projects[project].approved


async def approve(
    parent: QWidget, link: Link, project: str, commands: Iterable[ProjectCommand], *, is_ahead: bool = False
) -> bool:
    """Asks about those that are new or changed. `is_ahead`: none of them is about to run."""
    if unseen := [command for command in commands if not is_approved(link, project, command)]:
        why = (
            f"This is new or changed in {sources(unseen)}, and an agent may have written it. It runs as you."
        )
        verb, action = ("Approve", "Approve") if is_ahead else ("Run", "Approve and run")
        title = f"{verb} {'these commands' if len(unseen) > 1 else 'this command'}?"
        if not await confirm(parent, title, why, *command_cards(unseen), action=action):
            return False
    await asyncio.gather(*(link.run(ApproveCommand(project, command)) for command in unseen))
    return True


def sources(commands: Iterable[ProjectCommand]) -> str:
    names = ("the plan" if each.name is CommandName.VERIFY else ".roost.toml" for each in commands)
    return " and ".join(sorted(set(names)))


def command_cards(commands: Sequence[ProjectCommand], most_lines: int = 6) -> Iterator[CodeCard]:
    """A plan may have hundreds, each of one line, so they share a card."""
    checks = [each.text for each in commands if each.name is CommandName.VERIFY]
    for command in commands:
        if command.name is not CommandName.VERIFY or len(checks) == 1:
            yield CodeCard(command.name, command.text, most_lines, is_named=True)
    if len(checks) > 1:
        name, text = (
            f"verify_cmd of the plan: {len(checks)} commands",
            "\n".join(f"$ {each}" for each in checks),
        )
        yield CodeCard(name, text, 2 * most_lines, is_named=True)
