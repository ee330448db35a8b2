"""Committing a chat's work, and bringing its worktree up to date."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from roost.model import limits
from roost.model.chats import Chat, Prompt, Turn
from roost.model.errors import RoostError
from roost.model.landing import CommitPlan, LandingStage, UncommittedFile
from roost.model.operations.chatting import Ask
from roost.model.operations.landing import Commit, MendLanding, PlanCommit, UpdateFromTarget
from roost.model.text import printable
from roost.runtime.authorship import only_changed_by
from roost.runtime.handlers import handles
from roost.runtime.handover import commit_message
from roost.runtime.intake import Intake
from roost.runtime.landing_run import target_of
from roost.runtime.parts import Parts
from roost.runtime.places import idle_worktree, present_folder
from roost.workspace.branches import current_branch
from roost.workspace.commits import commit_all
from roost.workspace.git import Git, shown
from roost.workspace.picked_commits import commit_picked, uncommitted
from roost.workspace.status import status_of
from roost.workspace.updating import merge_target, unresolved


class Committing:
    def __init__(self, parts: Parts, intake: Intake) -> None:
        self._parts = parts
        self._intake = intake

    @handles
    async def _plan(self, plan: PlanCommit) -> CommitPlan:
        chat = await self._present(plan.chat)
        git = Git(self._parts.launcher, await self._parts.writers.locate(chat))
        # A title is made of the prompt, and Git would keep it.
        message = "" if chat.is_private else commit_message(chat)
        kinds = {shown(name): kind for name, kind in (await uncommitted(git, await status_of(git))).items()}
        own = await only_changed_by(self._parts, chat, git, kinds)
        files = tuple(UncommittedFile(name, kind, name in own) for name, kind in kinds.items())
        return CommitPlan(await current_branch(git), message, files)

    @handles
    async def _commit(self, commit: Commit) -> str:
        chat = await self._present(commit.chat)
        if not commit.message.replace("\0", "").strip():
            raise RoostError("A commit needs a message.")
        if not commit.paths and (commit.paths is not None or not chat.worktree):
            raise RoostError("Choose the files to commit.")
        async with self._parts.writers.reserving(chat, "committing") as checkout:
            git = Git(self._parts.launcher, checkout)
            if commit.paths:
                made = await commit_picked(git, commit.message, commit.paths)
            else:
                made = await commit_all(git, commit.message)
        if not made:
            raise RoostError("There is nothing to commit.")
        return made

    @handles
    async def _update(self, update: UpdateFromTarget) -> tuple[str, ...]:
        async with self._merged(update.chat) as (target, conflicts):
            if conflicts:
                await self._send(update.chat, _about_conflicts(target, conflicts))
            else:
                self._forget_conflict(update.chat)
        return tuple(conflicts)

    @handles
    async def _mend(self, mend: MendLanding) -> Turn:
        chat = self._parts.chats[mend.chat]
        if not (landing := chat.landing) or not landing.stage.can_be_mended or not landing.problem:
            raise RoostError(f"“{chat.title}” has no conflict or failed check to mend.")
        # Also for a check, which ran on the target's files together with the chat's.
        async with self._merged(chat.id) as (target, conflicts):
            paragraphs = [_about_conflicts(target, conflicts)] if conflicts else []
            if landing.stage is LandingStage.CHECK_FAILED:
                paragraphs.append(
                    "Fix the failed check\n\n"
                    f"Your work could not land on {target}, whose commits are now in your folder too. "
                    f"{landing.problem.message} Find the cause and fix it. The end of its output:\n\n"
                    + "\n".join(f"    {line}" for line in landing.problem.diagnostic.splitlines())
                )
            if not paragraphs:
                self._forget_conflict(chat.id)
                raise RoostError(f"“{chat.title}” no longer conflicts with {target}. Land it again.")
            return await self._send(chat.id, "\n\n".join(paragraphs))

    @asynccontextmanager
    async def _merged(self, chat_id: str) -> AsyncIterator[tuple[str, list[str]]]:
        """Gives the target and the conflicts. A message about them is queued before the worktree is free."""
        parts = self._parts
        chat = await self._present(chat_id)
        worktree = idle_worktree(parts, chat_id)
        target = target_of(parts, worktree, worktree.target)
        await target.tip()
        async with parts.writers.reserving(chat, f"merging {target.name}") as checkout:
            git = Git(parts.launcher, checkout)
            if not (conflicts := await unresolved(git)):
                await commit_all(git, commit_message(chat))
                conflicts = await merge_target(git, target, worktree)
            yield target.name, [shown(name) for name in conflicts]

    async def _present(self, chat_id: str) -> Chat:
        await self._parts.projects.require_for(self._parts.chats[chat_id])
        await present_folder(self._parts, self._parts.chats[chat_id])
        return self._parts.chats[chat_id]

    async def _send(self, chat: str, text: str) -> Turn:
        return (await self._intake.accept(Ask(Prompt(text), chat)))[0]

    def _forget_conflict(self, chat: str) -> None:
        if (landing := self._parts.chats[chat].landing) and landing.stage is LandingStage.CONFLICT:
            self._parts.chats.update(chat, landing=None)


def _about_conflicts(target: str, paths: Sequence[str]) -> str:
    names = "\n".join(f"- {printable(name)}" for name in paths)[: limits.HANDOVER_CHARACTERS]
    return (
        f"Resolve the conflicts with {target}\n\n"
        f"A merge of {target} into your branch has stopped at these files, named from the checkout's top:\n\n"
        f"{names}\n\n"
        "Edit each so that it keeps what both sides meant, and remove every marker. HEAD is your side. "
        "A file without markers is binary, or was deleted or moved on one side: replace or delete it, "
        "or `git add` it if it is right as it stands. "
        "Do not commit or abort the merge. Roost concludes it."
    )
