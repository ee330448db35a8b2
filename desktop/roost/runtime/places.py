"""Where a chat works, or the reason why nothing can be done there just now."""

import asyncio
from pathlib import Path

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.worktrees import Worktree, WorktreeState
from roost.runtime.parts import Parts
from roost.workspace.checkouts import existing_folder
from roost.workspace.edits import confined


async def present_folder(parts: Parts, chat: Chat) -> str:
    """A chat's folder, or the reason why the user cannot go there."""
    if chat.worktree and chat.worktree.state is WorktreeState.PLANNED:
        raise RoostError(f"“{chat.title}” has no worktree yet. It is made when the chat starts.")
    await parts.worktrees.require(chat.id)
    return str(await asyncio.to_thread(existing_folder, chat.folder))


def file_inside(folder: str, path: str) -> Path:
    try:
        if not (file := confined(folder, path)).exists():
            raise RoostError(f"{path} does not exist.")
    except (OSError, ValueError) as error:
        raise RoostError(f"{path[:200]!r} is not a file that Roost can open.", str(error)[:200]) from error
    return file


def idle_worktree(parts: Parts, chat_id: str) -> Worktree:
    """Refuses while any chat that shares it works or lands."""
    if not (worktree := parts.chats[chat_id].worktree):
        raise RoostError(f"“{parts.chats[chat_id].title}” has no worktree: it works in your own checkout.")
    for chat in parts.chats.sharing(worktree):
        refuse_if_landing(parts.chats.stopped(chat.id))
    return worktree


def refuse_if_landing(chat: Chat) -> None:
    if chat.is_landing:
        raise RoostError(f"“{chat.title}” is landing. Wait for that to end, or cancel it.")
