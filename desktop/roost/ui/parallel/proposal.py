"""The offer of a worktree to a new chat, before its first message is sent."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat, Turn, folder_name
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.parallel import ProposeWorktree
from roost.ui.link import Link
from roost.ui.parallel.worktree_form import WorktreeForm
from roost.ui.widgets.button import Button
from roost.ui.widgets.dialogs import confirm
from roost.ui.widgets.form import FormDialog
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Paragraph

_TAKE_TURNS = "Use the same folder and take turns"


async def propose_worktree(
    parent: QWidget, link: Link, project: str, folder: str, ask: Ask, rival: Chat | None
) -> Turn | None:
    """Sends the message where the user chooses. Without a rival, it was the user who asked for a worktree."""
    who = _about(rival) if rival else ""
    try:
        proposal = await link.run(ProposeWorktree(folder, ask.prompt.text))
    except RoostError as error:
        if not rival:
            raise
        is_sharing = await confirm(
            parent, "No worktree can be made", who, Notice(error.problem), action=_TAKE_TURNS
        )
        return await link.run(ask) if is_sharing else None
    turn: Turn | None = None

    async def share() -> None:
        nonlocal turn
        turn = await link.run(ask)

    async def create() -> None:
        nonlocal turn
        turn = await link.run(replace(ask, worktree=await form.confirmed()))

    others = [Button(_TAKE_TURNS, lambda: dialog.attempt(share))] if rival else []
    dialog = FormDialog(
        parent, "Work in a new worktree?", link.latest(), action="Create worktree", others=others
    )
    form = WorktreeForm(dialog, link, project, folder, proposal)
    why = "A worktree gives this chat a branch and a folder of its own, so that its work stays apart."
    dialog.fill(Paragraph(who + why, tone="dim"), 2, form)
    form.branch.setText(proposal.branch)
    form.branch.setFocus()
    if not proposal.is_setup_approved:
        dialog.cancel_button.setFocus()  # a second Enter must not approve a command that nobody has read
    try:
        await dialog.is_carried_out(create)
    finally:
        form.fetching.cancel()
    return turn


def _about(rival: Chat) -> str:
    if rival.status.is_open:
        return f"“{rival.title}” is already working in {folder_name(rival.folder)}. "
    return f"“{rival.title}” has worked in {folder_name(rival.folder)}, which has uncommitted changes. "
