"""How two trees differ."""

import asyncio
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from roost.workspace.git import Git

ABSENT = "000000"  # as a mode

_LINE = re.compile(r":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0")


@dataclass(frozen=True)
class Difference:
    old_mode: str
    mode: str
    old_blob: str
    blob: str
    path: str


async def differences(git: Git, old: str, new: str | None) -> list[Difference]:
    """Without `new`, up to the checkout's files. Those may then include some that were only touched."""
    command = ("diff-tree", "-r") if new else ("diff-index",)
    said = await git.must(
        f"Git cannot compare the files of {git.folder}.",
        *(*command, "-z", "--no-renames", "--ignore-submodules=none", old, *filter(None, [new]), "--"),
    )
    return await asyncio.to_thread(lambda: [Difference(*each.groups()) for each in _LINE.finditer(said.text)])


@contextmanager
def private_index() -> Iterator[dict[str, str]]:
    """The variables that point Git at it."""
    with tempfile.TemporaryDirectory() as folder:
        yield {"GIT_INDEX_FILE": str(Path(folder, "index"))}


async def tree_of(git: Git, commit: str) -> str:
    return (await git.must(f"Git cannot read {commit}.", "rev-parse", "--verify", f"{commit}^{{tree}}")).text
