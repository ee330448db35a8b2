"""What Roost needs to know of a folder that agents work in."""

import asyncio
import os
from itertools import islice
from pathlib import Path

from roost.host.launcher import Launcher
from roost.model import limits
from roost.model.errors import RoostError
from roost.workspace.git import Git, shown
from roost.workspace.records import Record, record_of


def existing_folder(folder: str) -> Path:
    """The folder under its one real name, so that a link to it is not another project."""
    path = Path(folder)
    if not path.is_absolute():
        raise RoostError(f"{folder!r} is not a folder's full path.")
    try:
        path = path.resolve(strict=True)
        os.scandir(path).close()
        str(path).encode()
    except FileNotFoundError as error:
        message = f"The folder {folder} does not exist. It may have been moved or deleted."
        raise RoostError(message, str(error)) from error
    except (OSError, ValueError, RuntimeError) as error:
        raise RoostError(f"{folder!r} is not a folder that Roost can open.", str(error)) from error
    return path


def checkout_of(folder: Path) -> Path:
    """The top of the Git checkout that holds the folder, or the folder itself outside Git."""
    return next((each for each in (folder, *folder.parents) if is_git_data(each / ".git")), folder)


def counterparts_of(folder: Path) -> list[Path]:
    """The same folder in each checkout of its repository, if the repository has this one on record.

    Read from the files: running Git in a folder that is not yet known to be trusted could run its programs.
    """
    top = checkout_of(folder)
    if not (data := shared_data(top)):
        return []
    listed = [data.parent, *(Record(each).checkout for each in data.glob("worktrees/*"))]
    # Any repository can list any folder, so a checkout counts only if it leads back to the same one.
    tops = [each for each in listed if each and shared_data(each) == data]
    return [each / folder.relative_to(top) for each in tops] if top in tops else []


def shared_data(top: Path) -> Path | None:
    if record := record_of(top):
        return record.shared_folder
    return Path(os.path.realpath(top / ".git")) if os.access(top / ".git" / "HEAD", os.F_OK) else None


def is_git_data(path: Path) -> bool:
    # Codex's sandbox leaves an empty .git in the folders that it may write in, such as /tmp.
    return (path / "HEAD").exists() or (path.is_file() and path.stat().st_size > 0)


async def branch_of(folder: str, launcher: Launcher) -> str | None:
    return await Git(launcher, folder).maybe("symbolic-ref", "--quiet", "--short", "HEAD")


async def files_of(folder: str, launcher: Launcher) -> list[str]:
    """Relative paths, without those that Git ignores."""
    listing = await Git(launcher, folder).maybe(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    )
    return shown(listing or "").split("\0")[:-1] or await asyncio.to_thread(_walk, Path(folder))


def _walk(top: Path) -> list[str]:
    found: list[str] = []
    for folder, inner, names in islice(os.walk(top), limits.WALKED_FILES):
        inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
        found += (str(Path(folder, name).relative_to(top)) for name in names)
        if len(found) >= limits.WALKED_FILES:
            break
    return found[: limits.WALKED_FILES]
