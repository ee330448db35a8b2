"""Bringing a worktree up to date with its target, and saying how that went."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.operations.landing import UpdateFromTarget
from roost.ui.link import Link
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.text import Paragraph


async def update(parent: QWidget, link: Link, chat: Chat) -> None:
    target = chat.worktree and chat.worktree.target
    link.told.emit(Fact(f"Updating {chat.branch} from its target…", icon="loader-circle", tone="link"))
    if conflicts := await link.run(UpdateFromTarget(chat.id)):
        link.told.emit(None)
        said = Paragraph(
            "The merge is begun, and the agent has been asked to resolve these files:", tone="dim"
        )
        files = CodeCard("Conflicts", "\n".join(conflicts), most_lines=8)
        await inform(parent, f"This work conflicts with {target}", said, files, width=520)
    else:
        news = f"Up to date with {target}. The work of {chat.branch} is committed."
        link.told.emit(Fact(news, icon="circle-check", tone="ok"))
