"""What Roost suggests for a new worktree."""

import asyncio
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path, PurePath

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.worktrees import Proposal
from roost.workspace.branch_names import branch_name
from roost.workspace.branches import head_of, local_branches, remote_of, resolve_base
from roost.workspace.git import Git, shown
from roost.workspace.project_file import text_of
from roost.workspace.status import ignored_among, status_of

INCLUDE_FILE = ".worktreeinclude"

_SMALL_FOLDER = 20  # entries; an ignored folder with more was hardly filled by hand
_SETTINGS = re.compile(r"\.env.*|.*\.env|\.dev\.vars", re.IGNORECASE)
_GENERATED = re.compile(
    r"node_modules|\.?venv|vendor|target|build|dist|out|coverage|logs?|te?mp|\.(next|nuxt|tox|gradle|terraform)"
    r"|.*cache_*|\.coverage|\.ds_store|thumbs\.db|.*~"
    r"|.*\.(py[co]|o|a|so|dylib|class|log|tmp|sw[op]|pid|egg-info|tsbuildinfo)",
    re.IGNORECASE,
)


async def propose(git: Git, prompt: str, planned: Collection[str]) -> Proposal:
    await resolve_base(git, "")
    head, is_detached = await head_of(git)
    branches = await local_branches(git)
    status = await status_of(git, ignored=True)
    has_list = await asyncio.to_thread((git.folder / INCLUDE_FILE).exists)
    return Proposal(
        branch=branch_name(prompt, [*branches, *planned]),
        head=head,
        is_detached=is_detached,
        has_uncommitted=status.is_dirty,
        bases=tuple(branches),
        has_remote=bool(await remote_of(git)),
        included=await included_files(git),
        offered=() if has_list else await asyncio.to_thread(_worth_offering, git.folder, status.ignored),
    )


async def included_files(git: Git) -> tuple[str, ...]:
    """The ignored files that `.worktreeinclude` lists."""
    file = git.folder / INCLUDE_FILE
    if not await asyncio.to_thread(file.exists):
        return ()
    lines = (line.strip() for line in (await asyncio.to_thread(text_of, file)).split("\n"))
    patterns = [f"--exclude={line}" for line in lines if line and not line.startswith("#")]
    if any("\0" in each for each in patterns):
        raise RoostError(f"{file} must be saved as UTF-8.")
    if not patterns:
        return ()
    said = await git.must(f"Git cannot apply {file}.", "ls-files", "-z", "--others", "--ignored", *patterns)
    if said.output.count(b"\0") > limits.INCLUDED_FILES:
        raise RoostError(
            f"{file} lists more than {limits.INCLUDED_FILES:,} files. Let the setup command make them."
        )
    files = [name for name in said.names if not name.endswith("/")]  # the others are nested repositories
    return tuple(sorted(map(shown, await ignored_among(git, files))))


def _worth_offering(top: Path, ignored: list[str]) -> tuple[str, ...]:
    files = (file for name in ignored if not is_generated(name) for file in _files_of(top, name))
    ranked = sorted(
        (file for file in files if not is_generated(file) and (top / file).is_file()),
        key=lambda file: (not _SETTINGS.fullmatch(PurePath(file).name), file.count("/"), file),
    )
    return tuple(map(shown, ranked[: limits.OFFERED_FILES]))


def is_generated(name: str) -> bool:
    return any(_GENERATED.fullmatch(part) for part in PurePath(name).parts)


def _files_of(top: Path, name: str) -> Iterator[str]:
    if not name.endswith("/"):
        yield name
        return
    inside = list(islice((top / name).rglob("*"), _SMALL_FOLDER + 1))
    if len(inside) <= _SMALL_FOLDER and not any(each.name == ".git" for each in inside):
        yield from (str(each.relative_to(top)) for each in inside)
