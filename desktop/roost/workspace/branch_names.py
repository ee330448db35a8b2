"""Naming a new branch, and checking a name that the user chose."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count

from roost.model.errors import RoostError
from roost.workspace.branches import HEADS, local_branches
from roost.workspace.git import Git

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


async def _is_valid(git: Git, name: str) -> bool:
    if not name.isprintable() or name.startswith(("-", "refs/")) or name.upper() in ("HEAD", "@"):
        return False
    if any(len(part.encode()) > _PART_BYTES for part in name.split("/")):
        return False
    return (await git.run("check-ref-format", HEADS + name)).exit_code == 0
