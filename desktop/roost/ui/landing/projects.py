"""Which project's worktrees the menu bar cleans up."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from roost.model.chats import folder_name
from roost.ui.checkouts import has_worktree_on_disk
from roost.ui.link import Link
from roost.ui.navigator import CHANGES, CHAT, COMPARE
from roost.ui.widgets.entry import Entry

if TYPE_CHECKING:
    from roost.ui.shell import Shell


def projects_with_worktrees(link: Link) -> list[str]:
    having = {chat.project for chat in link.chats.values() if has_worktree_on_disk(chat)}
    return [project for project in link.projects if project in having]


def clean_up_somewhere(shell: Shell) -> None:
    """In the project in view, or in the only one that has worktrees. Otherwise it asks."""

    def clean_up(project: str) -> None:
        shell.link.do(shell.actions.work.clean_up(project))

    projects = projects_with_worktrees(shell.link)
    if shell.navigator.page in (CHAT, CHANGES, COMPARE) and shell.current.project in projects:
        clean_up(shell.current.project)
    elif len(projects) == 1:
        clean_up(projects[0])
    else:
        entries = [Entry(folder_name(each), partial(clean_up, each), each) for each in projects]
        shell.picker.pick("Clean up the worktrees of…", entries)
