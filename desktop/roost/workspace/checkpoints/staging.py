"""The tree that committing everything would give, with line ends and filters applied."""

import asyncio
from pathlib import Path

from roost.host.child import Finished
from roost.workspace.checkpoints.objects import both
from roost.workspace.checkpoints.private_index import places_of
from roost.workspace.checkpoints.sorting import Sorting
from roost.workspace.git import UNNOTICED, Git, fed
from roost.workspace.records import copied_into
from roost.workspace.temporary import temporary_index


async def staged_tree(git: Git) -> str:
    """As `git add -A` on a copy of the index, without oversized files and untracked repositories."""
    *_, users_index = await places_of(git)
    async with temporary_index(users_index) as index:

        async def run(*arguments: str, feed: bytes = b"") -> Finished:
            return await git.must(
                f"Git cannot read the uncommitted work in {git.folder}.",
                *(*UNNOTICED, "-c", "core.safecrlf=false", *arguments),
                feed=feed,
                add=index,
            )

        touched, others = await both(
            run("diff-files", "-z", "--name-only", "--ignore-submodules=dirty"),
            run("ls-files", "-z", "--others", "--exclude-standard"),
        )
        gone, present = await asyncio.to_thread(_sorted, git.folder, set(touched.names), others.names)
        if gone:
            await run("update-index", "--force-remove", "-z", "--stdin", feed=fed(gone))
        if present:
            await run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", feed=fed(present))
        return (await run("write-tree", "--missing-ok")).text


def _sorted(top: Path, touched: set[str], others: list[str]) -> tuple[set[str], list[str]]:
    sorting = Sorting(top)
    untracked = {name for name in others if not name.endswith("/")} - copied_into(top)
    folders = sorting.take([*touched, *untracked])
    present = {*sorting.files, *folders}  # Git knows whether a folder is a submodule that has moved on
    return touched - present - sorting.notes.unrecorded, sorted(present)
