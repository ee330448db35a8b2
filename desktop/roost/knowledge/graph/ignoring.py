"""Git's rules for ignoring files, applied folder by folder. They need no repository."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from roost.knowledge.graph.texts import Skipped, read_text
from roost.workspace.checkouts import checkout_of, shared_data

RULES_FILE = ".gitignore"


@dataclass(frozen=True)
class Rules:
    """What holds in one folder. Paths are from the root, and a folder's ends with a slash."""

    lead: str  # the root, from the top of its checkout
    layers: tuple[tuple[int, GitIgnoreSpec], ...] = ()  # nearest first, with the length of its folder's path

    def with_file(self, file: Path, folder: str) -> "Rules":
        """`folder` is where its rules start, from the top of the checkout."""
        try:
            lines = read_text(str(file)).decode().split("\n")
        except Skipped:
            return self
        spec = GitIgnoreSpec([])
        for line in lines:
            with suppress(ValueError):  # Git passes over a malformed pattern too
                spec += GitIgnoreSpec.from_lines([line])
        return Rules(self.lead, ((len(folder), spec), *self.layers))

    def ignores(self, path: str) -> bool:
        for skipped, spec in self.layers:
            if (verdict := spec.check_file((self.lead + path)[skipped:]).include) is not None:
                return verdict
        return False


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
