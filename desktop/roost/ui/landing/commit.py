"""The Commit dialog."""

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.items import ChangeKind
from roost.model.landing import UncommittedFile
from roost.model.operations.landing import Commit, PlanCommit
from roost.model.text import counted
from roost.ui.landing.message import MessageBox
from roost.ui.link import Link
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.text import Paragraph, note
from roost.ui.widgets.tick_list import TickList
from roost.ui.work_dialog import WorkDialog

_KINDS = {ChangeKind.ADD: "new", ChangeKind.UPDATE: "changed", ChangeKind.DELETE: "deleted"}
_OWN_CHECKOUT = (
    "This is your own checkout, so only the files that this chat alone changed are ticked at first."
)


async def commit(parent: QWidget, link: Link, chat: Chat) -> None:
    plan = await link.run(PlanCommit(chat.id))
    if not plan.files:
        await inform(parent, "Nothing to commit", Paragraph("Every change is committed already.", tone="dim"))
        return
    is_shared = not chat.worktree
    title = f"Commit to {plan.branch}" if plan.branch else "Commit on a detached HEAD"
    dialog = WorkDialog(parent, link, chat.id, title, action="Commit", working="Committing…")
    message = MessageBox("Commit message", plan.message, dialog.accept, "commits")
    files = TickList(
        "Files",
        {file.path: _about(file, is_shared) for file in plan.files},
        (file.path for file in plan.files if file.is_this_chats or not is_shared),
        explanation=note(_OWN_CHECKOUT) if is_shared else None,
    )

    async def make() -> None:
        if not files.ticked:
            raise RoostError("Tick the files to commit.")
        paths = files.ticked
        made = await link.run(Commit(chat.id, message.required(), paths))
        said = f"Committed {counted(len(paths), 'file')} to {plan.branch or 'a detached HEAD'} as {made[:7]}."
        link.told.emit(Fact(said, icon="circle-check", tone="ok"))

    dialog.fill(message, files)
    message.setFocus()
    await dialog.carry_out(make)


def _about(file: UncommittedFile, is_shared: bool) -> str:
    return "possibly yours · " * (is_shared and not file.is_this_chats) + _KINDS[file.kind]
