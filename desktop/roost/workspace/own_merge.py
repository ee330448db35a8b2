"""A merge that Roost began. It is Roost that concludes it, since an agent may be able only to edit files."""

import asyncio
import re
from collections import Counter
from pathlib import Path

from roost.workspace.git import Git
from roost.workspace.status import Status

# In the merge's message, which Git drops together with the merge.
SIGNATURE = "Merged by Roost."

_MARKER = re.compile(rb"^(?:<{7,}|>{7,}|\|{7,})(?: [^\r\n]*)?(?=\r?$)", re.MULTILINE)
_DIVIDER = re.compile(rb"^={7}(?=\r?$)", re.MULTILINE)


async def git_folder_of(git: Git) -> Path:
    """The checkout's own, not the one that it shares."""
    said = await git.must(f"{git.folder} is not a Git repository.", "rev-parse", "--absolute-git-dir")
    return Path(said.text)


async def own_merge(git: Git) -> str | None:
    """Its subject, if one is under way."""
    folder = await git_folder_of(git)

    def read() -> str | None:
        message = folder / "MERGE_MSG"
        if not ((folder / "MERGE_HEAD").exists() and message.exists()):
            return None
        lines = message.read_text(errors="replace").splitlines()
        return lines[0] if SIGNATURE in lines else None

    return await asyncio.to_thread(read)


async def with_markers(git: Git, status: Status) -> list[str]:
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
