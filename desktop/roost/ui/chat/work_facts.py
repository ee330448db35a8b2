"""What has become of a chat's work: an undo, a landing, a pull request."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from roost.model.changes import Undo
from roost.model.chats import Chat
from roost.model.landing import Landing, LandingStage, PullRequest
from roost.model.operations.landing import CancelLanding, RefreshPullRequest
from roost.ui.checkouts import has_lost_worktree, has_worktree_on_disk
from roost.ui.landing.actions import WorkActions
from roost.ui.landing.wording import landing_sign, pull_request_sign
from roost.ui.link import Link
from roost.ui.transcript.targets import WebLink
from roost.ui.transcript.text.links import link_to
from roost.ui.widgets.fact import Fact
from roost.ui.widgets.offers import Offers


def work_facts(chat: Chat, link: Link, work: WorkActions) -> Iterator[Fact]:
    if (undo := recent_undo(chat)) and not has_lost_worktree(chat):
        yield undo_fact(chat, undo, link, work)
    if chat.pull_request:
        refresh: Offers = {"Refresh": partial(link.do, RefreshPullRequest(chat.id))}
        yield pull_request_fact(chat.pull_request, {} if chat.is_merged else refresh)
    if chat.landing and has_worktree_on_disk(chat) and (chat.is_landing or not chat.status.is_open):
        words, icon, tone = landing_sign(chat.landing)
        yield Fact(words, _landing_offers(chat, chat.landing, link, work), icon, tone)


def recent_undo(chat: Chat) -> Undo | None:
    """Once another turn has begun, only the menu offers to redo it."""
    return next((undo for undo in chat.undos[-1:] if undo.at >= (chat.started_at or 0)), None)


def undo_fact(chat: Chat, undo: Undo, link: Link, work: WorkActions) -> Fact:
    redo: Offers = {} if has_lost_worktree(chat) else {"Redo": lambda: link.do(work.redo(chat, undo.id))}
    return Fact(f"Undid {undo.title}.", redo, "undo-2", "dim")


def _landing_offers(chat: Chat, landing: Landing, link: Link, work: WorkActions) -> Offers:
    def show() -> None:
        link.do(work.land(chat))

    if landing.stage.is_open:
        return {"Show": show, "Cancel": partial(link.do, CancelLanding(chat.id))}
    if landing.stage is LandingStage.LANDED:
        return {"Clean up…": lambda: link.do(work.clean_up(chat.project))}
    if landing.stage.can_be_mended:
        return {"Show": show, "Send to agent": lambda: link.do(work.mend(chat))}
    return {"Land again…" if landing.stage is LandingStage.CANCELLED else "Show": show}


def pull_request_fact(request: PullRequest, offers: Offers) -> Fact:
    if isinstance(link_to(request.url, ""), WebLink):
        offers = offers | {"Open in the browser": lambda: QDesktopServices.openUrl(QUrl(request.url))}
    words, icon, tone = pull_request_sign(request)
    return Fact(words, offers, icon, tone)
