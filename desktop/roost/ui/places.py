"""Which project and checkout a folder belongs to, and the question of trust if it is none."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import PurePath

from PySide6.QtWidgets import QFileDialog, QWidget

from roost.model.chats import Chat, Project, folder_name
from roost.model.errors import RoostError
from roost.model.operations.parallel import ReadCommands
from roost.model.operations.system import FindProject, TrustProject
from roost.ui.link import Link
from roost.ui.open_chat import OpenChat
from roost.ui.parallel.commands import command_cards, sources
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.dialogs import ask_paths, confirm
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Paragraph


@dataclass(frozen=True)
class Place:
    project: str
    folder: str
    worktree: str | None  # the one that holds the folder

    def is_home_of(self, chat: Chat | OpenChat, link: Link) -> bool:
        return (chat.project, _worktree_holding(chat.folder, link)) == (self.project, self.worktree)


async def find_place(parent: QWidget, link: Link, folder: str) -> Place | None:
    """None if the user does not trust it."""
    project = await link.run(FindProject(folder)) or await _ask_for_trust(parent, link, folder)
    real = await asyncio.to_thread(os.path.realpath, folder)
    return Place(project.folder, real, _worktree_holding(real, link)) if project else None


async def choose_place(parent: QWidget, link: Link) -> Place | None:
    chosen = await ask_paths(parent, "Open a project", QFileDialog.FileMode.Directory)
    return await find_place(parent, link, chosen[0]) if chosen else None


def latest_project(link: Link) -> Project | None:
    return max(link.projects.values(), key=lambda each: each.opened_at, default=None)


def _worktree_holding(folder: str, link: Link) -> str | None:
    made = (chat.worktree.path for chat in link.chats.values() if chat.worktree)
    return next((path for path in made if PurePath(folder).is_relative_to(path)), None)


async def _ask_for_trust(parent: QWidget, link: Link, folder: str) -> Project | None:
    shown: list[str | QWidget] = []
    try:
        commands = tuple(await link.run(ReadCommands(folder)))
    except RoostError as error:
        commands = ()
        shown += (Notice(error.problem), "You can still trust it. None of its commands is approved.")
    if commands:
        shown.append(f"Trusting also approves these commands of {sources(commands)}:")
        shown += command_cards(commands, 5)
    is_trusted = await confirm(
        parent,
        f"Trust “{folder_name(folder)}”?",
        Paragraph(folder, code_font(12)),
        "Agents will read this folder and, as you allow it, change files and run commands in it. "
        "Hooks and servers that the project sets up for them will run as you. "
        "Trust it only if you know where it came from.",
        *shown,
        action="Trust and open",
    )
    return await link.run(TrustProject(folder, commands)) if is_trusted else None
