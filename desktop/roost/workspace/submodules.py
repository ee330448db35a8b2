"""A worktree's submodules, each of which is a clone of its own inside the worktree's record."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from roost.host.tasks import to_the_end
from roost.model.errors import RoostError
from roost.workspace.checkouts import is_git_data
from roost.workspace.git import NO_PROMPTS, Git, shown
from roost.workspace.records import Record, Records, git_folder_of, record_of
from roost.workspace.status import GITLINK

_GIVEN = "roost-given"  # the tips that a clone arrived with, which are therefore kept elsewhere too


async def check_out_submodules(
    source: Path, made: Git, records: Records, on_output: Callable[[str], None]
) -> None:
    """One that the user's own checkout does without may fail, since it may be closed to them."""
    for name, path in await _declared(made):
        is_local = await asyncio.to_thread(is_git_data, source / path / ".git")
        on_output(f"Checking out the submodule {shown(path)}")
        try:
            await _check_out(made, name, path, source / path if is_local else None, records)
        except RoostError as error:
            if is_local:
                raise
            on_output(f"{error} It is left empty, as in your checkout.\n{error.problem.diagnostic}")
        if clone := await asyncio.to_thread(record_of, made.folder / path):
            inner = made.at(made.folder / path)
            tips = await inner.must(f"Git cannot read {inner.folder}.", "rev-list", "--no-walk", "--all")
            await to_the_end(asyncio.to_thread((clone.folder / _GIVEN).write_bytes, tips.output))
            await check_out_submodules(source / path, inner, records, on_output)


async def _declared(git: Git) -> list[tuple[str, str]]:
    """Names and paths, without those that a sparse checkout leaves out."""
    said = await git.run(
        "config", "-z", "--blob", "HEAD:.gitmodules", "--get-regexp", r"^submodule\..*\.path$"
    )
    found = []
    for key, _, path in (each.partition("\n") for each in said.names):
        entry = await git.maybe("ls-files", "-t", "--stage", "--", f":(literal){path}") or ""
        if entry.startswith(f"H {GITLINK}"):
            found.append((key.removeprefix("submodule.").removesuffix(".path"), path))
    return found


async def _check_out(git: Git, name: str, path: str, local: Path | None, records: Records) -> None:
    failure = f"The submodule {shown(path)} could not be checked out."
    only = ("--", f":(literal){path}")
    if local:
        async with records.lock:
            await to_the_end(git.must(failure, "submodule", "init", *only))
        address = f"submodule.{name}.url"
        origin = await git.maybe("config", address)
        said = await git.run(
            *("-c", "protocol.file.allow=always", f"--config-env={address}=ROOST_SUBMODULE"),
            *("submodule", "update", "--no-recommend-shallow", *only),
            add={"ROOST_SUBMODULE": str(local), **NO_PROMPTS},
        )
        is_cloned = await asyncio.to_thread(is_git_data, git.folder / path / ".git")
        if origin and is_cloned:
            clone = git.at(git.folder / path)
            await clone.must(
                failure, "remote", "set-url", "--", await clone.maybe("remote") or "origin", origin
            )
        if said.exit_code == 0:
            return
    # Not `--init`: the configuration is shared, so that would turn it on in the user's checkout too.
    await git.must(
        failure,
        *(f"--config-env=submodule.{name}.active=ROOST_SUBMODULE", "submodule", "update", "--force", *only),
        add={"ROOST_SUBMODULE": "true", **NO_PROMPTS},
    )


async def check_nothing_private(git: Git, record: Record) -> None:
    """Refuse if a commit exists only in a clone that would go with the record."""
    own = await git_folder_of(git)
    for clone, given in await asyncio.to_thread(_clones, record.folder):
        inner = clone.relative_to(record.folder)
        said = await git.must(
            f"Git cannot read the submodule in {clone}.",
            *_bare(clone),
            *("rev-list", "--ignore-missing", "--all", "--stdin", "--not", "--remotes"),
            feed=b"".join(b"^%s\n" % tip for tip in given.split()),
        )
        if not said.output:
            continue
        unknown = await git.run(
            *_bare(own / inner), "rev-list", "--stdin", "--not", "--all", feed=said.output
        )
        if unknown.exit_code != 0 or unknown.output:
            raise RoostError(
                f"The submodule {shown(str(inner.relative_to('modules')))} has commits that exist only in "
                f"this worktree, such as {said.text[:10]}. Push them first.",
                f"They are in {shown(str(clone))}",
            )


def _bare(git_folder: Path) -> tuple[str, str]:
    """Its own work tree may be gone, and Git would refuse to start."""
    return f"--git-dir={git_folder}", f"--work-tree={git_folder}"


def _clones(git_folder: Path) -> list[tuple[Path, bytes]]:
    found: list[tuple[Path, bytes]] = []
    for name, inner, files in os.walk(git_folder / "modules"):
        if "HEAD" in files:
            folder = Path(name)
            inner.clear()
            found += [(folder, (folder / _GIVEN).read_bytes() if _GIVEN in files else b""), *_clones(folder)]
    return found
