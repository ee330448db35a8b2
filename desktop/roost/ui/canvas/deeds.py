"""What can be done from a card."""

from collections.abc import Iterator
from functools import partial

from roost.model.chats import Access, Activity, Chat, TurnStatus
from roost.model.operations.accounts import ResumeAtReset
from roost.model.operations.chatting import StopChat
from roost.model.operations.landing import CancelLanding
from roost.model.operations.parallel import RetryTask, WaitFor
from roost.model.operations.system import OpenWorkspace
from roost.ui.attention import needs_you
from roost.ui.canvas.faces import MORE, Deed
from roost.ui.canvas.outlook import Outlook
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.menu import can_retry
from roost.ui.chat_list import chat_entry
from roost.ui.checkouts import has_worktree_on_disk, is_worktree_missing
from roost.ui.link import Link
from roost.ui.widgets.entry import Entry
from roost.ui.workers.actions import can_resume


def deeds_of(outlook: Outlook, link: Link, actions: ChatActions) -> tuple[Deed, ...]:
    """From left to right."""
    chat, do, deeds = outlook.chat, link.do, []
    if chat.status is TurnStatus.QUEUED and not chat.worker:
        deeds.append(Deed("Wait for…", lambda _: _choose_waits(chat, link, actions), "W"))
    if chat.status.is_open:
        deeds.append(Deed("Cancel" if chat.worker else "Stop", lambda _: do(StopChat(chat.id)), "S"))
    if is_worktree_missing(chat):
        deeds.append(Deed("Recreate", lambda _: do(actions.work.recreate(chat)), "R", is_primary=True))
    elif needs_you(chat):
        text = "Review" if chat.activity is Activity.NEEDS_APPROVAL else "Answer"
        deeds.append(Deed(text, lambda _: actions.navigator.open_chat(chat.id), is_primary=True))
    elif chat.is_resuming:
        deeds.append(Deed("Cancel", lambda _: do(ResumeAtReset(chat.id, on=False, alone=True))))
    elif chat.stall:
        deeds.append(Deed("Go on…", lambda _: actions.navigator.open_chat(chat.id), is_primary=True))
    elif can_resume(chat):
        is_primary = chat.status is TurnStatus.FAILED
        deeds.append(Deed("Resume…", lambda _: do(actions.workers.resume(chat)), "R", is_primary=is_primary))
    elif can_retry(chat):
        is_primary = chat.status is not TurnStatus.INTERRUPTED
        deeds.append(Deed("Retry", lambda _: do(RetryTask(chat.id)), "R", is_primary=is_primary))
    deeds += _landing_deeds(outlook, link, actions)
    if chat.turn_count and chat.access is Access.WRITE and not chat.is_private:
        deeds.append(Deed("Changes", lambda _: actions.navigator.show_changes(chat.id), "C", "file-diff"))
    if not chat.worktree or has_worktree_on_disk(chat):
        deeds.append(Deed("Open workspace", lambda _: do(OpenWorkspace(chat.id)), "O", "folder-open"))
    deeds.append(Deed("Delete", lambda _: do(actions.delete(chat)), "Del", "trash-2"))
    return (*deeds, Deed(MORE, partial(actions.menu.popup, chat), icon="ellipsis"))


def _landing_deeds(outlook: Outlook, link: Link, actions: ChatActions) -> Iterator[Deed]:
    chat, do = outlook.chat, link.do
    if chat.is_landing:
        yield Deed("Progress", lambda _: do(actions.work.land(chat)), "L")
        yield Deed("Cancel", lambda _: do(CancelLanding(chat.id)))
    if outlook.can_land:
        yield Deed("Land", lambda _: do(actions.work.land(chat)), "L", is_primary=outlook.is_ready)
    if not has_worktree_on_disk(chat):
        return
    if chat.landing and chat.landing.stage.can_be_mended and not chat.status.is_open:
        yield Deed("Send to agent", lambda _: do(actions.work.mend(chat)), "M", is_primary=True)
    if chat.pull_request and not chat.is_merged:
        yield Deed("Pull request", lambda _: do(actions.work.pull_request(chat)), "P", "git-pull-request")


def _choose_waits(chat: Chat, link: Link, actions: ChatActions) -> None:
    newest_first = sorted(link.chats.values(), key=lambda each: -each.created_at)
    ending = [
        Entry(
            f"Stop waiting for {each.title}", partial(link.do, WaitFor(chat.id, each.id, on=False)), icon="x"
        )
        for each in newest_first
        if each.id in chat.waits_for
    ]
    adding = [
        chat_entry(each, partial(link.do, WaitFor(chat.id, each.id)))
        for each in newest_first
        if each.project == chat.project
        and not each.archived
        and each.id not in (chat.id, *chat.waits_for)
        and (chat.is_private or not each.is_private)
    ]
    heading = [Entry("Also wait for", is_heading=True)] if ending and adding else []
    actions.picker.pick(f"“{chat.title}” waits for…", [*ending, *heading, *adding])
