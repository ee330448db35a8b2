"""What a checkout held that its checkpoint's tree does not. Whatever is in neither was absent."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from roost.workspace.ancestry import folders_above


@dataclass
class Notes:
    unrecorded: set[str] = field(default_factory=set)  # files and whole folders, for whatever reason
    # Those of them that a user would expect to be recorded, each with a stamp that changes when it does.
    left_out: dict[str, str] = field(default_factory=dict)
    empty_folders: set[str] = field(default_factory=set)
    stamps: set[str] = field(default_factory=set)  # of the unrecorded, to know them under another name

    @classmethod
    def decoded(cls, blob: bytes) -> "Notes":
        unrecorded, left_out, empty_folders, stamps = json.loads(blob)
        return cls(set(unrecorded), left_out, set(empty_folders), set(stamps))

    def encoded(self) -> bytes:
        parts = [sorted(self.unrecorded), self.left_out, sorted(self.empty_folders), sorted(self.stamps)]
        return json.dumps(parts, sort_keys=True).encode()

    def leave_out(self, path: str, stamp: str = "") -> None:
        self.unrecorded.add(path)
        self.left_out[path] = stamp

    def covers(self, path: str) -> bool:
        return path in self.unrecorded or not self.unrecorded.isdisjoint(folders_above(path))


def stamp_of(top: Path, path: str) -> str:
    """It stays the same when the file is moved, and not when it is written. Empty if there is none."""
    try:
        about = os.lstat(f"{top}/{path}")
    except OSError:
        return ""
    return f"{about.st_ino} {about.st_size} {about.st_mtime_ns}"
