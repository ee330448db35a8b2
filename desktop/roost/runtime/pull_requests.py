"""Pull requests, through `gh`."""

import asyncio
from collections import defaultdict

from roost.model.chats import Chat, first_line
from roost.model.errors import ProgramMissing, RoostError
from roost.model.landing import PullRequest, PullRequestState
from roost.model.operations.landing import CanOpenPullRequest, OpenPullRequest, RefreshPullRequest
from roost.model.text import printable
from roost.model.worktrees import Worktree
from roost.runtime.file_changes import FileChanges
from roost.runtime.handlers import handles
from roost.runtime.handover import commit_subject
from roost.runtime.parts import Parts
from roost.workspace.branches import HEADS, current_branch, remote_of
from roost.workspace.commits import commit_all
from roost.workspace.forge import Forge, push
from roost.workspace.git import Git
from roost.workspace.status import status_of
from roost.workspace.worktrees import is_present

_TITLE_LENGTH = 256  # GitHub's limit
_OPEN = (PullRequestState.OPEN, PullRequestState.DRAFT)


class PullRequests:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by worktree
        self._file_changes = FileChanges(parts, self._outdate)

    async def close(self) -> None:
        self._file_changes.close()

    @handles
    async def _can_open(self, asked: CanOpenPullRequest) -> bool:
        worktree = self._parts.chats[asked.chat].worktree
        if not worktree or not await self._forge(worktree).is_installed():
            return False
        return await asyncio.to_thread(is_present, worktree) and bool(await self._remote(worktree))

    @handles
    async def _open(self, asked: OpenPullRequest) -> PullRequest:
        chat = self._parts.chats[asked.chat]
        worktree, remote, target = await self._require(chat)
        title = printable(first_line(asked.title, _TITLE_LENGTH) or chat.subject)
        forge, git, branch = self._forge(worktree), Git(self._parts.launcher, worktree.path), worktree.branch
        async with self._locks[worktree.path]:
            # First, so that nothing is committed or pushed for a `gh` that is signed out.
            known = self._parts.chats[chat.id].pull_request
            found = await forge.read(known.url) if known else None
            found = found if found and found.state in _OPEN else await forge.find(branch)
            async with self._parts.writers.reserving(chat, "committing"):
                if await current_branch(git) != branch:
                    raise RoostError(f"Nothing was pushed, because the worktree is no longer on {branch}.")
                await commit_all(git, commit_subject(title))
            if not found and await git.maybe("merge-base", "--is-ancestor", "HEAD", HEADS + target) == "":
                raise RoostError(f"{branch} has nothing that {target} lacks.")
            await push(git, remote, branch)
            if found:
                opened = await forge.read(found.url)
            else:
                opened = await forge.create(branch, target, title, asked.body, draft=asked.draft)
            self._set(worktree, opened)
        await self._parts.journal.commit()
        return opened

    @handles
    async def _refresh(self, asked: RefreshPullRequest) -> None:
        chat = self._parts.chats[asked.chat]
        if not (worktree := chat.worktree) or not chat.pull_request:
            raise RoostError(f"“{chat.title}” has no pull request.")
        await self._parts.projects.require_for(chat)
        async with self._locks[worktree.path]:
            if known := self._parts.chats[chat.id].pull_request:
                found = await self._forge(worktree).read(known.url)
                is_merged = found.state is PullRequestState.MERGED
                is_outgrown = is_merged and await self._has_more(worktree, known.head, found.head)
                self._set(worktree, None if is_outgrown else found)
        await self._parts.journal.commit()

    def _outdate(self, chat_id: str) -> None:
        """A merged one no longer stands for a chat that has changed files since."""
        chats = self._parts.chats
        if chat_id in chats and chats[chat_id].is_merged and (worktree := chats[chat_id].worktree):
            self._set(worktree, None)

    async def _require(self, chat: Chat) -> tuple[Worktree, str, str]:
        """Its worktree, the remote and the target."""
        await self._parts.projects.require_for(chat)
        if not (worktree := chat.worktree):
            raise RoostError(f"“{chat.title}” has no worktree, so it has no branch of its own to push.")
        if not await self._forge(worktree).is_installed():
            raise ProgramMissing("A pull request needs GitHub's gh, which was not found.")
        await self._parts.worktrees.require(chat.id)
        if not await asyncio.to_thread(is_present, worktree):
            raise RoostError(f"The worktree of {worktree.branch} is not on the disk.")
        if not (remote := await self._remote(worktree)):
            raise RoostError(f"{worktree.source} has no remote to push to.")
        if not worktree.target:
            raise RoostError(f"{worktree.branch} did not start from a branch, so it has no target.")
        return worktree, remote, worktree.target

    async def _has_more(self, worktree: Worktree, *heads: str) -> bool:
        """Whether it holds work that was never pushed."""
        if not await asyncio.to_thread(is_present, worktree):
            return False
        git = Git(self._parts.launcher, worktree.path)
        pushed = (head for head in heads if head.isalnum())
        said = await git.must(
            f"Git cannot read {worktree.path}.",
            *("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--not", "--remotes", *pushed, "--"),
        )
        return bool(said.output) or (await status_of(git)).is_dirty

    async def _remote(self, worktree: Worktree) -> str | None:
        return await remote_of(Git(self._parts.launcher, worktree.source))

    def _forge(self, worktree: Worktree) -> Forge:
        return Forge(self._parts.launcher, worktree.source)

    def _set(self, worktree: Worktree, pull_request: PullRequest | None) -> None:
        for chat in self._parts.chats.sharing(worktree):
            self._parts.chats.update(chat.id, pull_request=pull_request)
