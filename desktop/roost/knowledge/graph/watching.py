"""Linux's inotify, read only on demand.

The kernel queues an event before the write that caused it returns. So a query that first empties the queue
misses no edit, and nothing has to run in between.
"""

import ctypes
import os
import struct
import sys

_EVENT = struct.Struct("iIII")
# Modified, attributes, closed after writing, moved from, moved to, created, deleted; itself deleted or moved.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_ONLY_A_REAL_FOLDER = 0x01000000 | 0x02000000
_IS_FOLDER = 0x40000000
# On any other, such as NFS or FUSE, files can change without this kernel's knowledge.
_LOCAL_FILE_SYSTEMS = {
    0xEF53: "ext4",
    0x58465342: "XFS",
    0x9123683E: "Btrfs",
    0x2FC12FC1: "ZFS",
    0xF2F52010: "F2FS",
    0xCA451A4E: "bcachefs",
    0x01021994: "tmpfs",
    0x794C7630: "OverlayFS",
}
_libc = ctypes.CDLL(None)


class Watch:
    def __init__(self) -> None:
        self._descriptor = (
            _libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if sys.platform == "linux" else -1
        )
        self._folders: dict[int, str] = {}

    @property
    def is_complete(self) -> bool:
        return self._descriptor >= 0

    def add(self, path: str, folder: str) -> None:
        """Changes are told under the name `folder`. One that cannot be watched ends the whole watch."""
        if not self.is_complete:
            return
        encoded, about = os.fsencode(path), (ctypes.c_ulong * 32)()
        is_local = _libc.statfs(encoded, about) == 0 and about[0] in _LOCAL_FILE_SYSTEMS
        mask = _CHANGES | _ONLY_A_REAL_FOLDER
        if is_local and (number := _libc.inotify_add_watch(self._descriptor, encoded, mask)) >= 0:
            self._folders[number] = folder
        else:
            self.close()

    def changes(self) -> set[tuple[str, str]] | None:
        """Folders and names in them, a folder's with a slash. None if anything at all may have changed."""
        found: set[tuple[str, str]] = set()
        while self.is_complete:
            try:
                events = os.read(self._descriptor, 1 << 16)
            except BlockingIOError:
                return found
            at = 0
            while at < len(events):
                number, mask, _, length = _EVENT.unpack_from(events, at)
                at += _EVENT.size + length
                if not length:  # the queue overflowed, or a watched folder itself changed
                    return None
                name = os.fsdecode(events[at - length : at].rstrip(b"\0"))
                found.add((self._folders[number], f"{name}/" if mask & _IS_FOLDER else name))
        return None

    def close(self) -> None:
        if self.is_complete:
            os.close(self._descriptor)
            self._descriptor = -1
