"""Translates paths between this computer and a container, so that no adapter has to know of one."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

from roost.model.text import moved_path

# Only what is named as a path: a command or a diff must stay exactly what the agent wrote.
_NAMES_A_PATH = re.compile(r"(paths?|cwds?|roots?|directory|directories|uri)$", re.IGNORECASE)
_IS_A_LINK = re.compile(
    r"(?<=\]\(<)/[^\n>]+|(?P<address>(?<=\]\()/[^\s)]+)"
    r"|(?<=`)/[^\n`:]+:\d|(?P<bare>(?<![\w./:-])/[^\s:`'\")]+:\d+(?:[:-]\d+)?)"
)


class PathMap:
    def __init__(self, inside_by_folder: Mapping[str, str]) -> None:
        self._inward = {
            str(PurePosixPath(ours)): str(PurePosixPath(its)) for ours, its in inside_by_folder.items()
        }
        self._outward = {its: ours for ours, its in self._inward.items()}

    @property
    def mounts(self) -> dict[str, str]:
        """Each folder of the container, and the one here that it shows."""
        return dict(self._outward)

    def inside(self, path: str) -> str | None:
        return moved_path(path, self._inward)

    def relinked(self, markdown: str) -> str:
        """With its file links leading here. Any other path may be a part of code, and stays."""

        def relink(found: re.Match[str]) -> str:
            moved = moved_path(found[0], self._outward) or found[0]
            if " " not in moved or not found.lastgroup:
                return moved
            return f"<{moved}>" if found["address"] else f"`{moved}`"  # or the link would end at the space

        return _IS_A_LINK.sub(relink, markdown) if self._outward else markdown

    def inward(self, message: Any) -> Any:
        return _translated(message, self._inward) if self._inward else message

    def outward(self, message: Any) -> Any:
        return _translated(message, self._outward) if self._outward else message


def _translated(value: Any, folders: Mapping[str, str], is_path: bool = False) -> Any:
    match value:
        case dict():
            return {
                name: _translated(each, folders, bool(_NAMES_A_PATH.search(name)))
                for name, each in value.items()
            }
        case list() | tuple():
            return [_translated(each, folders, is_path) for each in value]
        case str() if is_path and value.startswith("file://"):
            moved = moved_path(unquote(value.removeprefix("file://")), folders)
            return f"file://{quote(moved)}" if moved else value
        case str() if is_path:
            return moved_path(value, folders) or value
    return value
