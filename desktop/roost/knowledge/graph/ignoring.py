"""Git's rules for ignoring files, applied folder by folder. They need no repository."""

import re
from dataclasses import dataclass
from fnmatch import translate
from pathlib import Path

from roost.knowledge.graph.texts import Skipped, read_text
from roost.workspace.checkouts import checkout_of, shared_data
from roost.workspace.patterns import fits

RULES_FILE = ".gitignore"
_UNLIKE_FNMATCH = re.compile(r"\\(.)|\[\^| +$")


class _Pattern:
    """It matches a path itself, never what is below it. Libraries do both, which misreads `!folder/`."""

    def __init__(self, line: str) -> None:
        self.ignores = not line.startswith("!")
        glob = _UNLIKE_FNMATCH.sub(_as_fnmatch, line.removeprefix("!"))
        self.needs_a_folder = glob.endswith("/")
        glob = glob.removesuffix("/")
        glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
        self.glob = f"{glob}/*" if glob.endswith("/**") else glob
        self.name = re.compile(translate(self.glob.rpartition("/")[2]))


class _File:
    def __init__(self, text: str, folder: str) -> None:
        self._folder = folder
        self._patterns = [_Pattern(line) for line in reversed(text.split("\n")) if line and line[0] != "#"]
        self._any_name = re.compile("|".join(each.name.pattern for each in self._patterns))

    def verdict(self, path: str, name: str, is_folder: bool) -> bool | None:
        for each in self._patterns if self._any_name.match(name) else ():
            may_fit = (is_folder or not each.needs_a_folder) and each.name.match(name)
            if may_fit and fits(path.removeprefix(self._folder), each.glob):
                return each.ignores
        return None


@dataclass(frozen=True)
class Rules:
    """What holds in one folder."""

    lead: str  # the root, from the top of its checkout
    files: tuple[_File, ...] = ()  # nearest first

    def with_file(self, file: Path, folder: str) -> "Rules":
        """`folder` is where its rules start, from the top of the checkout."""
        try:
            return Rules(self.lead, (_File(read_text(str(file)).decode(), folder), *self.files))
        except Skipped:
            return self

    def ignores(self, path: str) -> bool:
        """The path is from the root, and a folder's ends with a slash."""
        path = self.lead + path
        is_folder, path = path.endswith("/"), path.removesuffix("/")
        verdicts = (each.verdict(path, path.rpartition("/")[2], is_folder) for each in self.files)
        return next((each for each in verdicts if each is not None), False)


def outer_files(root: Path) -> list[tuple[Path, str]]:
    """The files outside the root whose rules reach into it, weakest first, each with its folder."""
    top = checkout_of(root)
    data = shared_data(top)
    above = [each for each in reversed(root.parents) if each.is_relative_to(top)]
    files = [(data / "info" / "exclude", "")] if data else []
    return files + [(each / RULES_FILE, _from(top, each)) for each in above]


def outer_rules(root: Path) -> Rules:
    rules = unruled = Rules(_from(checkout_of(root), root))
    for file, folder in outer_files(root):
        rules = rules.with_file(file, folder)
    # A project that its surroundings ignore, as a repository of dotfiles does, is no part of them.
    return unruled if rules.lead and rules.ignores("") else rules


def _from(top: Path, folder: Path) -> str:
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def _as_fnmatch(found: re.Match[str]) -> str:
    if escaped := found[1]:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    return "[!" if found[0] == "[^" else ""
