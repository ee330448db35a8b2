"""Taking back changes to files."""

import posixpath
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from roost.host.tasks import to_the_end
from roost.model import limits
from roost.model.changes import Checkpoint, Undo, UndonePart, UndoPlan
from roost.model.chats import Access, Chat, Turn, new_id
from roost.model.errors import RoostError
from roost.model.operations.undoing import PlanUndo, Redo, UndoChanges
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.privacy import NO_CHECKPOINTS
from roost.runtime.turn_step import TOLD_PATHS
from roost.store import queries
from roost.workspace.checkpoints.replacing import HalfDone
from roost.workspace.checkpoints.restoring import record, restore
from roost.workspace.checkpoints.reversal import Reversal, Selection, reversal_of
from roost.workspace.git import Git
from roost.workspace.status import listed

_MARKED_PATHS = 200  # they are saved again at each change of the chat


@dataclass(frozen=True)
class _Planned:
    title: str
    turns: Sequence[Turn]
    now: Checkpoint
    reversal: Reversal


class Undoing:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    @handles
    async def _plan(self, wanted: PlanUndo) -> UndoPlan:
        async with self._working(wanted.chat) as git:
            return (await self._planned(git, wanted, ())).reversal.plan

    @handles
    async def _undo(self, wanted: UndoChanges) -> Undo:
        async with self._working(wanted.chat) as git:
            planned = await self._planned(git, wanted, wanted.kept)
            plan = planned.reversal.plan
            if doubted := sorted(set(plan.possibly_yours).difference(wanted.confirmed)):
                raise RoostError(
                    f"Nothing was undone, because the changes to {listed(doubted)} are possibly yours. "
                    "Confirm that they may go, or keep them.",
                    "\n".join(doubted),
                )
            is_whole = wanted.path is None and not wanted.kept
            step = await record(git, wanted.chat, planned.now, planned.reversal)
            turns = tuple(turn.id for turn in planned.turns)
            part = UndonePart(turns, (*plan.restored, *plan.deleted)[:_MARKED_PATHS], wanted.hunk)
            title = f"some files of {planned.title}" if wanted.kept and not wanted.path else planned.title
            undo = Undo(new_id(), title, step, time.time(), only_copies=plan.only_copies)
            undo = replace(undo, whole_turns=turns) if is_whole else replace(undo, part=part)
            await to_the_end(self._carry_out(git, wanted.chat, undo, planned.reversal))
            return undo

    @handles
    async def _redo(self, wanted: Redo) -> UndoPlan:
        try:
            return await self._redone(wanted)
        except RoostError as error:
            message = error.problem.message.replace("Nothing was undone", "Nothing was redone", 1)
            raise RoostError(message, error.problem.diagnostic) from error

    async def _redone(self, wanted: Redo) -> UndoPlan:
        async with self._working(wanted.chat) as git:
            undos = self._parts.chats[wanted.chat].undos
            if not (undo := next((each for each in reversed(undos) if wanted.undo in (None, each.id)), None)):
                raise RoostError(f"There is no undo to take back. A chat keeps its last {limits.UNDOS}.")
            now = await self._parts.checkpoints.now(git.folder)
            reversal = await reversal_of(git, [undo.step], now)
            reversal.doubted.clear()  # Roost itself made every one of these changes
            if reversal.plan.beyond_reach and not reversal.changes:
                raise _out_of_reach(reversal.plan)
            await record(git, wanted.chat, now, reversal)
            await to_the_end(self._take_back(git, wanted.chat, undo, reversal))
            return reversal.plan

    @asynccontextmanager
    async def _working(self, chat_id: str) -> AsyncIterator[Git]:
        parts, chat = self._parts, self._parts.chats[chat_id]
        if chat.is_private:
            raise RoostError(f"Nothing can be undone. {NO_CHECKPOINTS}")
        await parts.projects.require_for(chat)
        async with parts.writers.reserving(chat, "undoing changes"):
            if not (checkout := await parts.checkpoints.locate(chat)):
                raise RoostError(
                    f"The worktree of {chat.worktree.branch} is not there, so nothing can be undone."
                    if chat.worktree
                    else f"{chat.folder} is not in a Git repository, so there is no checkpoint to undo from."
                )
            await parts.checkpoints.settled(chat)
            await parts.journal.settled()
            yield Git(parts.launcher, checkout)

    async def _planned(self, git: Git, wanted: PlanUndo | UndoChanges, kept: Sequence[str]) -> _Planned:
        if wanted.hunk and (wanted.path is None or wanted.onwards):
            raise RoostError("A hunk belongs to one file of one turn.")
        chat = self._parts.chats[wanted.chat]
        chosen = await self._turns(chat, wanted.number, wanted.onwards)
        first, last = ((turn.number or 0) + 1 for turn in (chosen[0], chosen[-1]))
        title = f"turn {first}" if first == last else f"turns {first} to {last}"
        if (path := wanted.path and posixpath.normpath(wanted.path)) is not None:
            title = f"{'a hunk of ' if wanted.hunk else ''}{path} in {title}"
        undone = {turn for undo in chat.undos for turn in undo.whole_turns}
        turns = [turn for turn in chosen if turn.id not in undone]
        now = await self._parts.checkpoints.now(git.folder)
        steps = [turn.step for turn in turns if turn.step]
        reversal = await reversal_of(git, steps, now, Selection(path, wanted.hunk, kept))
        if reversal.changes:
            return _Planned(title, turns, now, reversal)
        if reversal.plan.beyond_reach:
            raise _out_of_reach(reversal.plan)
        if not reversal.is_known and len(turns) == len(chosen):
            raise RoostError(f"There is nothing to undo: Roost has recorded no change for {title}.")
        if kept:
            raise RoostError(f"Without the files that you keep, nothing is left to undo of {title}.")
        raise RoostError(f"There is nothing to undo: the changes of {title} are already undone.")

    async def _turns(self, chat: Chat, number: int | None, onwards: bool) -> list[Turn]:
        """Those that could write, each with both of its checkpoints."""
        if number is not None and not 0 <= number < chat.turn_count:
            raise RoostError(f"“{chat.title}” has no turn {number + 1}.")
        stop = chat.turn_count if onwards or number is None else number + 1
        found = await self._parts.store.read(queries.started_turns, chat.id, number or 0, stop)
        writing = [turn for turn in found if turn.access is Access.WRITE]
        if not writing:
            cause = "no turn could write" if number is None else f"turn {number + 1} could only read"
            raise RoostError(f"There is nothing to undo: {cause}.")
        recorded = [turn for turn in writing if turn.step and turn.step.after]
        if not recorded or (number is None and recorded[-1] is not writing[-1]):
            raise RoostError(
                f"Turn {(writing[-1].number or 0) + 1} has no checkpoint, so it cannot be undone."
            )
        return recorded[-1:] if number is None else recorded

    async def _carry_out(self, git: Git, chat: str, undo: Undo, reversal: Reversal) -> None:
        chats, earlier = self._parts.chats, self._parts.chats[chat].undos
        # Stored first, so that Redo can mend it if Roost is killed halfway.
        begun = replace(undo, whole_turns=(), part=None)
        chats.update(chat, undos=(*earlier, begun))
        try:
            await self._parts.journal.commit(chats[chat])
            await restore(git, reversal)
        except RoostError as error:
            if not isinstance(error, HalfDone):
                chats.update(chat, undos=earlier)
            await self._parts.journal.settled()
            raise
        await self._conclude(chat, (*earlier, undo)[-limits.UNDOS :], reversal)

    async def _take_back(self, git: Git, chat: str, undo: Undo, reversal: Reversal) -> None:
        await restore(git, reversal)
        others = tuple(each for each in self._parts.chats[chat].undos if each.id != undo.id)
        await self._conclude(chat, others, reversal)

    async def _conclude(self, chat: str, undos: tuple[Undo, ...], reversal: Reversal) -> None:
        plan, chats = reversal.plan, self._parts.chats
        put_back = dict.fromkeys([*chats[chat].put_back, *plan.restored, *plan.deleted])
        chats.update(chat, undos=undos, put_back=tuple(put_back)[: TOLD_PATHS + 1])
        await self._parts.journal.settled()


def _out_of_reach(plan: UndoPlan) -> RoostError:
    if plan.only_copies:
        return RoostError(
            f"Nothing was undone, because {listed(plan.only_copies)} may hold the only copy of something "
            "that was there before the turn.",
            "\n".join(plan.only_copies),
        )
    return RoostError(
        f"Nothing was undone, because checkpoints do not cover {listed(plan.beyond_reach)}.",
        "\n".join(plan.beyond_reach),
    )
