"""A project's `.roost.toml`."""

from pathlib import Path

from roost.model.worktrees import ProjectCommand


def commands_of(folder: Path) -> list[ProjectCommand]:
    """Those of the nearest file, from this folder up to the top of its checkout."""
    return []
