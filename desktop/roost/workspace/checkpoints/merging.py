"""Takes one change out of a file that may have been edited since."""

import asyncio
import io

from roost.model.changes import Hunk
from roost.model.errors import RoostError
from roost.workspace.checkpoints.comparing import Change
from roost.workspace.checkpoints.objects import LINK, Version, read_blobs, write_blob
from roost.workspace.git import Git, shown
from roost.workspace.temporary import temporary_folder


class Clash(Exception):
    """The change cannot be taken out without a later edit."""


async def without(git: Git, change: Change, current: Version | None) -> Version | None:
    old, new = change.old, change.new
    if current in (old, new):
        return old
    if not (old and new and current) or LINK in (old.mode, new.mode, current.mode):
        raise Clash
    mode = old.mode if current.mode == new.mode else current.mode
    if current.blob in (old.blob, new.blob):
        return Version(mode, old.blob)
    if old.blob == new.blob:
        return Version(mode, current.blob)
    blobs = await read_blobs(git, (each.blob for each in (current, new, old)))
    async with temporary_folder() as scratch:
        for name, content in blobs.items():
            await asyncio.to_thread((scratch / name).write_bytes, content)
        files = (str(scratch / each.blob) for each in (current, new, old))
        said = await git.run("merge-file", "--stdout", *files)
    if said.exit_code != 0:  # a conflict, or a binary file
        raise Clash
    return Version(mode, await write_blob(git, said.output))


async def one_hunk(git: Git, change: Change, hunk: Hunk) -> Change:
    """The part of a change that lies in the hunk."""
    blobs = await read_blobs(git, (each.blob for each in (change.old, change.new) if each))
    old, new = (blobs[each.blob] if each else b"" for each in (change.old, change.new))
    content = await asyncio.to_thread(_taken_back, old, new, hunk)
    if content is None or content == new or (content != old and not (change.old and change.new)):
        raise RoostError(f"That is not a hunk of this turn's changes to {shown(change.path)}.")
    if not (change.old and change.new) or LINK in (change.old.mode, change.new.mode):
        return change
    return Change(change.path, Version(change.new.mode, await write_blob(git, content)), change.new)


def _taken_back(old: bytes, new: bytes, hunk: Hunk) -> bytes | None:
    was, became = _cut(old, hunk.old_start, hunk.old_count), _cut(new, hunk.new_start, hunk.new_count)
    # The lines next to a hunk are the same on both sides.
    if not (was and became) or was[0][-1:] != became[0][-1:] or was[2][:1] != became[2][:1]:
        return None
    return b"".join([*became[0], *was[1], *became[2]])


def _cut(text: bytes, start: int, count: int) -> tuple[list[bytes], list[bytes], list[bytes]] | None:
    lines = io.BytesIO(text).readlines()
    first = start - 1 if count else start  # an empty range names the line before it
    if not 0 <= first <= first + count <= len(lines):
        return None
    return lines[:first], lines[first : first + count], lines[first + count :]
