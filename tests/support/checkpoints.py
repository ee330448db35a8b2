"""A folder's files as plain values: bytes, ("x", bytes) for a program, and ("->", target) for a link."""

import os
import shutil
from pathlib import Path

import pytest

from roost.model.changes import Step
from roost.model.errors import RoostError
from roost.workspace.checkpoints import objects
from roost.workspace.checkpoints.recording import Recording
from roost.workspace.checkpoints.restoring import record, restore
from roost.workspace.checkpoints.reversal import Selection, reversal_of
from roost.workspace.git import Git

ODD_NAMES = ("two\nlines", "-rf", "*.[ch]", ":(top)x", 'a "b"\t\\c ', "é/ü.txt", os.fsdecode(b"caf\xe9"))


def files_in(top):
    found = {}
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if name != ".git"]
        for path in (Path(folder, name) for name in (*inner, *names) if name != ".git"):
            name = str(path.relative_to(top))
            if path.is_symlink():
                found[name] = ("->", str(path.readlink()))
            elif path.is_file():
                found[name] = ("x", path.read_bytes()) if path.stat().st_mode & 0o100 else path.read_bytes()
    return found


def put(top, files):
    """In place of whatever is in the way. None deletes."""
    for name, value in files.items():
        path = top / name
        for each in [*(top / above for above in reversed(Path(name).parents[:-1])), path]:
            if each.is_symlink() or each.is_file():
                each.unlink()
        shutil.rmtree(path, ignore_errors=True)
        if value is None:
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        kind, content = value if isinstance(value, tuple) else ("", value)
        if kind == "->":
            path.symlink_to(content)
        else:
            path.write_bytes(content)
            path.chmod(0o755 if kind else 0o644)


class Folder:
    """The sandbox's project, and its checkpoints."""

    def __init__(self, sandbox, launcher):
        self.git, self._data = Git(launcher, sandbox.project), sandbox.folders.data
        self.restart()

    def restart(self):
        self.take = Recording(self.git, self._data / "index", self._data).take

    async def recorded(self):
        versions = await objects.versions_in(self.git, (await self.take()).tree)
        blobs = await objects.read_blobs(self.git, (each.blob for each in versions.values()))
        forms = {
            objects.FILE: lambda content: content,
            objects.PROGRAM: lambda content: ("x", content),
            objects.LINK: lambda content: ("->", os.fsdecode(content)),
        }
        return {path: forms[each.mode](blobs[each.blob]) for path, each in versions.items()}


class Work(Folder):
    async def turn(self, change):
        before = await self.take()
        change() if callable(change) else put(self.git.folder, change)
        return Step(before, await self.take())

    async def plan(self, *steps, **selection):
        self.now = await self.take()
        return await reversal_of(self.git, steps, self.now, Selection(**selection))

    async def undo(self, *steps, **selection):
        reversal = await self.plan(*steps, **selection)
        self.last = await record(self.git, "chat", self.now, reversal)
        await restore(self.git, reversal)
        return reversal.plan

    async def refuses(self, words, *steps, **selection):
        files = files_in(self.git.folder)
        with pytest.raises(RoostError, match=words):
            await self.undo(*steps, **selection)
        assert files_in(self.git.folder) == files
