"""Which chats want the user."""

from collections.abc import Mapping

from roost.model.chats import Activity, Chat


def needs_you(chat: Chat) -> bool:
    return chat.activity in (Activity.NEEDS_APPROVAL, Activity.NEEDS_ANSWER)


def is_stuck(chat: Chat) -> bool:
    return chat.is_blocked or bool(chat.stall and not chat.is_resuming)


def reports_to_you(chat: Chat, chats: Mapping[str, Chat]) -> bool:
    """How a chat's worker ended is that chat's business, unless only the user can get it going again."""
    return not (chat.worker and chat.worker.parent in chats) or is_stuck(chat)
