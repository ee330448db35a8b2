"""What a chat gets from those that it waited for: their final replies, and a merge of their commits."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from roost.model import limits
from roost.model.chats import Access, Chat, first_line
from roost.model.errors import RoostError
from roost.model.worktrees import Worktree, WorktreeState
from roost.runtime.parts import Parts
from roost.runtime.summary import final_reply
from roost.store import queries
from roost.workspace.branches import tip_of
from roost.workspace.checkouts import checkout_of
from roost.workspace.commits import commit_all
from roost.workspace.git import Git
from roost.workspace.merges import MergeConflict, merge_commits
from roost.workspace.status import listed
from roost.workspace.worktrees import is_present

SUBJECT_LENGTH = 72


@dataclass(frozen=True)
class Handover:
    parents: tuple[str, ...] = ()
    briefing: str = ""  # goes before the prompt
    start: str | None = None  # the commit that its worktree should stand on


NOTHING = Handover()


def commit_subject(text: str) -> str:
    """It stays in the project's history, so it is cut between words where it has any."""
    subject = first_line(text, SUBJECT_LENGTH)
    if subject == first_line(text, SUBJECT_LENGTH + 1):
        return subject
    words = first_line(text, SUBJECT_LENGTH + 2)[:SUBJECT_LENGTH].rpartition(" ")[0]
    return words + "…" if len(words) > SUBJECT_LENGTH // 2 else subject


def commit_message(chat: Chat, given: str = "") -> str:
    """By default its title. The work of a plan's task carries that task's tag."""
    title = commit_subject(chat.task.title if chat.task else chat.subject)
    subject, newline, body = (given or title).partition("\n")
    tag = f" {chat.task.tag}" if chat.task and chat.task.tag not in given else ""
    return subject + tag + newline + body


async def gather(parts: Parts, chat: Chat, access: Access, parents: list[Chat]) -> Handover:
    await parts.journal.settled()
    for parent in parents:
        await _commit_leftovers(parts, parent)
    worktree = chat.worktree if access is Access.WRITE else None
    tips = {parent.id: tip for parent in parents if worktree and (tip := await _tip(parts, parent, worktree))}
    start = await _merge(parts, worktree, parents, list(tips.values())) if worktree and tips else None
    results = [await _result(parts, parent, is_merged=parent.id in tips) for parent in parents]
    opening = "This task waited for others, which have finished. Their final replies follow."
    return Handover(tuple(parent.id for parent in parents), "\n\n".join([opening, *results]), start)


async def _commit_leftovers(parts: Parts, parent: Chat) -> None:
    """It may have finished before anything waited for it, or its own commit may have been refused."""
    worktree = parent.worktree
    if not worktree or parent.access is Access.READ_ONLY or not await asyncio.to_thread(is_present, worktree):
        return
    try:
        await commit_all(Git(parts.launcher, worktree.path), commit_message(parent))
    except RoostError as error:
        message = f"the work of “{parent.title}” could not be committed. {error.problem.message}"
        raise RoostError(message, error.problem.diagnostic) from error


async def _tip(parts: Parts, parent: Chat, own: Worktree) -> str | None:
    """None for a parent that has no commits to give: it only read, or it worked in another repository."""
    if parent.access is Access.READ_ONLY:
        return None
    git = Git(parts.launcher, own.source)
    if not (theirs := parent.worktree):
        is_same = await asyncio.to_thread(checkout_of, Path(parent.folder)) == git.folder
        return await tip_of(git, "HEAD") if is_same else None
    if theirs.source != own.source:
        return None
    if await asyncio.to_thread(is_present, theirs):
        return await tip_of(git.at(theirs.path), "HEAD")
    if tip := await tip_of(git, f"refs/heads/{theirs.branch}"):
        return tip
    raise RoostError(f"the worktree and the branch of “{parent.title}” are both gone.")


async def _merge(parts: Parts, own: Worktree, parents: list[Chat], tips: list[str]) -> str:
    git = Git(parts.launcher, own.source)
    if own.state is not WorktreeState.PLANNED:
        first = await tip_of(git.at(own.path), "HEAD")
    elif any(parent.worktree and parent.worktree.base == own.base for parent in parents):
        first = None  # it has what the parents had; what the base gained since is the landing's business
    else:
        first = await tip_of(git, own.base)
    try:
        return await merge_commits(
            git, [first, *tips] if first else tips, f"Merge what {own.branch} builds on"
        )
    except MergeConflict as conflict:
        named = listed(conflict.paths)
        raise RoostError(
            f"the work that it builds on conflicts in {named}.", "\n".join(conflict.paths)
        ) from None


async def _result(parts: Parts, parent: Chat, *, is_merged: bool) -> str:
    last = await parts.store.read(queries.exchanges, parent.id, parent.turn_count - 1, parent.turn_count)
    reply = (final_reply(last[0]) if last else "") or "(It gave no reply.)"
    if len(reply) > limits.HANDOVER_CHARACTERS:
        reply = f"{reply[: limits.HANDOVER_CHARACTERS]}\n(The rest is left out.)"
    if parent.worktree and parent.access is Access.WRITE:
        fate = "merged into your folder" if is_merged else f"not in your folder, but in {parent.folder}"
        place = f"Its commits are on the branch {parent.worktree.branch}, and {fate}."
    elif is_merged:
        place = f"It worked in {parent.folder}. What it left uncommitted there is not in your folder."
    else:
        place = f"It worked in {parent.folder}."
    by = f" ({last[0].turn.agent_name})" if last else ""
    return f"## {parent.title}{by}\n{place}\n\n{reply}"
