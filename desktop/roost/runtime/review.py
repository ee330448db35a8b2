"""Reading what a chat has changed."""

import asyncio
from collections import Counter
from dataclasses import replace
from pathlib import Path

from roost.model.changes import ChangedFile, Changes, Checkpoint, Step
from roost.model.chats import Access, Chat, Turn, first_line
from roost.model.editor_calls import ShowDiff
from roost.model.errors import RoostError
from roost.model.operations.editing import OpenDiff
from roost.model.operations.reviewing import ListWritingTurns, MarkViewed, ReadChanges, ReadDiff, ReadOutcome
from roost.model.review import FileDiff, Outcome, Viewed, WritingTurn
from roost.model.worktrees import WorktreeState
from roost.runtime.chats import TITLE_LENGTH
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.privacy import NO_CHECKPOINTS
from roost.runtime.summary import final_reply
from roost.store import queries
from roost.workspace.checkouts import checkout_of, existing_folder, is_git_data
from roost.workspace.checkpoints.comparing import compare
from roost.workspace.checkpoints.objects import both
from roost.workspace.checkpoints.own_share import own_share
from roost.workspace.diffs import changed_files, changed_paths, diff_of, texts_of
from roost.workspace.git import Git, shown
from roost.workspace.landed import fork_point
from roost.workspace.worktrees import is_present


class Review:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    @handles
    async def _changes(self, read: ReadChanges) -> Changes:
        chat = self._parts.chats[read.chat]
        if chat.is_private:
            return _nothing(NO_CHECKPOINTS)
        git = await self._git(chat)
        if not await asyncio.to_thread(is_git_data, git.folder / ".git"):
            return _nothing("This folder is not in a Git repository, so Roost keeps no record of its files.")
        if read.number is None:
            changes = await self._unlanded(chat, git, read) or await self._of_all_turns(chat, git, read)
            changes = await _annotated(
                git, changes, [turn.step for turn in await self._turns(chat) if turn.step]
            )
        else:
            changes = await self._of_turn(chat, git, read.number, read)
        viewed = await self._parts.store.read(queries.viewed, chat.id)
        files = (
            replace(file, is_viewed=True) if (file.path, file.version) in viewed else file
            for file in changes.files
        )
        checkout = chat.worktree.path if chat.worktree else str(git.folder)
        return replace(changes, files=tuple(files), checkout=checkout, is_counted=read.is_counted)

    @handles
    async def _writing_turns(self, listing: ListWritingTurns) -> list[WritingTurn]:
        return [
            WritingTurn(
                turn.id,
                turn.number,
                first_line(turn.prompt.text, TITLE_LENGTH),
                step.files,
                turn.status.is_open,
            )
            for turn in await self._turns(self._parts.chats[listing.chat])
            if (step := turn.step) and turn.number is not None and (step.files or turn.status.is_open)
        ]

    @handles
    async def _diff(self, read: ReadDiff) -> FileDiff:
        return await diff_of(await self._git(self._parts.chats[read.chat]), read.file, is_whole=read.is_whole)

    @handles
    async def _open_diff(self, diff: OpenDiff) -> None:
        chat = self._parts.chats[diff.chat]
        git = await self._git(chat)
        if not (line := self._parts.editors.line_to(chat.folder, chat.home)):
            raise RoostError("No connected editor has this project open.")
        await line.call(ShowDiff(str(git.folder / diff.file.path), *await texts_of(git, diff.file)))

    @handles
    async def _mark(self, mark: MarkViewed) -> None:
        chat = self._parts.chats[mark.chat]
        await self._parts.journal.commit(Viewed(chat.id, mark.file.path, mark.file.version, mark.is_viewed))

    @handles
    async def _outcome(self, read: ReadOutcome) -> Outcome:
        chat, store = self._parts.chats[read.chat], self._parts.store
        turns = await self._turns(chat)
        last = await store.read(queries.exchanges, chat.id, chat.turn_count - 1, chat.turn_count)
        times = [turn.ended_at - turn.started_at for turn in turns if turn.started_at and turn.ended_at]
        return Outcome(
            last[0].turn.agent_name if last else "",
            sum(times) if times else None,
            next((each.tokens for each in await store.read(queries.spending, chat.id)), None),
            final_reply(last[0]) if last else "",
        )

    async def _of_turn(self, chat: Chat, git: Git, number: int, read: ReadChanges) -> Changes:
        if not (turns := await self._turns(chat, number) if 0 <= number < chat.turn_count else []):
            raise RoostError(f"“{chat.title}” has no turn {number + 1}.")
        turn = turns[0]
        if turn.access is Access.READ_ONLY:
            return _nothing("This turn could only read.")
        if not (step := turn.step) or not (step.after or turn.status.is_open):
            return _nothing("Roost has no record of the files that this turn changed.")
        end = step.after or await self._parts.checkpoints.now(git.folder)
        return await _annotated(git, await _between(git, step.before, end, read), [step])

    async def _unlanded(self, chat: Chat, git: Git, read: ReadChanges) -> Changes | None:
        worktree = chat.worktree
        if not worktree or chat.is_landed or git.folder != Path(worktree.path):
            return None
        before = await fork_point(git, worktree)
        if not before:
            return None
        after = await self._parts.checkpoints.as_committed(git.folder)
        files = await changed_files(git, before, after, read.is_counted)
        return Changes(before, after, tuple(files), against=worktree.target) if files else None

    async def _of_all_turns(self, chat: Chat, git: Git, read: ReadChanges) -> Changes:
        """Only the paths that they changed, since the user and other chats work there too."""
        if chat.worktree and chat.worktree.state is WorktreeState.PLANNED:
            return _nothing("Its worktree is made when the chat starts.")
        turns = [
            (turn, step)
            for turn in await self._turns(chat)
            if (step := turn.step) and (step.files or turn.status.is_open)
        ]
        if not turns:
            is_read_only = chat.access is Access.READ_ONLY
            return _nothing("This chat can only read." if is_read_only else "No turn has changed a file.")
        if chat.worktree and (chat.is_landed or git.folder != Path(chat.worktree.path)):
            end = _last_recorded(chat, turns)
        else:
            end = await self._parts.checkpoints.now(git.folder)
        pairs = [(step.before.tree, (step.after or end).tree) for _, step in turns]
        start, own = turns[0][1].before, set(await changed_paths(git, pairs))
        if chat.worktree:
            last = chat.landing
            landing = (last.onto, last.commit) if last and last.onto and last.commit else None
            trees = await own_share(git, pairs, end.tree, own, landing)
            start, end = replace(start, tree=trees[0]), replace(end, tree=trees[1])
        changes = await _between(git, start, end, read)
        return replace(changes, files=tuple(file for file in changes.files if _paths(file) & own))

    async def _turns(self, chat: Chat, only: int | None = None) -> list[Turn]:
        await self._parts.journal.settled()
        numbers = (0, chat.turn_count) if only is None else (only, only + 1)
        return await self._parts.store.read(queries.started_turns, chat.id, *numbers)

    async def _git(self, chat: Chat) -> Git:
        await self._parts.projects.require_for(chat)
        return Git(self._parts.launcher, await asyncio.to_thread(_top, chat))


