"""Bringing a worktree up to date with its target, and saying how that went."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.operations.landing import UpdateFromTarget
from roost.ui.link import Link
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.text import Paragraph


async def update(parent: QWidget, link: Link, chat: Chat) -> None:
    conflicts = await link.run(UpdateFromTarget(chat.id))
    target = chat.worktree and chat.worktree.target
    if conflicts:
        said = Paragraph(
            "The merge is begun, and the agent has been asked to resolve these files:", tone="dim"
        )
        files = CodeCard("Conflicts", "\n".join(conflicts), most_lines=8)
        await inform(parent, f"This work conflicts with {target}", said, files, width=520)
    else:
        said = Paragraph(
            f"{chat.branch} now has every commit of {target}, and its own work is committed.", tone="dim"
        )
        await inform(parent, f"Up to date with {target}", said)
