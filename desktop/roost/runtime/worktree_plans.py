"""Deciding on a worktree, before anything is made."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from roost.host.ports import free_range
from roost.model.chats import Access, Chat, new_id
from roost.model.operations.parallel import FetchDefaultBranch, FindRival, ProposeWorktree
from roost.model.worktrees import CommandName, NewWorktree, Proposal, Worktree, WorktreeState
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.workspace import branch_names, branches
from roost.workspace.checkouts import checkout_of
from roost.workspace.git import Git
from roost.workspace.proposal import included_files, propose
from roost.workspace.scratch import scratch_ports


class WorktreePlans:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def plan(self, folder: str, prompt: str, wish: NewWorktree, beside: Sequence[Worktree]) -> Worktree:
        """For a trusted folder. `beside` are those that are being planned with it."""
        git = await self._git_in(folder)
        within = self._parts.chats.worktree_holding(folder)
        source = git.at(within.source) if within else git
        base, target = await branches.resolve_base(git, wish.base.strip())
        home = self.home_of(folder)
        await self._parts.projects.command(home, CommandName.SETUP)  # refuses a malformed file
        planned = [*self._planned_branches(source), *(each.branch for each in beside)]
        branch = wish.branch.strip() or branch_names.branch_name(
            prompt, [*await branches.local_branches(git), *planned]
        )
        await branch_names.check_new_branch(git, branch, planned)
        copies = await included_files(source) if wish.copies is None else wish.copies
        others = [*(chat.worktree for chat in self._parts.chats if chat.worktree), *beside]
        scratch = await asyncio.to_thread(scratch_ports, self._parts.folders.data)
        port = await asyncio.to_thread(free_range, [*scratch, *(each.port for each in others)])
        name = f"{PurePath(branch).name[:40]}-{new_id()[:4]}"
        path = self._parts.folders.data / "worktrees" / source.folder.name / name
        return Worktree(str(path), str(source.folder), branch, base, target, port, copies, wish.auto_commit)

    def home_of(self, folder: str) -> str:
        within = self._parts.chats.worktree_holding(folder)
        return within.original(folder) if within else folder

    @handles
    async def _find_rival(self, find: FindRival) -> Chat | None:
        git = await self._git(find.folder)
        writers = await asyncio.to_thread(_writers_in, git.folder, list(self._parts.chats))
        if not writers or not await branches.tip_of(git, "HEAD"):
            return None
        latest = max(writers, key=lambda chat: (chat.status.is_open, chat.updated_at))
        # A finished chat is in the way only while its work could still be mixed up with the next one's.
        return latest if latest.status.is_open or await git.maybe("status", "--porcelain") else None

    @handles
    async def _propose(self, wanted: ProposeWorktree) -> Proposal:
        projects = self._parts.projects
        project, folder = await projects.require(wanted.folder)
        git = await self._git(folder)
        proposal = await propose(git, wanted.prompt, self._planned_branches(git))
        setup = await projects.command(self.home_of(folder), CommandName.SETUP)
        is_approved = not setup or projects.is_approved(project.folder, setup)
        return replace(proposal, setup=setup, is_setup_approved=is_approved)

    @handles
    async def _fetch(self, fetch: FetchDefaultBranch) -> str:
        return await branches.fetch_default(await self._git(fetch.folder))

    async def _git(self, folder: str) -> Git:
        return await self._git_in((await self._parts.projects.require(folder))[1])

    async def _git_in(self, trusted: str) -> Git:
        return Git(self._parts.launcher, await asyncio.to_thread(checkout_of, Path(trusted)))

    def _planned_branches(self, git: Git) -> list[str]:
        return [
            worktree.branch
            for chat in self._parts.chats
            if (worktree := chat.worktree)
            and worktree.state is WorktreeState.PLANNED
            and Path(worktree.source) == git.folder
        ]


def _writers_in(checkout: Path, chats: list[Chat]) -> list[Chat]:
    writers = (chat for chat in chats if chat.access is Access.WRITE and not chat.archived)
    placed = (chat for chat in writers if not chat.worktree or chat.worktree.is_there)
    return [chat for chat in placed if checkout_of(Path(chat.folder)) == checkout]
