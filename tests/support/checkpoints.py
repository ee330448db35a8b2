"""A folder's files as plain values: bytes, ("x", bytes) for a program, and ("->", target) for a link."""

import os
import shutil
from pathlib import Path

from roost.workspace.checkpoints import objects
from roost.workspace.checkpoints.recording import Recording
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
