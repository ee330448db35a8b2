"""What a project's worktrees take on the disk, and which of them have served."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.landing import Cleanup, PullRequestState
from roost.model.worktrees import Worktree, WorktreeState
from roost.runtime.parts import Parts
from roost.workspace.branches import HEADS, tip_of
from roost.workspace.git import Git
from roost.workspace.landed import standing_of
from roost.workspace.status import status_of, under_way
from roost.workspace.worktrees import is_present

_BLOCK_BYTES = 512


async def sizes(parts: Parts, project: str) -> list[Cleanup]:
    """One for each worktree that is there, under the oldest of its chats."""
    first: dict[str, tuple[str, Worktree]] = {}
    for chat in sorted(parts.chats, key=lambda chat: chat.created_at):
        if chat.project == project and chat.worktree and chat.worktree.state is not WorktreeState.PLANNED:
            first.setdefault(chat.worktree.path, (chat.id, chat.worktree))
    found = []
    for path, (chat_id, worktree) in first.items():
        if await asyncio.to_thread(is_present, worktree):
            size = await asyncio.to_thread(_size, path)
            found.append(Cleanup(chat_id, size, await is_landed(parts, worktree)))
    return found


async def is_landed(parts: Parts, worktree: Worktree) -> bool:
    """By Git's word, since anybody may have worked there after the landing."""
    git, chats = Git(parts.launcher, worktree.path), parts.chats.sharing(worktree)
    with suppress(RoostError):
        work = await tip_of(git, "HEAD")
        if not work or await under_way(git) or (await status_of(git)).is_dirty:
            return False
        requests = (chat.pull_request for chat in chats if chat.pull_request)
        if any(each.state is PullRequestState.MERGED and each.head == work for each in requests):
            return True
        tip = worktree.target and await tip_of(git, HEADS + worktree.target)
        if not tip or not await (await standing_of(git, worktree, work, tip)).has_landed(git):
            return False
        # The target also has all the work of a branch on which none was done.
        visited = await git.maybe("rev-list", "--walk-reflogs", HEADS + worktree.branch, "--") or ""
        return any(chat.is_landed for chat in chats) or len(set(visited.split())) > 1
    return False


def _size(top: str) -> int:
    blocks: dict[int, int] = {}  # by inode, so that hard links count once
    for folder, inner, files in os.walk(top):
        for name in (*inner, *files):
            with suppress(OSError):
                about = Path(folder, name).lstat()
                blocks[about.st_ino] = about.st_blocks
    return sum(blocks.values()) * _BLOCK_BYTES
