"""Taking ignored files, such as `.env`, along into a new worktree."""

import asyncio
import os
import re
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.workspace.ancestry import folders_above
from roost.workspace.git import Git
from roost.workspace.records import Records, record_of
from roost.workspace.status import ignored_among, listed


async def copy_ignored(
    source: Git, made: Git, names: Collection[str], records: Records, on_output: Callable[[str], None]
) -> None:
    """A file that cannot be taken along is named, and the rest go on."""
    if not names:
        return
    wanted = set(names)

    def keep(fit: Collection[str], cause: str) -> None:
        if unfit := wanted.difference(fit):
            on_output(f"Not copied ({cause}): {listed(sorted(unfit))}")
        wanted.difference_update(unfit)

    keep(await _those(wanted, lambda name: _is_inside(source.folder, name)), "not a file in the checkout")
    keep(await ignored_among(source, wanted), "not ignored")
    listing = await made.must(f"Git cannot list the files of {made.folder}.", "ls-files", "-z")
    tracked = await asyncio.to_thread(lambda: set(listing.names))
    keep(await _those(wanted, lambda name: _has_room(made.folder, name, tracked)), "the base has that path")
    if exposed := wanted - await ignored_among(made, wanted):
        async with records.lock:
            await to_the_end(asyncio.to_thread(_exclude, records.git_folder, exposed))
        keep(await ignored_among(made, wanted), "the base's rules would let it be committed")
    if record := await asyncio.to_thread(record_of, made.folder):
        await asyncio.to_thread(record.note_copies, wanted)
    present = tracked | wanted
    copied = await to_the_end(_those(wanted, lambda name: _copy(source.folder, made.folder, name, present)))
    keep(copied, "not a readable file")
    if copied:
        on_output(f"Copied {listed(copied)}")


async def _those(names: Collection[str], test: Callable[[str], bool]) -> list[str]:
    return await asyncio.to_thread(lambda: [name for name in sorted(names) if test(name)])


def _is_inside(top: Path, name: str) -> bool:
    if {"", ".", "..", ".git"} & set(name.lower().split("/")) or "\0" in name or "\n" in name:
        return False
    return os.path.lexists(top / name) and not any((top / each).is_symlink() for each in folders_above(name))


def _has_room(top: Path, name: str, tracked: Collection[str]) -> bool:
    """A parent that is tracked is a file, a link or a submodule."""
    if name in tracked or os.path.lexists(top / name):
        return False
    return not any(each in tracked or (top / each).is_symlink() for each in folders_above(name))


def _exclude(git_folder: Path, names: Collection[str]) -> None:
    """Git has no such list for one worktree alone. The user's checkout ignores these files already."""
    file = git_folder / "info" / "exclude"
    file.parent.mkdir(exist_ok=True)
    with file.open("a+b") as rules:
        rules.seek(0)
        known = rules.read().splitlines()
        patterns = (os.fsencode("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name)) for name in sorted(names))
        if new := [each for each in patterns if each not in known]:
            rules.write(b"\n".join([b"", b"# Copied into worktrees by Roost", *new, b""]))


def _copy(source: Path, made: Path, name: str, present: Collection[str]) -> bool:
    """A link stays one only if it leads to something of the worktree's own, so no write goes through it."""
    original, copy = Path(os.path.realpath(source / name)), made / name
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        if original != source / name and original.is_relative_to(source):
            inner = original.relative_to(source)
            if str(inner) in present or original.is_dir():
                copy.symlink_to(os.path.relpath(made / inner, copy.parent))
                return True
        if not original.is_file():
            return False
        copy.touch(mode=0o600, exist_ok=False)  # a secret is never readable to others on the way
        shutil.copy2(original, copy)
    except OSError:
        copy.unlink(missing_ok=True)
        return False
    return True
