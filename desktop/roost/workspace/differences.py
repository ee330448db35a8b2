"""How two trees differ."""

import asyncio
import re
from dataclasses import dataclass

from roost.host.child import Finished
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
    return await asyncio.to_thread(differences_in, said)


def differences_in(raw_diff: Finished) -> list[Difference]:
    """Of a command that was given `-z` and `--no-renames`."""
    return [Difference(*each.groups()) for each in _LINE.finditer(raw_diff.text)]


async def tree_of(git: Git, commit: str) -> str:
    return (await git.must(f"Git cannot read {commit}.", "rev-parse", "--verify", f"{commit}^{{tree}}")).text


async def empty_tree(git: Git) -> str:
    return (await git.must(f"Git cannot read {git.folder}.", "hash-object", "-t", "tree", "--stdin")).text
