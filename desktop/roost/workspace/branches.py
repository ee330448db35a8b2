"""A repository's branches and remotes, and what a new branch starts from."""

import asyncio
import re

from roost.model import limits
from roost.model.errors import ProgramMissing, RoostError
from roost.workspace.git import NO_PROMPTS, Git, shown

HEADS = "refs/heads/"
REMOTES = "refs/remotes/"

_OLDEST_GIT = (2, 38)  # the first with `merge-tree --write-tree`


async def local_branches(git: Git) -> list[str]:
    """The last changed first."""
    said = await git.must(
        f"Git cannot list the branches of {git.folder}.",
        *("for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", HEADS),
    )
    return shown(said.text).split("\n") if said.text else []


async def require_repository(git: Git) -> None:
    try:
        said = await git.must("Git does not start.", "version")
    except ProgramMissing as error:
        raise ProgramMissing(
            "A worktree needs Git, which was not found.", error.problem.diagnostic
        ) from error
    version = tuple(map(int, re.findall(r"\d+", said.text)[:2]))
    if version < _OLDEST_GIT:
        raise RoostError(f"A worktree needs Git {_OLDEST_GIT[0]}.{_OLDEST_GIT[1]} or later, not {said.text}.")
    said = await git.run("rev-parse", "--show-toplevel", add={"LC_ALL": "C"})
    if said.exit_code != 0:
        is_none = "not a git repository" in said.diagnostic
        cause = "is not a Git repository" if is_none else "is a repository that Git refuses to open"
        raise RoostError(f"{git.folder} {cause}, so it can have no worktree.", said.diagnostic)


async def resolve_base(git: Git, base: str) -> tuple[str, str | None]:
    """A full ref or a commit to start from, and the local branch to land on."""
    await require_repository(git)
    base = base.strip() or "HEAD"
    if base.startswith("-") or not base.isprintable():
        raise RoostError(f"{base!r} is not the name of a branch, a tag or a commit.")
    if base != "HEAD" and await git.maybe("show-ref", "--verify", HEADS + base):
        return HEADS + base, base  # Git would prefer a tag of the same name
    commit = await tip_of(git, base)
    if not commit and base == "HEAD":
        raise RoostError(f"{git.folder} has no commits yet, and a worktree starts from one.")
    if not commit:
        raise RoostError(f"There is no branch, tag or commit named {base}.")
    ref = await git.maybe("rev-parse", "--verify", "--quiet", "--symbolic-full-name", base) or ""
    if ref.startswith(HEADS):
        return ref, ref.removeprefix(HEADS)
    if ref.startswith(REMOTES):
        name = ref.removeprefix(REMOTES).partition("/")[2]
        return ref, name if await tip_of(git, HEADS + name) else None
    return commit, None


async def tip_of(git: Git, ref: str) -> str | None:
    tip = await git.maybe("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    return tip if tip and tip.isalnum() else None  # `^main` is answered too, with its caret


async def current_branch(git: Git) -> str | None:
    ref = await git.maybe("symbolic-ref", "--quiet", "HEAD")
    return shown(ref.removeprefix(HEADS)) if ref else None


async def head_of(git: Git) -> tuple[str, bool]:
    """The branch that is checked out, or the short id of a commit; and whether it is the latter."""
    if branch := await current_branch(git):
        return branch, False
    return (await git.must(f"Git cannot read {git.folder}.", "rev-parse", "--short", "HEAD")).text, True


async def remote_of(git: Git) -> str | None:
    """The one that the checked-out branch follows, or else `origin`, or else the first."""
    remotes = (await git.maybe("remote") or "").split()
    followed = await git.maybe("config", f"branch.{await current_branch(git)}.remote") if remotes else None
    return next((each for each in (followed, "origin", *remotes) if each in remotes), None)


async def fetch_default(git: Git) -> str:
    await require_repository(git)
    remote = await remote_of(git)
    if not remote:
        raise RoostError(f"{git.folder} has no remote to fetch from.")
    failure = f"Git could not fetch from {remote}."
    try:
        async with asyncio.timeout(limits.FETCH_SECONDS):
            said = await git.must(failure, "ls-remote", "--symref", "--", remote, "HEAD", add=NO_PROMPTS)
            default = re.search(rf"^ref: {HEADS}(.+)\tHEAD$", said.text, re.MULTILINE)
            if not default:
                raise RoostError(f"The remote {remote} has no default branch.")
            name = f"{remote}/{default[1]}"
            await git.must(
                failure,
                *("fetch", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap="),
                *("--no-auto-maintenance", "--", remote, f"+{HEADS}{default[1]}:{REMOTES}{name}"),
                add=NO_PROMPTS,
            )
    except TimeoutError:
        raise RoostError(f"Fetching from {remote} took more than {limits.FETCH_SECONDS} seconds.") from None
    return shown(name)
