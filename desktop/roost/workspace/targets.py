"""Moving a target branch forward, together with the checkout that has it."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from roost.host.launcher import Launcher
from roost.model.errors import RoostError
from roost.workspace.branches import HEADS, current_branch, tip_of
from roost.workspace.checkouts import is_git_data
from roost.workspace.commits import contains
from roost.workspace.fast_forwards import fast_forward_whole
from roost.workspace.git import Git, shown
from roost.workspace.obstacles import check_unlocked, check_way_is_clear
from roost.workspace.records import Records
from roost.workspace.status import status_of, under_way

# These detach HEAD, so that Git lists no checkout for the branch that they will come back to.
_CLAIMS = {
    "rebase-merge/head-name": "rebase",
    "rebase-merge/update-refs": "rebase",
    "rebase-apply/head-name": "rebase",
    "BISECT_START": "bisect",
}


class Target:
    def __init__(self, launcher: Launcher, source: str, name: str) -> None:
        self.name = name
        self.git = Git(launcher, source)
        self._ref = HEADS + name
        self._launcher = launcher

    async def tip(self) -> str:
        is_branch = self.name.isprintable() and await self.git.maybe("show-ref", "--verify", self._ref)
        if is_branch and (tip := await tip_of(self.git, self._ref)):
            return tip
        raise RoostError(f"There is no local branch named {self.name}.")

    async def has(self, commit: str) -> bool:
        return await contains(self.git, self._ref, commit)

    async def check_way(self, old: str, new: str) -> Git | None:
        """Refuses unless it can move without harm. Gives the checkout that has it."""
        if checkout := await self.idle_checkout():
            await check_unlocked(checkout)
            await check_way_is_clear(checkout, old, new, "The landing")
        return checkout

    async def idle_checkout(self) -> Git | None:
        records = await Records.of(self.git)
        operation = await asyncio.to_thread(self._claim, records)
        checkout = None if operation else await self._checkout(records)
        if operation := await under_way(checkout) if checkout else operation:
            raise RoostError(f"A {operation} is in progress on {self.name}. Finish or abort it first.")
        return checkout

    async def move(self, old: str, new: str, chat: str, on_output: Callable[[str], None]) -> bool:
        """False if somebody else has moved it first."""
        try:
            await self._move(old, new, chat, on_output)
        except RoostError:
            if await self.tip() == old:
                raise
        return await self.has(new)

    async def _move(self, old: str, new: str, chat: str, on_output: Callable[[str], None]) -> None:
        failure = f"Git could not move {self.name}."
        if not (checkout := await self.check_way(old, new)):
            await self.git.must(failure, "update-ref", "-m", "roost: land", self._ref, new, old)
            return
        # A merge writes the files first, and leaves them if a lock or a hook then keeps the ref back.
        rehearsal = os.fsencode(f"start\nupdate {self._ref} {new} {old}\nprepare\nabort\n")
        await checkout.must(failure, "update-ref", "--stdin", feed=rehearsal)
        before = await status_of(checkout)
        if await current_branch(checkout) != self.name:
            raise RoostError(f"{checkout.folder} left {self.name} during the landing. Land again.")
        said = await fast_forward_whole(self._launcher, checkout, new, chat)
        if not await self.has(new):
            if await status_of(checkout) != before:  # as when the disk is full, or a filter fails
                failure = (
                    f"Git stopped before {self.name} moved, and left some new files in {checkout.folder}."
                )
            raise RoostError(failure, said)
        on_output(said)

    def _claim(self, records: Records) -> str | None:
        for folder in (records.git_folder, *(record.folder for record in records.all())):
            for name, operation in _CLAIMS.items():
                lines = os.fsdecode((folder / name).read_bytes()) if (folder / name).is_file() else ""
                if {self._ref, self.name}.intersection(lines.splitlines()):
                    return operation
        return None

    async def _checkout(self, records: Records) -> Git | None:
        async with records.lock:
            said = await self.git.must(
                "Git cannot list the worktrees.", "worktree", "list", "--porcelain", "-z"
            )
        entries = (each.split("\0") for each in said.text.split("\0\0"))
        folders = [each[0].removeprefix("worktree ") for each in entries if f"branch {self._ref}" in each]
        if folders[1:]:
            raise RoostError(f"{self.name} is checked out twice: in {shown(' and '.join(folders))}.")
        if await current_branch(self.git) == self.name:
            return self.git  # where Git's data is kept elsewhere, the list names that place instead
        if folders and not await asyncio.to_thread(is_git_data, Path(folders[0], ".git")):
            raise RoostError(
                f"{self.name} is checked out in {shown(folders[0])}, which is not there. "
                "Bring it back, or run: git worktree prune"
            )
        return self.git.at(folders[0]) if folders else None
