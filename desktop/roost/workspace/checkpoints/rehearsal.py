"""A checkout as the agent's actions alone would have left it. No file is read or written."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from roost.model.items import FileChange
from roost.workspace.ancestry import folders_above, folders_of
from roost.workspace.checkpoints.objects import FILE, LINK, Version

Rewrite = Callable[[str], Collection[str]]  # gives each text that may result


@dataclass(frozen=True)
class Recipe:
    """For one file's contents."""

    blob: str | None = None  # what it starts from
    mode: str = FILE
    steps: tuple[FileChange | Rewrite, ...] = ()

    def then(self, step: FileChange | Rewrite) -> "Recipe":
        return replace(self, steps=(*self.steps, step))


class Rehearsal:
    """Its paths are from the checkout's top."""

    def __init__(self, top: Path, before: Mapping[str, Version]) -> None:
        self.files = {path: Recipe(each.blob, each.mode) for path, each in before.items()}
        self.folders = folders_of(before) | {"."}
        self.touched_at: dict[str, float] = {}
        self.now = 0.0  # the end of the action that is being followed
        self._top = os.path.realpath(top)

    def name_of(self, path: Path, *, through_link: bool = False) -> str:
        with suppress(OSError, ValueError):
            real = os.path.realpath(path) if through_link else Path(os.path.realpath(path.parent), path.name)
            return os.path.relpath(real, self._top)
        return ""

    def matching(self, pattern: str) -> list[str]:
        if pattern in self.files or not re.search(r"[*?[]", pattern):
            return [pattern]
        parts = pattern.split("/")
        return [
            path
            for path in (*self.files, *self.folders)
            if path.count("/") == len(parts) - 1 and all(map(_fits, path.split("/"), parts))
        ]

    def put(self, path: str, recipe: Recipe) -> None:
        self.files[path], self.touched_at[path] = recipe, self.now
        self.folders.update(folders_above(path))

    def rewrite(self, path: str, step: FileChange | Rewrite) -> None:
        self.put(path, self.files.get(path, Recipe()).then(step))

    def link(self, path: str, target: str) -> None:
        self.put(path, Recipe(mode=LINK).then(lambda _: {target}))

    def copy(self, source: str, target: str) -> None:
        for path in self.within(source):
            self.put(target + path.removeprefix(source), self.files[path])

    def move(self, source: str, target: str) -> None:
        if source != target:
            self.copy(source, target)
            self.remove(source)

    def remove(self, name: str) -> None:
        for path in self.within(name):
            del self.files[path]
            self.touched_at[path] = self.now
        if name in self.folders:
            self.folders = {each for each in self.folders if not f"{each}/".startswith(f"{name}/")}

    def within(self, name: str) -> list[str]:
        """The file itself, or a folder's files."""
        if name in self.files:
            return [name]
        return [path for path in self.files if path.startswith(f"{name}/")] if name in self.folders else []


def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) and (pattern.startswith(".") or not name.startswith("."))
