"""A file as the user has it now: in their editor if it has unsaved changes there, otherwise on the disk."""

import asyncio
import hashlib
from dataclasses import dataclass
from pathlib import Path

from roost.agents.builtin.workplace import Workplace
from roost.model.errors import RoostError
from roost.workspace.edits import content_of
from roost.workspace.line_ends import plain


@dataclass(frozen=True)
class Current:
    file: Path
    on_disk: bytes | None
    unsaved: str | None

    @property
    def exists(self) -> bool:
        return self.on_disk is not None or self.unsaved is not None

    @property
    def is_text(self) -> bool:
        content = self.on_disk or b""
        return self.unsaved is not None or (
            b"\0" not in content and content.decode(errors="ignore").encode() == content
        )

    @property
    def written(self) -> str:
        """With its own line ends and byte order mark."""
        if not self.is_text:
            raise RoostError(f"{self.file.name} is not UTF-8 text.")
        return (self.on_disk or b"").decode() if self.unsaved is None else self.unsaved

    @property
    def text(self) -> str:
        return plain(self.written)

    @property
    def version(self) -> str:
        return version_of(self.text) if self.is_text else hashlib.sha256(self.on_disk or b"").hexdigest()


async def current(place: Workplace, file: Path) -> Current:
    return Current(file, await asyncio.to_thread(content_of, file), await place.unsaved_text(str(file)))


def version_of(text: str) -> str:
    """Of plain text, so that saving a file in the editor is no change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
