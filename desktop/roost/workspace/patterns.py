"""Globs and regular expressions as models write them. Taken any other way, they miss without a word."""

import math
import re
from fnmatch import fnmatchcase
from itertools import product

from roost.model.errors import RoostError

_MOST_GLOBS = 256
_CLASSES = {r"\d": "0-9", r"\w": "[:alnum:]_", r"\s": "[:space:]", r"\t": "\t"}
_OUTSIDE_BRACKETS = {
    **{short: f"[{members}]" for short, members in _CLASSES.items()},
    **{short.upper(): f"[^{_CLASSES[short]}]" for short in (r"\d", r"\w", r"\s")},
    "(?:": "(",
}
_TOKEN = re.compile(r"\\.|\(\?:|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]")


def globs_in(written: str) -> list[str]:
    """With `{a,b}` spelt out. One that names no folder holds at any depth."""
    pieces = re.split(r"\{([^{}]*,[^{}]*)\}", written.removeprefix("./"))
    choices = [piece.split(",") if place % 2 else [piece] for place, piece in enumerate(pieces)]
    if math.prod(map(len, choices)) > _MOST_GLOBS:
        raise RoostError(f"A glob can have at most {_MOST_GLOBS} alternatives.")
    return [glob if "/" in glob else f"**/{glob}" for glob in map("".join, product(*choices))]


def fits(path: str, glob: str) -> bool:
    """As in Git, `**` is any number of folders, or none. `PurePath.match` takes it for exactly one."""
    names = path.split("/")
    reached = [0]
    for part in glob.split("/"):
        if part == "**" and reached:
            reached = list(range(reached[0], len(names) + 1))
        else:
            reached = [at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)]
    return len(names) in reached


def as_posix(expression: str) -> str:
    """POSIX reads Perl's `\\d` as the letter d, and not every Git is built with Perl's expressions."""

    def translated(token: re.Match[str]) -> str:
        if token[0].startswith("["):
            return re.sub(r"\\.", lambda short: _CLASSES.get(short[0], short[0]), token[0])
        return _OUTSIDE_BRACKETS.get(token[0], token[0])

    return _TOKEN.sub(translated, expression)
