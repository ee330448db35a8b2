"""Throwaway folders and indexes, for Git commands that must leave the user's own alone."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from roost.host.tasks import to_the_end


@asynccontextmanager
async def temporary_folder() -> AsyncIterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="roost-")
    try:
        yield Path(folder.name)
    finally:
        await to_the_end(asyncio.to_thread(folder.cleanup))


@asynccontextmanager
async def temporary_index(copy_of: Path | None = None) -> AsyncIterator[dict[str, str]]:
    """The variables that point Git at it."""
    async with temporary_folder() as folder:
        if copy_of:
            await copy_index(copy_of, folder / "index")
        yield {"GIT_INDEX_FILE": str(folder / "index")}


async def copy_index(index: Path, copy: Path) -> None:
    """With its time, by which Git knows the entries to distrust. A new repository has none to copy."""
    with suppress(FileNotFoundError):
        await asyncio.to_thread(shutil.copy2, index, copy)