def _top(chat: Chat) -> Path:
    """A worktree's checkpoints outlive it, in the repository that it came from."""
    if worktree := chat.worktree:
        return existing_folder(worktree.path if is_present(worktree) else worktree.source)
    return checkout_of(existing_folder(chat.folder))


async def _between(git: Git, before: Checkpoint, after: Checkpoint, read: ReadChanges) -> Changes:
    """A file that was ignored or too large on one side only would seem to have come or gone."""
    files, comparison = await both(
        changed_files(git, before.tree, after.tree, read.is_counted), compare(git, before, after)
    )
    unknown = set(map(shown, comparison.unknown))
    known = tuple(file for file in files if _paths(file) - unknown)
    return Changes(before.tree, after.tree, known, tuple(sorted(unknown.union(after.left_out))))


async def _annotated(git: Git, changes: Changes, steps: list[Step]) -> Changes:
    """With what is possibly the user's in any of these steps, and what their checkpoints left out."""
    pairs = [(step.before.tree, step.after.tree) for step in steps if step.after and step.files]
    doubted = await changed_paths(git, pairs) - Counter(path for step in steps for path in step.accounted)
    files = tuple(
        replace(file, is_possibly_yours=any(doubted[each] for each in _paths(file))) for file in changes.files
    )
    named = {path for step in steps for end in (step.before, step.after) if end for path in end.left_out}
    left_out = named.difference(file.path for file in files).union(changes.left_out)
    return replace(changes, files=files, left_out=tuple(sorted(left_out)))


def _last_recorded(chat: Chat, turns: list[tuple[Turn, Step]]) -> Checkpoint:
    steps = [(turn.started_at or 0, step) for turn, step in turns]
    steps += ((undo.at, undo.step) for undo in chat.undos)
    _, last = max(steps, key=lambda each: each[0])
    return last.after or last.before


def _paths(file: ChangedFile) -> set[str]:
    return {file.path, file.old_path or file.path}


def _nothing(why: str) -> Changes:
    return Changes("", "", (), why_empty=why)
