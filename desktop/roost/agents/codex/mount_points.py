"""Codex's sandbox makes an empty folder for each name that it protects, and leaves them if it is stopped."""

from contextlib import suppress
from pathlib import Path

_PROTECTED = (".git", ".codex", ".agents", ".aws")


def absent_in(folder: str) -> list[Path]:
    return [path for name in _PROTECTED if not (path := Path(folder, name)).exists()]


def remove_if_empty(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.rmdir()
