"""Which source files a root has, and which of them may have changed since the last look."""

import os
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from roost.knowledge.graph.ignoring import RULES_FILE, Rules, outer_files, outer_rules
from roost.knowledge.graph.languages import language_of
from roost.knowledge.graph.watching import Watch
from roost.model import limits
from roost.model.errors import Code, RoostError
from roost.workspace.checkouts import checkout_of, is_git_data
from roost.workspace.git import shown

UNSURE = 0  # the stamp of a file so new that another edit could leave its times as they are
_COARSEST_TICK_NANOSECONDS = 2 * 10**9
_GIT_DATA = (".git", ".git/")


@dataclass(frozen=True)
class Findings:
    stamps: dict[str, int | None]  # None for a file that is gone
    is_everything: bool


class Survey:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._watch = Watch()
        self._rules: dict[str, Rules] = {}  # of each folder that is looked into
        self._sources: set[str] = set()
        self._linked: set[str] = set()  # files that can be written under a name that is not watched
        self._outer_files: list[Path] = []
        self._surroundings: list[object] = []  # empty until a walk has ended

    @property
    def is_watched(self) -> bool:
        return self._watch.is_complete

    def look(self) -> Findings:
        paths = self._changed() if self._surroundings == self._surroundings_now() else None
        if paths is None or len(self._sources) + len(paths - self._sources) > limits.GRAPH_FILES:
            return Findings(self._walk(), is_everything=True)
        stamps = {shown(path): self._stamp(path) for path in paths | self._linked}
        self._sources.update(paths)  # one that is gone still counts, until the next walk
        return Findings(stamps, is_everything=False)

    def forget(self) -> None:
        """The next look is at everything."""
        self._surroundings = []

    def close(self) -> None:
        self._watch.close()

    def _changed(self) -> set[str] | None:
        if (changes := self._watch.changes()) is None:
            return None
        paths = set()
        for folder, name in changes:
            if name == RULES_FILE or name in _GIT_DATA:
                return None
            is_folder = name.endswith("/")
            rules = self._rules.get(folder)
            if rules and (is_folder or language_of(name)) and not rules.ignores(folder + name):
                if is_folder:
                    return None
                paths.add(folder + name)
        return paths

    def _walk(self) -> dict[str, int | None]:
        self._watch.close()
        self._watch, self._rules, self._linked, self._surroundings = Watch(), {}, set(), []
        self._outer_files = [file for file, _ in outer_files(self._root)]
        surroundings, is_in_git = self._surroundings_now(), is_git_data(checkout_of(self._root) / ".git")
        stamps: dict[str, int | None] = {}
        waiting = [("", outer_rules(self._root))]
        while waiting:
            folder, rules = waiting.pop()
            entries = self._entries(folder)
            if folder and is_in_git and ".git" in entries:
                continue  # a submodule, a worktree or a clone, which has an index of its own
            if RULES_FILE in entries:
                rules = rules.with_file(self._root / folder / RULES_FILE, rules.lead + folder)
            self._rules[folder] = rules
            for name, is_folder in entries.items():
                path = folder + name
                if is_folder and name != ".git" and not rules.ignores(f"{path}/"):
                    waiting.append((f"{path}/", rules))
                elif not is_folder and language_of(name) and not rules.ignores(path):
                    stamps[shown(path)] = self._stamp(path)
            if len(stamps) > limits.GRAPH_FILES:
                said = f"{self._root} has over {limits.GRAPH_FILES:,} source files."
                raise RoostError(f"{said} Leave some out in {RULES_FILE}.", code=Code.LIMIT)
        self._surroundings, self._sources = surroundings, set(stamps)
        return stamps

    def _entries(self, folder: str) -> dict[str, bool]:
        """Each name, and whether it is a real folder."""
        path = f"{self._root}/{folder}"
        if not os.access(path, os.R_OK | os.X_OK):
            return {}  # its parent's watch tells when that changes
        self._watch.add(path, folder)  # first, so that no file comes unseen between the two
        try:
            with os.scandir(path) as entries:
                found = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except OSError:
            return {}
        if ".git" in found and not is_git_data(Path(path, ".git")):
            del found[".git"]
        return found

    def _stamp(self, path: str) -> int | None:
        try:
            found = os.lstat(f"{self._root}/{path}")
        except OSError:
            return None
        if not stat.S_ISREG(found.st_mode):
            return None
        if found.st_nlink > 1:
            self._linked.add(path)
        is_new = time.time_ns() - found.st_ctime_ns < _COARSEST_TICK_NANOSECONDS
        return UNSURE if is_new else hash((found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))

    def _surroundings_now(self) -> list[object]:
        """What no watch covers: the root's identity, and the rules from outside it."""
        found = self._root.stat()
        return [found.st_dev, found.st_ino, *map(_bytes_of, self._outer_files)]


def _bytes_of(file: Path) -> bytes | None:
    try:
        return file.read_bytes() if file.is_file() else None
    except OSError:
        return None
