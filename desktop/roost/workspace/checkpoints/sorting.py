"""Looks at paths on the disk, and sorts them into those that Git may read and the rest. It blocks."""

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from roost.model import limits
from roost.workspace.checkouts import is_git_data
from roost.workspace.checkpoints.notes import Notes, stamp_of


class Sorting:
    def __init__(self, top: Path) -> None:
        self.notes = Notes()
        self.files: set[str] = set()  # and links
        # Git compares whole seconds, and distrusts only a fresh mtime. These could change again unnoticed.
        self.backdated: set[str] = set()
        self._top = top
        self._real_folders = {"": True}

    def take(self, paths: Iterable[str]) -> list[str]:
        """Gives those that are folders."""
        folders = []
        for path in paths:
            full = f"{self._top}/{path}"
            try:
                about = os.lstat(full) if self._is_real_folder(path.rpartition("/")[0]) else None
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                self.notes.leave_out(path)
                continue
            if not about:
                continue
            if stat.S_ISDIR(about.st_mode):
                folders.append(path)
            elif stat.S_ISLNK(about.st_mode):
                self.files.add(path)
            elif not stat.S_ISREG(about.st_mode):
                self.notes.unrecorded.add(path)
            elif about.st_size > limits.CHECKPOINT_FILE_BYTES or not os.access(full, os.R_OK):
                self.notes.leave_out(path, stamp_of(self._top, path))
            else:
                self.files.add(path)
                if about.st_ctime > time.time() - 1 and int(about.st_mtime) < int(about.st_ctime):
                    self.backdated.add(path)
        return folders

    def inside(self, folders: Iterable[str]) -> list[str]:
        found: list[str] = []
        for folder in filter(self._is_real_folder, folders):
            try:
                names = [each.name for each in (self._top / folder).iterdir()]
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                self.notes.leave_out(folder)
                continue
            found += (f"{folder}/{name}" for name in names if name != ".git")
            if not names:
                self.notes.empty_folders.add(folder)
        return found

    def leave_out_repositories(self, folders: Iterable[str]) -> None:
        for folder in filter(self._is_real_folder, folders):
            with suppress(OSError):
                if is_git_data(self._top / folder / ".git"):
                    self.notes.leave_out(folder)

    def reachable(self, paths: Iterable[str]) -> list[str]:
        """Those that are there, and not by way of a link."""
        return [
            path
            for path in paths
            if self._is_real_folder(path.rpartition("/")[0]) and os.path.lexists(f"{self._top}/{path}")
        ]

    def _is_real_folder(self, folder: str) -> bool:
        if folder not in self._real_folders:
            self._real_folders[folder] = self._is_real_folder(folder.rpartition("/")[0])
            with suppress(OSError):
                self._real_folders[folder] &= not (self._top / folder).is_symlink()
        return self._real_folders[folder]
