"""What the inbox holds, in its order."""

from roost.model.chats import Chat, folder_name
from roost.model.decisions import Decision
from roost.ui.attention import reports_to_you
from roost.ui.chat_list import chat_sign
from roost.ui.link import Link
from roost.ui.widgets.entry import Entry
from roost.ui.wording import duration, when
from roost.ui.workers.words import whose


def waiting_decisions(link: Link) -> list[Decision]:
    known = (decision for decision in link.decisions.values() if decision.chat in link.chats)
    return sorted(known, key=lambda decision: decision.created_at)


def unread_chats(link: Link) -> list[Chat]:
    listed = (chat for chat in link.chats.values() if chat.project in link.projects and not chat.archived)
    ended = (chat for chat in listed if chat.unread and (chat.is_blocked or not chat.status.is_open))
    return sorted(
        (chat for chat in ended if reports_to_you(chat, link.chats)), key=lambda chat: chat.updated_at
    )


def entries(link: Link, now: float) -> list[Entry]:
    """Each is keyed by its decision or its chat, and has its second line as `state`."""
    groups = {
        "Waiting for you": [_request(each, link, now) for each in waiting_decisions(link)],
        "Unread": [_outcome(chat, link, now) for chat in unread_chats(link)],
    }
    headed = (
        (Entry(f"{name} · {len(rows)}", is_heading=True), *rows) for name, rows in groups.items() if rows
    )
    return [entry for group in headed for entry in group]


def _request(decision: Decision, link: Link, now: float) -> Entry:
    request, chat = decision.request, link.chats[decision.chat]
    icon = "message-circle-question-mark" if request.questions else "hand"
    return Entry(
        decision.title,
        detail=duration(max(now - decision.created_at, 1)),
        icon="triangle-alert" if request.outside else icon,
        tone="error" if request.outside else "waiting",
        key=decision.id,
        state=f"{_place(chat, link)} · {chat.title}",
    )


def _place(chat: Chat, link: Link) -> str:
    return (whose(chat, link.chats) or folder_name(chat.project)) + " · Private" * chat.is_private


def _outcome(chat: Chat, link: Link, now: float) -> Entry:
    word, icon, tone = chat_sign(chat)
    state = f"{_place(chat, link)} · {word}"
    return Entry(chat.title, None, when(chat.updated_at, now), icon, tone, chat.id, state)
