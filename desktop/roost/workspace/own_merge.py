"""A merge that Roost began. It is Roost that concludes it, since an agent may be able only to edit files."""

import asyncio
import re
from collections import Counter
from pathlib import Path

from roost.workspace.branches import tip_of
from roost.workspace.git import Git
from roost.workspace.records import git_folder_of
from roost.workspace.status import Status
from roost.workspace.temporary import temporary_index

# In the merge's message, which Git drops together with the merge.
SIGNATURE = "Merged by Roost."

_FAILURE = "Git cannot tell whether the conflicts are resolved."
_MARKER = re.compile(rb"^(?:<{7,}|>{7,}|\|{7,})(?: [^\r\n]*)?(?=\r?$)", re.MULTILINE)
_OWN_END = re.compile(rb"^>{7,} ([0-9a-f]{40,64})\b", re.MULTILINE)
_DIVIDER = re.compile(rb"^={7}(?=\r?$)", re.MULTILINE)


async def own_merge(git: Git) -> bool:
    """Whether one is under way."""
    folder = await git_folder_of(git)

    def is_signed() -> bool:
        message = folder / "MERGE_MSG"
        if not ((folder / "MERGE_HEAD").exists() and message.exists()):
            return False
        return SIGNATURE in message.read_text(errors="replace").splitlines()

    return await asyncio.to_thread(is_signed)


async def as_merged(git: Git) -> str | None:
    """The tree of the files as Git left them when the merge stopped."""
    return await git.maybe("rev-parse", "--verify", "--quiet", "AUTO_MERGE^{tree}")


async def unsettled(git: Git, status: Status) -> list[str]:
    """The files that the merge under way still waits for."""
    return list(dict.fromkeys([*await _with_markers(git, status), *await _untouched(git, status.conflicted)]))


async def gaining_own_markers(git: Git, old: str, new: str) -> list[str]:
    """Between two trees, as when a resolution is undone. Roost's markers name the commit that was merged."""
    asking = ("diff-tree", "-r", "-z", "--name-only", "--find-renames", "--no-textconv", "--diff-filter=d")
    said = await git.must(_FAILURE, *asking, "-G^>{7,} [0-9a-f]{40}", old, new, "--")
    marked = []
    for name in said.names:
        was, now = [(await git.run("cat-file", "blob", f"{tree}:{name}")).output for tree in (old, new)]
        gained = Counter(_OWN_END.findall(now)) - Counter(_OWN_END.findall(was))
        is_whole = b"<<<<<<< HEAD" in now and _DIVIDER.search(now)
        if is_whole and any([await tip_of(git, commit.decode()) for commit in gained]):
            marked.append(name)
    return marked


async def _untouched(git: Git, conflicted: list[str]) -> list[str]:
    """A binary file, or one that a side deleted, has no markers to tell that nobody has seen to it."""
    if not conflicted or not (tree := await as_merged(git)):
        return []
    plain = ("--literal-pathspecs", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
    async with temporary_index() as index:
        await git.must(_FAILURE, *plain, "read-tree", tree, add=index)
        left, changed = [
            set(
                (
                    await git.must(_FAILURE, *plain, "ls-files", "-z", which, "--", *conflicted, add=index)
                ).names
            )
            for which in ("--cached", "--modified")
        ]
    return [name for name in conflicted if name in left and name not in changed]


async def _with_markers(git: Git, status: Status) -> list[str]:
    """A file may have been staged or moved with them. Lines that one side already had do not count."""
    names, conflicted = dict.fromkeys(status.changed + status.untracked), set(status.conflicted)

    def markers(name: str, content: bytes) -> Counter[bytes]:
        # Elsewhere a lone divider is more likely to underline a heading.
        return Counter(_MARKER.findall(content) + (_DIVIDER.findall(content) if name in conflicted else []))

    found = await asyncio.to_thread(
        lambda: {name: markers(name, _content(git.folder / name)) for name in names}
    )
    marked = []
    for name, lines in found.items():
        for side in ("HEAD", "MERGE_HEAD") if lines else ():
            lines.subtract(markers(name, (await git.run("cat-file", "blob", f"{side}:{name}")).output))
        if +lines:
            marked.append(name)
    return marked


def _content(file: Path) -> bytes:
    """Nothing of a binary file, in which Git writes no markers."""
    if file.is_symlink() or not file.is_file():
        return b""
    with file.open("rb") as reader:
        start = reader.read(8000)
        return b"" if b"\0" in start else start + reader.read()
