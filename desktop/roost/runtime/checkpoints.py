"""Checkpoints of the chats' checkouts, and how long they are kept."""

import asyncio
import hashlib
import logging
import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from roost.host.folders import Folders
from roost.host.launcher import Launcher
from roost.host.tasks import Tasks
from roost.model.changes import Checkpoint, Step
from roost.model.chats import Chat, Turn, TurnStatus
from roost.model.errors import RoostError
from roost.model.events import Event
from roost.runtime.chats import Chats
from roost.runtime.journal import Journal
from roost.store import Store, queries
from roost.workspace.checkouts import checkout_of, is_git_data
from roost.workspace.checkpoints import objects
from roost.workspace.checkpoints.comparing import measured
from roost.workspace.checkpoints.private_index import checkout_served_by
from roost.workspace.checkpoints.recording import Recording
from roost.workspace.checkpoints.staging import staged_tree
from roost.workspace.git import Git

log = logging.getLogger(__name__)


class Checkpoints:
    def __init__(
        self, folders: Folders, launcher: Launcher, store: Store, journal: Journal, chats: Chats
    ) -> None:
        self._indexes = folders.data / "checkpoints"
        self._launcher = launcher
        self._store = store
        self._journal = journal
        self._chats = chats
        self._recordings: dict[Path, Recording] = {}
        self._completing: dict[asyncio.Task[None], Chat] = {}
        self._tasks = Tasks()
        journal.subscribe(self._on_event)

    async def start(self) -> None:
        for chat in self._chats:
            if chat.turn_count and chat.status is not TurnStatus.COMPLETED:
                self.complete_later(chat)
        self._tasks.start(self._drop_unused_indexes())

    async def locate(self, chat: Chat) -> Path | None:
        """The top of its checkout. None for a private chat, outside Git, and for a worktree that is gone."""
        if chat.is_private:
            return None

        def top() -> Path | None:
            found = Path(chat.worktree.path) if chat.worktree else checkout_of(Path(chat.folder))
            return found if is_git_data(found / ".git") else None

        return await asyncio.to_thread(top)

    async def now(self, checkout: Path) -> Checkpoint:
        """The files as they are. No ref keeps it."""
        if checkout not in self._recordings:
            folder = self._indexes / hashlib.sha256(bytes(checkout)).hexdigest()[:16]
            git = Git(self._launcher, checkout)
            self._recordings[checkout] = Recording(git, folder, self._indexes.parent)
        return await self._recordings[checkout].take()

    async def take(self, chat: str, checkout: Path) -> Checkpoint:
        """The files as they are, kept for as long as the chat."""
        checkpoint = await self.now(checkout)
        await objects.keep(Git(self._launcher, checkout), chat, objects.objects_of([checkpoint]))
        return checkpoint

    async def as_committed(self, checkout: Path) -> str:
        """The tree that committing everything would give, with line ends and filters applied."""
        return await staged_tree(Git(self._launcher, checkout))

    def complete_later(self, chat: Chat) -> None:
        """If its last turn ended without a checkpoint. Nobody knows who made those changes."""
        task = self._tasks.start(self._complete(chat))
        self._completing[task] = chat
        task.add_done_callback(self._completing.pop)

    async def settled(self, chat: Chat) -> None:
        """Wait for what `complete_later` does in the chat's worktree, or in the user's own checkouts."""
        place = chat.worktree and chat.worktree.path
        waited = [
            t for t, each in self._completing.items() if (each.worktree and each.worktree.path) == place
        ]
        if waited:
            await asyncio.wait(waited)

    async def share(self, source: Chat, fork: str) -> None:
        if source.is_private:
            return
        git = Git(self._launcher, _repository_of(source))
        try:
            await objects.keep(git, fork, await objects.kept(git, source.id))
        except RoostError as error:
            log.info("Chat %s has no checkpoints to share: %s", source.id, error)

    async def release(self, chat_id: str, dropped: Iterable[Turn], remaining: Iterable[Turn]) -> None:
        chat = self._chats[chat_id]
        needed = [*(turn.step for turn in remaining), *(undo.step for undo in chat.undos)]
        if chat.is_private or chat.status.is_open:  # a new turn may have begun from the very same files
            return
        unneeded = _objects_of(turn.step for turn in dropped) - _objects_of(needed)
        try:
            await objects.let_go(Git(self._launcher, _repository_of(chat)), chat.id, unneeded)
        except RoostError as error:
            log.info("Checkpoints of chat %s stay until it is deleted: %s", chat.id, error)

    async def forget(self, chat: str, checkout: Path) -> None:
        """Of a chat that was removed. `checkout` is any of its repository's that is still there."""
        if completing := [task for task, each in self._completing.items() if each.id == chat]:
            await asyncio.wait(completing)
        git = Git(self._launcher, await asyncio.to_thread(checkout_of, checkout))
        try:
            if await asyncio.to_thread(is_git_data, git.folder / ".git"):
                await objects.let_go(git, chat, await objects.kept(git, chat))
        except RoostError as error:
            log.info("The checkpoints of chat %s could not be removed: %s", chat, error.problem.diagnostic)
        await self._drop_unused_indexes()

    async def close(self) -> None:
        await self._tasks.close()

    def _on_event(self, event: Event) -> None:
        worktree = event.worktree if isinstance(event, Chat) else None
        if worktree and worktree.is_gone:
            self._tasks.start(self._drop_unused_indexes())

    async def _complete(self, chat: Chat) -> None:
        await self._journal.settled()
        last = await self._store.read(queries.started_turns, chat.id, chat.turn_count - 1, chat.turn_count)
        for turn in last:
            if turn.step and not turn.step.after:
                completed = await self._completed(chat, turn, turn.step.before)
                if chat.id in self._chats:
                    self._journal.save(completed)
                    await self._journal.settled()

    async def _completed(self, chat: Chat, turn: Turn, before: Checkpoint) -> Turn:
        step = None
        try:
            if checkout := await self.locate(chat):
                after = await self.take(chat.id, checkout)
                step, _ = await measured(Git(self._launcher, checkout), before, after)
        except RoostError as error:
            log.info("Turn %s cannot be undone: %s", turn.id, error)
        return replace(turn, step=step)

    async def _drop_unused_indexes(self) -> None:
        folders = [*map(Path, {chat.folder for chat in self._chats})]  # many chats share a few

        def unused() -> list[tuple[Path, Path | None]]:
            used = {top for folder in folders for top in (folder, *folder.parents)}
            served = ((folder, checkout_served_by(folder)) for folder in self._indexes.glob("*"))
            return [
                (folder, top) for folder, top in served if not (top and top in used and os.path.lexists(top))
            ]

        for folder, checkout in await asyncio.to_thread(unused):
            recording = self._recordings.get(checkout) if checkout else None
            if recording:
                await recording.discard()
            elif checkout:
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


def _repository_of(chat: Chat) -> Path:
    """Where its refs can be reached, also once its worktree is gone."""
    return Path(chat.worktree.source if chat.worktree else chat.folder)


def _objects_of(steps: Iterable[Step | None]) -> set[str]:
    return objects.objects_of(each for step in steps if step for each in (step.before, step.after))
