"""Editor windows that are connected through the bridge, and what they show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Protocol

from roost.model import limits


@dataclass(frozen=True)
class Range:
    """Lines and columns count from 1, columns in code points. The end is just after the last character."""

    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def lines(self) -> str:
        last = self.end_line - (self.end_column == 1)
        return f"{self.line}-{last}" if last > self.line else str(self.line)

    def __str__(self) -> str:
        return f"{self.line}:{self.column}-{self.end_line}:{self.end_column}"


@dataclass(frozen=True)
class EditorWindow:
    """Every path is full and has no link in it. None of this is the text of a file."""

    name: str
    roots: tuple[str, ...] = ()
    active_file: str | None = None
    selection: Range | None = None
    open_files: tuple[str, ...] = ()
    unsaved_files: tuple[str, ...] = ()
    focused_at: float = 0


@dataclass(frozen=True)
class EditorContext:
    """What one window shows of a chat's folder, with paths from that folder."""

    folder: str
    root: str
    active_file: str | None = None
    selection: Range | None = None
    open_files: tuple[str, ...] = ()
    unsaved_files: tuple[str, ...] = ()

    def describe(self) -> str:
        facts = {
            "Workspace root": self.root,
            "Active file": self.active_file,
            "Selected range": self.selection,
            "Open files": listed(self.open_files),
            "Files with unsaved changes": listed(self.unsaved_files),
        }
        lines = (f"- {name}: {fact}" for name, fact in facts.items() if fact)
        return "\n".join(["The user's editor, which may have nothing to do with the request:", *lines])


class Buffers(Protocol):
    """The text that editors hold and the disk does not. Paths are full and have no link in them."""

    @property
    def windows(self) -> tuple[EditorWindow, ...]: ...

    async def read(self, path: str) -> str | None:
        """None unless an editor has unsaved changes to the file, and answers."""

    async def edit(self, path: str, before: str, after: str) -> bool:
        """Make an edit that the editor can undo. False if no editor has the file open, or none answers.

        Raises RoostError if the text there is no longer `before`.
        """


def window_on(folder: str, windows: Iterable[EditorWindow]) -> EditorWindow | None:
    """One that has exactly this folder before one that overlaps it, and then the last used."""
    matching = (window for window in windows if _root_at(folder, window))
    return max(matching, key=lambda window: (folder in window.roots, window.focused_at), default=None)


def context_of(folder: str, windows: Iterable[EditorWindow]) -> EditorContext | None:
    if not (window := window_on(folder, windows)):
        return None
    active = next(iter(_inside(folder, filter(None, [window.active_file]))), None)
    return EditorContext(
        *(folder, _root_at(folder, window), active, window.selection if active else None),
        *(_inside(folder, window.open_files), _inside(folder, window.unsaved_files)),
    )


def unsaved_in(folder: str, windows: Iterable[EditorWindow]) -> tuple[str, ...]:
    return _inside(folder, dict.fromkeys(path for window in windows for path in window.unsaved_files))


def unsaved_warning(files: Sequence[str]) -> str:
    return f"Unsaved in your editor: {listed(files, 3)}. The agent may see, and change, only what is on disk."


def listed(files: Sequence[str], most: int = limits.CONTEXT_FILES) -> str:
    return ", ".join(files[:most]) + f" and {len(files) - most} more" * (len(files) > most)


def _root_at(folder: str, window: EditorWindow) -> str:
    overlapping = (
        root
        for root in window.roots
        if PurePath(folder).is_relative_to(root) or PurePath(root).is_relative_to(folder)
    )
    return folder if folder in window.roots else next(overlapping, "")


def _inside(folder: str, paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(
        str(path.relative_to(folder)) for path in map(PurePath, paths) if path.is_relative_to(folder)
    )
