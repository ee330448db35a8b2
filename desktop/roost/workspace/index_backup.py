"""Putting a checkout's index back when a commit fails, since it may hold lines that no file has."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.workspace.branches import tip_of
from roost.workspace.git import Git
from roost.workspace.own_merge import git_folder_of


@asynccontextmanager
async def index_restored_on_failure(git: Git) -> AsyncIterator[None]:
    index, head = await git_folder_of(git) / "index", await tip_of(git, "HEAD")

    async def restore() -> None:
        if await tip_of(git, "HEAD") == head:  # or it was cancelled in the post-commit hook
            await asyncio.to_thread(_put_back, backup, index)

    with tempfile.TemporaryDirectory() as folder:
        backup = Path(folder, "index")
        with suppress(FileNotFoundError):  # with its time, by which Git knows the entries to distrust
            await asyncio.to_thread(shutil.copy2, index, backup)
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
