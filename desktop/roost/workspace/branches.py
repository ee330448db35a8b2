"""Naming a new branch, and finding what it starts from."""

import asyncio
import re
import unicodedata
from collections.abc import Collection
from itertools import count

from roost.model import limits
from roost.model.errors import ProgramMissing, RoostError
from roost.workspace.git import NO_PROMPTS, Git, shown

HEADS = "refs/heads/"
REMOTES = "refs/remotes/"

_OLDEST_GIT = (2, 38)  # the first with `merge-tree --write-tree`
_WORDS = 4
_NAME_CHARACTERS = 40
_PART_BYTES = 250  # a ref is a file, and its lock's name is five longer
_FIXING = re.compile(r"(hot|bug)?fix(e[sd]|ing)?|repair|debug")
_BROKEN = re.compile(r"bugs?|broken|crash(e[sd]|ing)?|fail(s|ed|ing)|regression|typos?")
_FILLER = re.compile(
    r"a|add|all|also|an|and|are|as|at|be|by|can|could|create|do|does|for|from|i|implement|in|into|is|it|its"
    r"|just|let|lets|like|make|me|my|need|of|on|or|our|please|should|so|some|that|the|then|there|these|this"
    r"|to|us|want|we|when|which|why|will|with|would|you|your"
)


def branch_name(prompt: str, taken: Collection[str]) -> str:
    words = _words(prompt[:1000])
    is_fix = any(_FIXING.fullmatch(word) or _BROKEN.fullmatch(word) for word in words[:12])
    telling = [word for word in words if not _FILLER.fullmatch(word) and not _FIXING.fullmatch(word)]
    telling = list(dict.fromkeys(telling))[:_WORDS] or ["task"]
    while len(telling) > 1 and len("-".join(telling)) > _NAME_CHARACTERS:
        telling.pop()
    kind = "fix" if is_fix else "feature"
    separator = "-" if kind in map(_folded, taken) else "/"  # a branch `fix` leaves no room for `fix/...`
    stem = kind + separator + "-".join(telling)[:_NAME_CHARACTERS]
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not _clash(name, taken))


def _words(text: str) -> list[str]:
    """Latin letters lose their accents. In other scripts the marks are part of the spelling."""
    kept = [" "]
    for letter in unicodedata.normalize("NFKD", text).casefold():
        if unicodedata.category(letter).startswith("M"):
            kept += letter if not kept[-1].isascii() else ""
        elif letter not in "'\N{RIGHT SINGLE QUOTATION MARK}":
            kept += letter if letter.isalnum() else " "
    return unicodedata.normalize("NFC", "".join(kept)).split()


def _folded(name: str) -> str:
    """Names that differ only so are one file on a Mac."""
    return unicodedata.normalize("NFC", name).casefold()


def _clash(name: str, others: Collection[str]) -> str | None:
    mine = _folded(name) + "/"
    folded = ((other, _folded(other) + "/") for other in others)
    return next((other for other, its in folded if mine.startswith(its) or its.startswith(mine)), None)


async def local_branches(git: Git) -> list[str]:
    """The last changed first."""
    said = await git.must(
        f"Git cannot list the branches of {git.folder}.",
        *("for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", HEADS),
    )
    return shown(said.text).split("\n") if said.text else []


async def check_new_branch(git: Git, name: str, planned: Collection[str]) -> None:
    if not await _is_valid(git, name):
        raise RoostError(f"{name!r} is not a valid branch name.")
    for others, state in (
        (await local_branches(git), "already exists"),
        (planned, "is kept for a queued task"),
    ):
        if other := _clash(name, others):
            if _folded(other) == _folded(name):
                raise RoostError(f"The branch {other} {state}.")
            raise RoostError(f"Git cannot have a branch {name} beside {other}, which {state}.")


async def _is_valid(git: Git, name: str) -> bool:
    if not name.isprintable() or name.startswith(("-", "refs/")) or name.upper() in ("HEAD", "@"):
        return False
    if any(len(part.encode()) > _PART_BYTES for part in name.split("/")):
        return False
    return (await git.run("check-ref-format", HEADS + name)).exit_code == 0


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
