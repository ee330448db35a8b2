"""What a chat has on the disk to work with."""

from roost.model.chats import Access, Chat
from roost.model.worktrees import WorktreeState


def has_worktree_on_disk(chat: Chat) -> bool:
    return bool(chat.worktree and chat.worktree.is_there)


def has_lost_worktree(chat: Chat) -> bool:
    """Removed after its landing, or missing."""
    return bool(chat.worktree and chat.worktree.is_gone)


def is_worktree_missing(chat: Chat) -> bool:
    return bool(chat.worktree and chat.worktree.state is WorktreeState.MISSING)


def is_in_git(chat: Chat) -> bool:
    return bool(chat.turn_count and chat.branch)


def has_checkout(chat: Chat) -> bool:
    return has_worktree_on_disk(chat) if chat.worktree else is_in_git(chat)


def can_undo_all(chat: Chat) -> bool:
    is_writer = bool(chat.worker and chat.access is Access.WRITE and chat.turn_count)
    return is_writer and has_checkout(chat) and not chat.status.is_open
