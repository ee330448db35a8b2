"""A Git folder of Roost's own, which shares a repository's objects and none of its settings."""

import asyncio
import os
import shutil
from pathlib import Path

from roost.host.child import Finished
from roost.model.errors import RoostError
from roost.workspace.git import Git

_AS_THEY_ARE = "* -text -crlf -eol -filter -ident -working-tree-encoding\n"
_OF_THE_DISK = r"^core\.(ignorecase|precomposeunicode|sharedrepository)$"


class PrivateIndex:
    """It is never seeded from the user's index, whose blobs are converted and whose flags hide changes."""

    def __init__(self, git: Git, folder: Path, objects: str, users_index: Path) -> None:
        self.users_index = users_index
        self._git = git
        self._variables = {
            "GIT_DIR": str(folder),
            "GIT_WORK_TREE": str(git.folder),
            "GIT_OBJECT_DIRECTORY": objects,
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": "0",
            "GIT_CONFIG_PARAMETERS": "",
        }

    @classmethod
    async def open(cls, git: Git, folder: Path, *, afresh: bool) -> "PrivateIndex":
        object_format, objects, index = await places_of(git)
        settings = await git.maybe("config", "--get-regexp", _OF_THE_DISK) or ""
        await asyncio.to_thread(_prepare, folder, git.folder, object_format, settings, afresh)
        return cls(git, folder, objects, index)

    async def run(self, *arguments: str, feed: bytes = b"") -> Finished:
        failure = f"Git cannot record the files of {self._git.folder}."
        return await self._git.must(failure, *arguments, feed=feed, add=self._variables)


async def places_of(git: Git) -> tuple[str, str, Path]:
    """A checkout's kind of hash, its folder of objects, and its index."""
    failure = f"Git cannot open {git.folder} as a repository."
    asking = ("rev-parse", "--path-format=absolute", "--show-prefix", "--show-object-format")
    prefix, kind, objects = (await git.must(failure, *asking, "--git-path", "objects")).text.split("\n", 2)
    if prefix:  # its own .git is broken, and Git has found another further up
        raise RoostError(failure)
    index = await git.must(failure, "rev-parse", "--path-format=absolute", "--git-path", "index")
    return kind, objects, Path(index.text)


def checkout_served_by(folder: Path) -> Path | None:
    try:
        return Path(os.fsdecode((folder / "checkout").read_bytes()))
    except OSError:
        return None


def _prepare(folder: Path, checkout: Path, object_format: str, settings: str, afresh: bool) -> None:
    if afresh:
        shutil.rmtree(folder, ignore_errors=True)
    for name in ("refs", "info"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    copied = (line.removeprefix("core.").replace(" ", " = ", 1) for line in settings.splitlines())
    config = (
        *("[core]", "repositoryFormatVersion = 1", "protectNTFS = false", "protectHFS = false", *copied),
        *("[extensions]", f"objectFormat = {object_format}", "[index]", "version = 4", ""),
    )
    (folder / "checkout").write_bytes(bytes(checkout))
    (folder / "config").write_text("\n".join(config))
    (folder / "HEAD").write_text("ref: refs/heads/none\n")
    (folder / "info" / "attributes").write_text(_AS_THEY_ARE)
    (folder / "index.lock").unlink(missing_ok=True)  # of a Git that was killed
