"""One try at making a worktree, which a failure, a cancellation or a crash may cut short.

Meanwhile its record is locked with a reason that names it, and a new branch has a twin under `refs/roost/`.
These two tell Roost's own remains from anything of the user's.
"""

import asyncio
import hashlib
import os
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.worktrees import Worktree
from roost.workspace.branches import HEADS, tip_of
from roost.workspace.git import Git
from roost.workspace.records import Record, Records, delete_folder, record_of
from roost.workspace.status import listed, status_of


def lock_reason(worktree: Worktree) -> str:
    return f"Roost is making this worktree ({_key(worktree)})"


def _key(worktree: Worktree) -> str:
    return hashlib.sha256(os.fsencode(f"{worktree.path}\0{worktree.branch}")).hexdigest()[:16]


class Attempt:
    def __init__(self, git: Git, worktree: Worktree, records: Records) -> None:
        self.git = git
        self.worktree = worktree
        self.records = records
        self.path = Path(worktree.path)
        self.branch = HEADS + worktree.branch
        self.twin = f"refs/roost/making/{_key(worktree)}"

    async def check_remains(self) -> bool:
        """True if a crash left the folder unfinished. Refuses if somebody has worked in it since."""
        locked, stands = await asyncio.to_thread(self._look)
        record = await asyncio.to_thread(record_of, self.path)
        if stands or not record or record not in locked:
            return False
        if await asyncio.to_thread((record.folder / "index").exists):  # so Git had written every file
            status = await status_of(self.git.at(self.path))
            names = status.changed + status.untracked
            # A folder among them is a submodule that was under way.
            if work := await asyncio.to_thread(
                lambda: [each for each in names if (self.path / each).is_file()]
            ):
                raise RoostError(f"The unfinished worktree {self.path} has changes: {listed(work)}.")
        return True

    async def settle(self) -> bool:
        """Finish an attempt that got to its end, or take back any other. True if the worktree stands."""
        try:
            locked, stands = await asyncio.to_thread(self._look)
            for record in locked:
                if stands:
                    await asyncio.to_thread(record.unlock)
                    continue
                if await asyncio.to_thread(record_of, self.path) == record:
                    await asyncio.to_thread(self._delete_folder)
                await self.records.drop(record)
        except OSError as error:
            raise RoostError(f"The unfinished worktree {self.path} cannot be removed.", str(error)) from error
        if start := await tip_of(self.git, self.twin):
            async with self.records.lock:
                if not stands and await tip_of(self.git, self.branch) == start:
                    # Unlike `update-ref`, this spares a branch that the user has checked out meanwhile.
                    await self.git.run("branch", "-D", "--", self.worktree.branch)
                await self.git.run("update-ref", "-d", self.twin)
        return stands

    def _look(self) -> tuple[list[Record], bool]:
        locked = [each for each in self.records.all() if each.lock_reason == lock_reason(self.worktree)]
        record = self.records.own_at(self.path)
        return locked, bool(record and record_of(self.path) == record)

    def _delete_folder(self) -> None:
        """The `.git` file goes last: if this is cut short, the folder is still known as Roost's."""
        for each in sorted(self.path.iterdir(), key=lambda each: each.name == ".git"):
            if each.is_dir() and not each.is_symlink():
                delete_folder(each)
            else:
                each.unlink()
        self.path.rmdir()
