"""Deleting a chat, once the user has seen all that would go with it."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.parallel import PlanDelete
from roost.model.worktrees import Removal, WorktreeState
from roost.ui.link import Link
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import confirm
from roost.ui.widgets.text import Paragraph


async def delete_chat(parent: QWidget, link: Link, chat: Chat) -> None:
    removal = await link.run(PlanDelete(chat.id))
    if await confirm(parent, "Delete this chat?", *_consequences(chat, removal), action="Delete"):
        await link.run(DeleteChat(chat.id, removal.ignored))


def _consequences(chat: Chat, removal: Removal) -> Iterator[str | QWidget]:
    gone = f"“{chat.title}” and its attachments are removed for good."
    worktree = removal.worktree
    if not worktree or worktree.state is WorktreeState.PLANNED:
        yield f"{gone} No file of the project is touched."
        return
    folder = "is gone already" if worktree.state is WorktreeState.MISSING else "goes too"
    yield f"{gone} Its worktree {folder}. The branch {worktree.branch} and its commits stay."
    if removal.ignored:
        yield Paragraph("These ignored files are in no commit, and go with the worktree:", tone="waiting")
        yield CodeCard("Ignored files", "\n".join(removal.ignored), most_lines=8)
