"""What a worker that has stopped short says above the composer."""

from roost.model.chats import Chat
from roost.model.workers import WorkerState
from roost.ui.link import Link
from roost.ui.widgets.fact import Fact
from roost.ui.workers.actions import WorkerActions
from roost.ui.workers.words import STATES

_STOPPED = {
    WorkerState.FAILED: "This worker failed.",
    WorkerState.CANCELLED: "This worker was cancelled.",
    WorkerState.INTERRUPTED: "This worker was interrupted.",
}


def stopped_short(chat: Chat, link: Link, workers: WorkerActions) -> Fact:
    said = f"{_STOPPED[chat.state]} It goes on when you or its owner resume it."
    resume = {"Resume…": lambda: link.do(workers.resume(link.chats[chat.id]))}
    return Fact(said, resume, STATES[chat.state].icon, "dim")
