"""Putting a checkout's index back when a commit fails, since it may hold lines that no file has."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.workspace.branches import tip_of
from roost.workspace.git import Git
from roost.workspace.records import git_folder_of
from roost.workspace.temporary import copy_index, temporary_folder


@asynccontextmanager
async def index_restored_on_failure(git: Git) -> AsyncIterator[None]:
    index, head = await git_folder_of(git) / "index", await tip_of(git, "HEAD")

    async def restore() -> None:
        if await tip_of(git, "HEAD") == head:  # or it was cancelled in the post-commit hook
            await asyncio.to_thread(_put_back, backup, index)

    async with temporary_folder() as folder:
        await copy_index(index, backup := folder / "index")
        try:
            yield
        except BaseException:
            await to_the_end(restore())
            raise


def _put_back(backup: Path, index: Path) -> None:
    """By way of Git's own lock. If another Git holds that, the index is its business."""
    lock = index.with_name("index.lock")
    with suppress(OSError):
        lock.touch(exist_ok=False)
        try:
            shutil.copy2(backup, lock)
        except OSError:
            lock.unlink()
        else:
            lock.replace(index)
