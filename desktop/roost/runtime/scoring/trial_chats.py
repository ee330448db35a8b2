"""The chats that trials run in. Each is noted on the disk first, so that none outlives a crash."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import msgspec

from roost.model import limits
from roost.model.chats import Activity, Chat, Choice, Prompt, Turn, TurnStatus, first_line, new_id
from roost.model.errors import RoostError
from roost.model.items import ItemKind
from roost.model.memory import Switches
from roost.model.operations.chatting import Ask, DeleteChat
from roost.model.operations.scoring import ScorecardPlan
from roost.model.worktrees import NewWorktree, Worktree
from roost.runtime.chats import TITLE_LENGTH
from roost.runtime.deletion import Deletion
from roost.runtime.intake import Intake
from roost.runtime.parts import Parts
from roost.runtime.project_commands import tear_down
from roost.runtime.scheduler import Scheduler
from roost.runtime.scoring.files import write_json
from roost.store import queries
from roost.workspace.attempts import Attempt
from roost.workspace.branches import HEADS, tip_of
from roost.workspace.git import Git
from roost.workspace.records import Records, delete_folder

_APART = Switches(is_isolated=True, reads_memory=False)  # a record could give a task's answer away


@dataclass(frozen=True)
class Ticket:
    """What tells a trial's chat, and its own prompt, from anything of the user's."""

    branch: str
    prompt: str


class TrialChats:
    def __init__(self, parts: Parts, intake: Intake, scheduler: Scheduler, deletion: Deletion) -> None:
        self._parts = parts
        self._intake = intake
        self._scheduler = scheduler
        self._deletion = deletion
        self._folder = parts.folders.scorecards / "trials"

    async def issue(self, prompt: Prompt) -> Ticket:
        ticket = Ticket(f"roost-trial-{new_id()}", prompt.text)
        await asyncio.to_thread(write_json, self._file_of(ticket), ticket)
        return ticket

    async def open(
        self, ticket: Ticket, title: str, prompt: Prompt, choice: Choice, plan: ScorecardPlan
    ) -> Turn:
        wish = NewWorktree(ticket.branch, plan.commit)
        (turn,) = await self._intake.accept(
            Ask(prompt, None, plan.folder, choice, approve=plan.approve, worktree=wish, as_task=True)
        )
        title = first_line(title, TITLE_LENGTH)
        self._parts.chats.update(turn.chat, title=title, is_renamed=True, memory=_APART)
        return turn

    async def stop(self, chat: str) -> None:
        await self._scheduler.stop(chat)

    def reply_file(self, ticket: Ticket) -> Path:
        return self._file_of(ticket).with_suffix(".txt")

    async def left_over(self) -> list[Ticket]:
        """Call it before the queue is restored: a trial that waited there must not start for nobody."""
        tickets = await asyncio.to_thread(self._read_tickets)
        for ticket in tickets:
            for chat in self._chats_of(ticket)[:1]:
                for turn in await self._parts.store.run(queries.unsent, chat.id):
                    if turn.status.is_open and turn.prompt.text == ticket.prompt:
                        self._parts.journal.save(replace(turn, status=TurnStatus.INTERRUPTED))
                        self._parts.chats.update(
                            chat.id, status=TurnStatus.INTERRUPTED, activity=Activity.IDLE
                        )
        await self._parts.journal.settled()
        return tickets

    async def is_taken_over(self, ticket: Ticket) -> bool:
        """Whether the user has written in it, or built anything on it."""
        await self._parts.journal.settled()
        if not (chats := self._chats_of(ticket)):
            return False
        chat, run = chats[0], self._parts.store.run
        is_awaited = any(chat.id in other.waits_for for other in self._parts.chats)
        if len(chats) > 1 or is_awaited or chat.pinned or chat.landing or chat.pull_request:
            return True
        started = await run(queries.exchanges, chat.id, 0, chat.turn_count)
        sent = [item.text for each in started for item in each.items if item.kind is ItemKind.PROMPT]
        # Roost itself holds a copy of a prompt that was stopped before it had reached the agent.
        unsent = [turn.prompt for turn in await run(queries.unsent, chat.id)]
        texts = {*sent, *(prompt.text for prompt in (*unsent, await run(queries.draft, chat.id)))}
        return len(sent) > 1 or bool(texts - {ticket.prompt, ""} or await run(queries.comments, chat.id))

    async def remove(self, ticket: Ticket) -> str | None:
        """Gives a sentence if the chat stays. What could not be removed is tried again at the next start."""
        note = None
        for chat in self._chats_of(ticket)[:1]:
            try:
                if not await self._remove(ticket, chat):
                    note = f"“{chat.title}” is kept, with its worktree, because you have used it."
            except (RoostError, OSError) as error:
                return f"“{chat.title}” could not be removed. {error}"
        for file in (self.reply_file(ticket), self._file_of(ticket)):
            with suppress(OSError):
                await asyncio.to_thread(file.unlink)
        return note

    async def _remove(self, ticket: Ticket, chat: Chat) -> bool:
        parts = self._parts
        if await self.is_taken_over(ticket):
            return False
        await self.stop(chat.id)
        async with parts.worktrees.holding(chat.id) as worktree:
            if worktree.is_there:
                with suppress(RoostError, TimeoutError):  # nobody's work is in it, so it goes either way
                    await asyncio.wait_for(tear_down(parts, chat, worktree), limits.TRIAL_CHECK_SECONDS)
            if await self.is_taken_over(ticket):  # stopping and tearing down can take a while
                return False
            await _discard(Git(parts.launcher, worktree.source), replace(worktree, branch=ticket.branch))
        await self._deletion.delete(DeleteChat(chat.id))
        return True

    def _chats_of(self, ticket: Ticket) -> list[Chat]:
        """By the folder's name, since an agent may switch branches. Forks come last."""
        chats = sorted(self._parts.chats, key=lambda chat: chat.created_at)
        return [
            chat
            for chat in chats
            if chat.worktree and PurePath(chat.worktree.path).name.rpartition("-")[0] == ticket.branch
        ]

    def _file_of(self, ticket: Ticket) -> Path:
        return self._folder / f"{ticket.branch}.json"

    def _read_tickets(self) -> list[Ticket]:
        tickets = []
        for file in self._folder.glob("roost-trial-*.json"):
            with suppress(OSError, msgspec.DecodeError):
                tickets.append(msgspec.json.decode(file.read_bytes(), type=Ticket))
        return tickets


async def _discard(git: Git, worktree: Worktree) -> None:
    """With its branch and whatever is uncommitted, which deleting a chat would refuse."""
    records, path = await Records.of(git), Path(worktree.path)
    await Attempt(git, worktree, records).settle()
    record = await asyncio.to_thread(records.own_at, path)
    await asyncio.to_thread(delete_folder, path)
    if record:
        await records.drop(record)
    async with records.lock:
        if await tip_of(git, HEADS + worktree.branch):
            await git.must(f"Git could not delete {worktree.branch}.", "branch", "-D", "--", worktree.branch)
