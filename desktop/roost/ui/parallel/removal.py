"""Deleting a chat, once the user has seen all that would go with it."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.parallel import ApproveCommand, PlanDelete, ReadCommands
from roost.model.operations.remembering import PlanArchive
from roost.model.text import counted
from roost.model.worktrees import CommandName, ProjectCommand, Removal, WorktreeState
from roost.ui.checkouts import has_worktree_on_disk
from roost.ui.link import Link
from roost.ui.parallel.commands import is_approved
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dialogs import confirm
from roost.ui.widgets.text import Paragraph
from roost.ui.widgets.toggles import Tick
from roost.ui.workers.groups import workers_of

_NEW_TEARDOWN = "The project's teardown command is new or changed, so it is skipped unless you approve it:"


async def delete_chat(parent: QWidget, link: Link, chat: Chat) -> None:
    removal = await link.run(PlanDelete(chat.id))
    body = list(_consequences(chat, removal))
    if own := workers_of(chat, link.chats):
        body.append(
            f"What it handed to {counted(len(own), 'worker')} is kept, and goes on if it has not stopped."
        )
    if chat.worker and chat.worker.owner:
        body.append("Its owner can no longer read what it did.")
    teardown, approval = await _teardown_of(link, chat, removal), Tick("Approve it, and run it first")
    if teardown:
        is_new = not is_approved(link, chat.project, teardown)
        said = _NEW_TEARDOWN if is_new else "The project's teardown command runs there first:"
        body += (said, CodeCard("Teardown command", teardown.text, 4), *[approval] * is_new)
    archiving = Tick("Archive its summary in memory first")
    if summary := await link.run(PlanArchive(chat.id)):
        preview = CodeCard("Summary", summary, 8)
        preview.hide()
        archiving.toggled.connect(preview.setVisible)
        body += (archiving, preview)
    if await confirm(parent, "Delete this chat?", *body, action="Delete"):
        deletion = DeleteChat(chat.id, removal.ignored, archiving.isChecked())  # the ticks go with the dialog
        if teardown and approval.isChecked():
            await link.run(ApproveCommand(chat.project, teardown))
        await link.run(deletion)


async def _teardown_of(link: Link, chat: Chat, removal: Removal) -> ProjectCommand | None:
    if not removal.worktree or not has_worktree_on_disk(chat):
        return None
    commands = await link.run(ReadCommands(chat.home))
    return next((each for each in commands if each.name is CommandName.TEARDOWN), None)


def _consequences(chat: Chat, removal: Removal) -> Iterator[str | QWidget]:
    gone = f"“{chat.title}” and its attachments are removed for good."
    worktree = removal.worktree
    if not worktree or worktree.state is WorktreeState.PLANNED:
        yield f"{gone} No file of the project is touched."
        return
    folder = "is gone already" if worktree.is_gone else "goes too"
    yield f"{gone} Its worktree {folder}. The branch {worktree.branch} and its commits stay."
    if removal.warning:
        yield Paragraph(removal.warning, tone="waiting")
    if removal.ignored:
        yield Paragraph("These ignored files are in no commit, and go with the worktree:", tone="waiting")
        yield CodeCard("Ignored files", "\n".join(removal.ignored), most_lines=8)
