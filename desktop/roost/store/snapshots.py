"""Where the snapshots of attached files lie: in the data folder, or for a private chat outside it."""

import asyncio
import hashlib
import os
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from roost.host.folders import SHORT_FOLDER, make_private
from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.items import Attachment
from roost.store import attachments


class Snapshots:
    """A snapshot keeps its id in both folders, so a path into either finds it."""

    def __init__(self, data: Path, in_use: Callable[[], Awaitable[list[set[str]]]]) -> None:
        """`in_use` gives the paths that the database on disk refers to, and then the one in memory."""
        self._lasting = data / "attachments"
        self._passing = passing_folder(data)
        self._in_use = in_use
        self._loose: set[str] = set()  # no stored row refers to these yet
        self._copied: set[str] = set()  # loose ones whose original is still in the other folder
        self._changing = asyncio.Lock()

    async def take(self, file: Path, content: bytes | None, *, is_private: bool) -> Attachment:
        async with self._changing:
            taken = await asyncio.to_thread(
                lambda: attachments.snapshot(self._ready(is_private), file, content)
            )
            self._loose.add(taken.path)
        return taken

    async def placed(self, prompt: Prompt, *, is_private: bool) -> Prompt:
        """With its snapshots in the folder for such a chat. Once it is stored, `release` it."""
        if not prompt.attachments:
            return prompt
        async with self._changing:
            found = [await asyncio.to_thread(self._place, each, is_private) for each in prompt.attachments]
        return replace(prompt, attachments=tuple(found))

    async def release(self, stored: Prompt) -> None:
        """From now on, only the rows that refer to its snapshots keep them."""
        if not stored.attachments:
            return
        paths = {each.path for each in stored.attachments}
        ids = set(map(attachments.id_of, paths))
        async with self._changing:
            self._loose = {path for path in self._loose if attachments.id_of(path) not in ids}
            was_copied = not self._copied.isdisjoint(paths)
            self._copied.difference_update(paths)
        if was_copied:
            await self.remove_unused()

    async def remove_unused(self) -> None:
        async with self._changing:
            on_disk, *in_memory = await self._in_use()
            for folder, used in ((self._lasting, on_disk), (self._passing, set[str]().union(*in_memory))):
                loose = [path for path in self._loose if Path(path).is_relative_to(folder)]
                await asyncio.to_thread(attachments.remove_all_but, folder, [*used, *loose])

    async def remove_private(self) -> None:
        await asyncio.to_thread(shutil.rmtree, self._passing, ignore_errors=True)

    def _place(self, attachment: Attachment, is_private: bool) -> Attachment:
        if not (snapshot_id := attachments.id_of(attachment.path)):
            return attachment
        name = Path(snapshot_id, Path(attachment.path).name)
        own, other = (self._passing, self._lasting) if is_private else (self._lasting, self._passing)
        if not _is_file(own / name):
            if not _is_file(other / name):
                return attachment
            try:
                (self._ready(is_private) / snapshot_id).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(other / name, own / name)
            except OSError as error:
                shutil.rmtree(own / snapshot_id, ignore_errors=True)
                raise RoostError(f"{attachment.name} cannot be attached: {error.strerror}.") from error
            self._loose.add(str(own / name))
            self._copied.add(str(own / name))
        return replace(attachment, path=str(own / name))

    def _ready(self, is_private: bool) -> Path:
        if not is_private:
            return self._lasting
        make_private(self._passing.parent)
        return make_private(self._passing)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - a client chooses the name, and pathlib raises on a long one


def passing_folder(data: Path) -> Path:
    """An agent opens an attachment by its path, so even a private one has to be a file.

    No variable has a say in the place, or the next start might not find what a crash has left.
    """
    in_memory = Path(f"/run/user/{os.getuid()}")
    parent = in_memory / "roost" if os.access(in_memory, os.W_OK) else SHORT_FOLDER
    return parent / f"private-{hashlib.sha256(bytes(data)).hexdigest()[:16]}"
