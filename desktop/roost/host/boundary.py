"""Whether a path lies beyond a chat's folder. It looks at a bounded number of paths on the disk."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from roost.host.commands.paths import PathUse, Use, paths_used
from roost.model import limits
from roost.model.decisions import Request, RequestKind, Surroundings
from roost.model.text import moved_path

_LISTED = 50


def reach_of(
    request: Request,
    folder: str,
    checkout_of: Callable[[Path], Path],
    projects: Iterable[str] = (),
    worktrees: Iterable[str] = (),
) -> tuple[str, ...]:
    """What it may write beyond the folder. The checkouts of the folder's own repository are known anyway."""
    if not request.kind.may_write:
        return ()
    boundary = _Boundary(folder, checkout_of, projects, worktrees, request.surroundings)
    uses = list(_uses(request, request.folder or folder, boundary.landmarks))
    acting = [each for each in uses if each.use is not Use.READ]
    acting.sort(key=lambda each: each.use is Use.NAMED)  # the surest get the lookups
    beyond = [each for each in map(boundary.resolved, acting) if boundary.is_outside(each)]
    # In a folder that is flagged as a whole, every word of the command would look like one of its files.
    folders = tuple(f"{each.path}/" for each in beyond if each.use is Use.WORKED_IN)
    flagged = [each.path for each in beyond if not (each.use is Use.NAMED and each.path.startswith(folders))]
    # An agent also stumbles over a path that its command only reads.
    if request.blocked_path and acting:
        blocked = boundary.resolved(PathUse(request.blocked_path, Use.WRITTEN))
        read = (boundary.resolved(each).path for each in uses if each.use is Use.READ)
        if boundary.is_outside(blocked) and blocked.path not in read:
            flagged.append(blocked.path)
    return tuple(dict.fromkeys(flagged))[:_LISTED]


def _uses(request: Request, folder: str, landmarks: Iterable[str]) -> Iterator[PathUse]:
    variables = request.surroundings.variables
    home = {"~": variables.get("HOME", "~")}
    changed = (path for change in request.changes for path in (change.path, change.moved_to) if path)
    for path in chain(request.writes, changed):
        yield PathUse(str(Path(folder, moved_path(path, home) or path)), Use.WRITTEN)
    if request.kind is RequestKind.COMMAND:
        yield from paths_used(request.subject, folder, variables, landmarks)


class _Boundary:
    def __init__(
        self,
        folder: str,
        checkout_of: Callable[[Path], Path],
        projects: Iterable[str],
        worktrees: Iterable[str],
        surroundings: Surroundings,
    ) -> None:
        self._folder = Path(os.path.realpath(folder))
        self._checkout_of = checkout_of
        self._own = self._top(self._folder)
        source = _source(self._own) or self._own
        self._worktrees = set(map(Path, worktrees))
        self._checkouts = {self._own, source, *self._worktrees, *(self._top(Path(each)) for each in projects)}
        self._mounts = surroundings.mounts
        self._lookups = 0
        # Where the project itself lies in a temporary folder, what lies beside it is no scratch.
        temporary = (
            Path(os.path.realpath(each)) for each in ("/tmp", surroundings.variables.get("TMPDIR")) if each
        )
        self._scratch = [each for each in temporary if not source.is_relative_to(each)]

    @property
    def landmarks(self) -> list[str]:
        return [*map(str, self._checkouts), *self._mounts]

    def resolved(self, used: PathUse) -> PathUse:
        path = used.path.replace("\0", "")
        if not any(Path(path).is_relative_to(ours) for ours in self._mounts.values()):
            path = moved_path(path, self._mounts) or path
        self._lookups += 1
        if self._lookups <= limits.RESOLVED_PATHS:
            with suppress(OSError, UnicodeError):
                path = os.path.realpath(path)
        return PathUse(os.path.normpath(path), used.use)

    def is_outside(self, used: PathUse) -> bool:
        path = Path(used.path)
        for folder in (path, *path.parents):  # the deepest decides, since one may lie within another
            if folder == self._folder:
                return False
            if folder == self._own:
                return used.use is not Use.NAMED
            if folder in self._worktrees:
                return True
        if not self._checkouts.isdisjoint((path, *path.parents)):
            return True
        if self._lookups <= limits.RESOLVED_PATHS and _source(self._top(path)) in self._checkouts:
            return True
        return used.use is not Use.NAMED and not any(map(path.is_relative_to, self._scratch))

    def _top(self, path: Path) -> Path:
        try:
            return self._checkout_of(path)
        except OSError:
            return path


def _source(top: Path) -> Path | None:
    """The main checkout of a linked worktree."""
    with suppress(OSError, ValueError):
        if (link := top / ".git").is_file():
            with link.open("rb") as text:
                data = top / os.fsdecode(text.readline(8192)).strip().removeprefix("gitdir: ")
            return next(
                (each.parent for each in Path(os.path.realpath(data)).parents if each.name == ".git"), None
            )
    return None
