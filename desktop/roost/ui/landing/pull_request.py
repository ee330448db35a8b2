"""Pushing a worktree's work as a pull request."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.landing import PullRequestState
from roost.model.operations.landing import CanOpenPullRequest, OpenPullRequest
from roost.ui.chat.work_facts import pull_request_fact
from roost.ui.landing.message import MessageBox
from roost.ui.link import Link
from roost.ui.widgets.field import Field
from roost.ui.widgets.form import line
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.text import Paragraph
from roost.ui.widgets.toggles import Tick
from roost.ui.work_dialog import WorkDialog


async def pull_request(parent: QWidget, link: Link, chat: Chat) -> None:
    if not chat.worktree or not await link.run(CanOpenPullRequest(chat.id)):
        raise RoostError("A pull request needs a worktree, a remote, and GitHub's gh program.")
    pushing = f"Roost commits what is uncommitted and pushes {chat.worktree.branch}."
    request, target = chat.pull_request, chat.worktree.target

    async def push(wanted: OpenPullRequest) -> None:
        opened = await link.run(wanted)
        said = f"Pushed {chat.branch} to pull request #{opened.number}."
        link.told.emit(replace(pull_request_fact(opened, {}), message=said, icon="circle-check", tone="ok"))

    if request and request.state in (PullRequestState.OPEN, PullRequestState.DRAFT):
        dialog = WorkDialog(
            parent, link, chat.id, "Update the pull request", action="Push", working="Pushing…"
        )
        dialog.fill(pull_request_fact(request, {}).notice(), Paragraph(pushing, tone="dim"))
        await dialog.carry_out(lambda: push(OpenPullRequest(chat.id)))
        return
    dialog = WorkDialog(
        parent, link, chat.id, "Open a pull request", action="Push and open", working="Pushing…"
    )
    title, draft = Field(chat.subject, "Title"), Tick("Open it as a draft")
    body = MessageBox("Description", "", dialog.accept, "opens it")
    title.setText(chat.subject)
    title.returnPressed.connect(dialog.accept)
    dialog.fill(
        Paragraph(f"{pushing} The pull request is into {target}." if target else pushing, tone="dim"),
        line("Title", title),
        line("Description", body),
        line("Draft", row(draft, STRETCH)),
    )
    title.setFocus()
    await dialog.carry_out(
        lambda: push(OpenPullRequest(chat.id, title.text().strip(), body.editor.text(), draft.isChecked()))
    )
