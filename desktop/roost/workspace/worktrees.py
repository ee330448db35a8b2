"""Making a worktree, so that a failure at any point leaves a way to try again.

While one is being made, its record is locked with a reason that names it, and a new branch has a twin under
`refs/roost/`. After a crash, these two tell Roost's own remains from anything of the user's.
"""

import asyncio
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.branches import HEADS, check_new_branch, tip_of
from roost.workspace.copies import copy_ignored
from roost.workspace.git import NO_PROMPTS, Git
from roost.workspace.records import Record, Records, delete_folder, is_vacant, record_of, to_the_end
from roost.workspace.removal import check_record
from roost.workspace.submodules import check_out_submodules


def is_present(worktree: Worktree) -> bool:
    record = record_of(Path(worktree.path))
    if not record or record.checkout != Path(os.path.realpath(worktree.path)):
        return False
    return record.is_roosts or record.lock_reason != _lock_reason(worktree)


async def create(git: Git, worktree: Worktree, start: str, on_output: Callable[[str], None]) -> None:
    """Make the branch at a commit, and its worktree. If an earlier call got to the end, that one stands."""
    making = _Making(git, worktree, await Records.of(git), on_output)
    if not await making.settle():
        await making.run(start)


async def recreate(git: Git, worktree: Worktree, on_output: Callable[[str], None]) -> None:
    """From its branch, or from its base if the branch is gone too."""
    making = _Making(git, worktree, await Records.of(git), on_output)
    if await making.settle():
        return
    start = None
    if not await tip_of(git, HEADS + worktree.branch):
        start = await tip_of(git, worktree.base)
        if not start:
            raise RoostError(f"The branch {worktree.branch} is gone, and so is its base, {worktree.base}.")
        on_output(f"The branch {worktree.branch} is gone, so it starts again from its base")
    await making.run(start)


def _key(worktree: Worktree) -> str:
    return hashlib.sha256(os.fsencode(f"{worktree.path}\0{worktree.branch}")).hexdigest()[:16]


def _lock_reason(worktree: Worktree) -> str:
    return f"Roost is making this worktree ({_key(worktree)})"


class _Making:
    def __init__(
        self, git: Git, worktree: Worktree, records: Records, on_output: Callable[[str], None]
    ) -> None:
        self._git = git
        self._worktree = worktree
        self._records = records
        self._on_output = on_output
        self._path = Path(worktree.path)
        self._branch = HEADS + worktree.branch
        self._twin = f"refs/roost/making/{_key(worktree)}"
        self._failure = f"Git could not make the worktree for {worktree.branch}."

    async def run(self, start: str | None) -> None:
        """Without a start, the branch exists."""
        try:
            await self._clear_the_way()
            if start:
                await self._make_branch(start)
            record = await self._make_record()
            await self._fill()
            await to_the_end(asyncio.to_thread(record.mark))
        except OSError as error:
            raise RoostError(f"The worktree {self._path} cannot be written.", str(error)) from error
        finally:
            await to_the_end(self.settle())

    async def settle(self) -> bool:
        """Finish an attempt that got to its end, or take back any other. True if the worktree stands."""
        try:
            unfinished, stands = await asyncio.to_thread(self._look)
            for record in unfinished:
                if stands:
                    await asyncio.to_thread(record.unlock)
                    continue
                if await asyncio.to_thread(record_of, self._path) == record:
                    await asyncio.to_thread(self._empty)
                await self._records.drop(record)
        except OSError as error:
            raise RoostError(
                f"The unfinished worktree {self._path} cannot be removed.", str(error)
            ) from error
        if start := await tip_of(self._git, self._twin):
            async with self._records.lock:
                if not stands and await tip_of(self._git, self._branch) == start:
                    # Unlike `update-ref`, this spares a branch that the user has checked out meanwhile.
                    await self._git.run("branch", "-D", "--", self._worktree.branch)
                await self._git.run("update-ref", "-d", self._twin)
        return stands

    def _look(self) -> tuple[list[Record], bool]:
        locked = [each for each in self._records.all() if each.lock_reason == _lock_reason(self._worktree)]
        record = self._records.at(self._path)
        return locked, bool(record and record.is_roosts and record_of(self._path) == record)

    def _empty(self) -> None:
        """The `.git` file goes last: if this is cut short, the folder is still known as Roost's."""
        for each in sorted(self._path.iterdir(), key=lambda each: each.name == ".git"):
            if each.is_dir() and not each.is_symlink():
                delete_folder(each)
            else:
                each.unlink()
        self._path.rmdir()

    async def _clear_the_way(self) -> None:
        if not await asyncio.to_thread(is_vacant, self._path):
            raise RoostError(
                f"{self._path} holds files that are not this chat's worktree. Move them away first."
            )
        if stale := await asyncio.to_thread(self._records.at, self._path):
            await check_record(self._git, stale)
            await self._records.drop(stale)

    async def _make_branch(self, start: str) -> None:
        await check_new_branch(self._git, self._worktree.branch, ())
        commit = await tip_of(self._git, start)
        if not commit:
            raise RoostError(f"There is no branch, tag or commit named {start}.")
        both = f"create {self._twin} {commit}\ncreate {self._branch} {commit}\n"
        await to_the_end(
            self._git.must(
                f"Git could not make the branch {self._worktree.branch}.",
                *("update-ref", "-m", f"branch: Created from {commit}", "--stdin"),
                feed=both.encode(),
            )
        )

    async def _make_record(self) -> Record:
        async with self._records.lock:
            if elsewhere := await self._git.maybe("for-each-ref", "--format=%(worktreepath)", self._branch):
                raise RoostError(f"The branch {self._worktree.branch} is checked out in {elsewhere}.")
            await to_the_end(
                self._git.must(
                    self._failure,
                    *("worktree", "add", "--no-checkout", "--lock", "--reason", _lock_reason(self._worktree)),
                    *("--", str(self._path), self._worktree.branch),
                )
            )
        record = await asyncio.to_thread(record_of, self._path)
        if not record:
            raise RoostError(self._failure)
        return record

    async def _fill(self) -> None:
        """What `git worktree add` would do next, outside the lock, since it takes long."""
        made = self._git.at(self._path)
        self._on_output(f"Checking out {self._worktree.branch} in {self._path}")
        await made.must(
            self._failure, "reset", "--hard", "--quiet", "--no-recurse-submodules", add=NO_PROMPTS
        )
        await check_out_submodules(self._git.folder, made, self._records, self._on_output)
        await copy_ignored(self._git, made, self._worktree.copies, self._records, self._on_output)
        await self._run_hook(made)

    async def _run_hook(self, made: Git) -> None:
        """As in Git, it cannot undo the checkout."""
        tip = (await made.must(self._failure, "rev-parse", "HEAD")).text
        said = await made.run(
            "hook", "run", "--ignore-missing", "post-checkout", "--", "0" * len(tip), tip, "1"
        )
        if said.exit_code != 0:
            self._on_output(f"The post-checkout hook failed.\n{said.diagnostic}")
