"""A new record from what somebody gave."""

import os
import time
from pathlib import PurePath

from roost.model.chats import new_id
from roost.model.errors import RoostError
from roost.model.memory import WRITTEN_KINDS, Memory, MemoryKind, Scope, Source
from roost.model.text import printable


def written(kind: str, text: str, scope: Scope, source: Source) -> Memory:
    return Memory(new_id(), written_kind(kind), tidy(text), scope, source, time.time())


def written_kind(kind: str) -> MemoryKind:
    if kind not in WRITTEN_KINDS:
        raise RoostError(f"A record's kind is one of: {', '.join(WRITTEN_KINDS)}.")
    return MemoryKind(kind)


def tidy(text: str) -> str:
    return printable(text.encode(errors="replace").decode()).strip()


def file_in(path: str | None, project: str | None) -> str | None:
    """From the project's folder."""
    if not path or not (path := tidy(path)):
        return None
    if not project:
        raise RoostError("A record that holds everywhere cannot be tied to a file.")
    full = PurePath(os.path.normpath(PurePath(project, path)))
    if PurePath(project) not in full.parents or "\n" in path:
        raise RoostError("A record can be tied only to a file inside its project.")
    return str(full.relative_to(project))
