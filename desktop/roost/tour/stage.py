"""A tour's one folder, with its project, data and HOME. Nothing of the tour is kept anywhere else."""

import asyncio
import os
import shutil
import site
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from roost.host import processes
from roost.host.folders import Folders, make_private
from roost.host.launcher import Launcher
from roost.host.lock import FolderLock
from roost.host.tasks import to_the_end
from roost.model.errors import RoostError
from roost.model.tour import Tour
from roost.store.snapshots import passing_folder
from roost.tour.agent import MARK
from roost.tour.story import project_files, read_story
from roost.workspace.branches import require_repository
from roost.workspace.git import Git

_PREFIX = "roost-tour-"
_PASSED_ON = ("LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "DEVELOPER_DIR")
_GIT_CONFIG = "[user]\nname = Roost tour\nemail = tour@example.invalid\n[maintenance]\nauto = false\n"
_SETTINGS = 'hotkey = ""\nnotifications = false\nproject_tools = false\nfree_memory_mib = 0\n'


@dataclass(frozen=True)
class Stage:
    folders: Folders
    environment: Mapping[str, str]  # for all that the tour starts
    tour: Tour


@asynccontextmanager
async def set_stage(users: Mapping[str, str], appearance: str = "system") -> AsyncIterator[Stage]:
    """`users` is the user's environment, of which only the way to Git and to Roost is kept."""
    if not (git := shutil.which("git", path=users.get("PATH", os.defpath))):
        raise RoostError("The tour needs Git, which was not found. Install it, then try again.")
    parent = users.get("TMPDIR") or tempfile.gettempdir()
    await asyncio.to_thread(_clear_abandoned, Path(parent))
    (root, lock), usual_scratch = _claim(parent), tempfile.tempdir
    try:
        tempfile.tempdir = str(make_private(root / "tmp"))  # for this process's own scratch files
        story, environment = read_story(), _environment(root, Path(git), users)
        stage = Stage(
            _folders(root), environment, Tour(str(root / "shop"), story.approval, story.question, story.aside)
        )
        await asyncio.to_thread(_write_files, root, appearance)
        await _commit_project(stage)
        yield stage
    finally:
        tempfile.tempdir = usual_scratch
        await to_the_end(asyncio.to_thread(_remove, root))
        lock.release()


def _folders(root: Path) -> Folders:
    return Folders(root / "data", root / "data")


def _claim(parent: str) -> tuple[Path, FolderLock]:
    try:
        root = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
        (lock := FolderLock(root)).take()
        (root / MARK).touch()  # only now, or another tour could take it for an abandoned one
    except OSError as error:
        raise RoostError(f"The tour cannot make its folder in {parent}: {error.strerror}.") from error
    return root, lock


def _environment(root: Path, git: Path, users: Mapping[str, str]) -> dict[str, str]:
    return {name: users[name] for name in _PASSED_ON if name in users} | {
        "PATH": os.pathsep.join((str(git.absolute().parent), os.defpath)),
        "HOME": str(root / "home"),
        "TMPDIR": str(root / "tmp"),
        "ROOST_HOME": str(_folders(root).data),
        "SHELL": "/usr/bin/false",  # a login shell would bring in the system's profile
        "PYTHONUSERBASE": site.getuserbase(),  # Roost may be installed under the real HOME
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ATTR_NOSYSTEM": "1",
    }


def _write_files(root: Path, appearance: str) -> None:
    files = {root / "shop" / name: text for name, text in project_files().items()}
    files[root / "home" / ".gitconfig"] = _GIT_CONFIG
    files[_folders(root).settings] = f'appearance = "{appearance}"\n{_SETTINGS}'
    try:
        for file, text in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
    except OSError as error:
        raise RoostError(f"The tour cannot write in {root}: {error.strerror}.") from error


async def _commit_project(stage: Stage) -> None:
    launcher = Launcher(stage.folders.data, stage.environment)
    git, failure = Git(launcher, stage.tour.project), "Git could not make the tour's repository."
    try:
        await git.must(failure, "init", "--template=")  # the system's template may have hooks
        await require_repository(git)
        await git.must(failure, "symbolic-ref", "HEAD", "refs/heads/main")
        await git.must(failure, "add", ".")
        await git.must(failure, "commit", "-m", "Open the shop")
    finally:
        await launcher.close()


def _clear_abandoned(parent: Path) -> None:
    """What a tour that was killed has left. One that still runs holds its lock."""
    for mark in parent.glob(f"{_PREFIX}*/{MARK}"):
        lock = FolderLock(mark.parent)
        with suppress(RoostError):  # another user's, or a link
            if lock.take():
                _remove(mark.parent.resolve())
        lock.release()


def _remove(root: Path) -> None:
    folders = _folders(root)
    processes.end_marked({processes.RUNTIME_VARIABLE: str(folders.data)})
    with suppress(RoostError, OSError):
        folders.socket.unlink()  # under a long path, it is elsewhere
    for folder in (passing_folder(folders.data), root):
        shutil.rmtree(folder, ignore_errors=True)
