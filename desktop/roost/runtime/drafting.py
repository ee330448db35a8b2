"""What a prompt is written with: drafts, attachments, file names and templates."""

import asyncio
import heapq
import time
from pathlib import Path

from roost.model.chats import Prompt
from roost.model.items import Attachment
from roost.model.operations.writing import (
    Attach,
    CompleteFile,
    EraseDraft,
    ListTemplates,
    ReadDraft,
    SaveDraft,
    Templates,
    is_private_draft,
)
from roost.model.text import match_rank
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.templates import read_templates
from roost.store import database, queries
from roost.store.changes import Draft
from roost.workspace.checkouts import files_of

_LISTING_SECONDS = 10  # long enough to serve every keystroke of one @name
_SUGGESTIONS = 30


class Drafting:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._snapshots = parts.store.snapshots
        self._in_order = asyncio.Lock()  # or a save could overtake one that has files to copy
        self._listing: tuple[str, float, list[str]] = ("", 0, [])
        self._listing_in_use = asyncio.Lock()

    async def remove_unused_attachments(self) -> None:
        await self._snapshots.remove_unused()

    @handles
    async def _read(self, read: ReadDraft) -> Prompt:
        async with self._in_order:
            await self._parts.journal.settled()
            return await self._parts.store.read(queries.draft, read.key)

    @handles
    async def _save(self, save: SaveDraft) -> None:
        async with self._in_order:
            prompt = await self._snapshots.placed(save.prompt, is_private=self._is_private(save.key))
            await self._parts.journal.commit(Draft(save.key, prompt))
            await self._snapshots.release(prompt)

    @handles
    async def _erase(self, erase: EraseDraft) -> None:
        await self._save(SaveDraft(erase.key, Prompt()))
        await self._snapshots.remove_unused()
        if not self._is_private(erase.key):
            await self._parts.store.run(database.erase_old_drafts)

    @handles
    async def _attach(self, attach: Attach) -> Attachment:
        return await self._snapshots.take(Path(attach.path), attach.content, is_private=attach.private)

    @handles
    async def _complete_file(self, complete: CompleteFile) -> list[str]:
        async with self._listing_in_use:
            folder, listed_at, files = self._listing
            if folder != complete.folder or time.monotonic() - listed_at > _LISTING_SECONDS:
                _, trusted = await self._parts.projects.require(complete.folder)
                files = await files_of(trusted, self._parts.launcher)
                self._listing = (complete.folder, time.monotonic(), files)
        return await asyncio.to_thread(_best_files, files, complete.text)

    @handles
    async def _templates(self, _: ListTemplates) -> Templates:
        return await asyncio.to_thread(read_templates, self._parts.folders.config / "templates")

    def _is_private(self, key: str) -> bool:
        chats = self._parts.chats
        return chats[key].is_private if key in chats else is_private_draft(key)


def _best_files(files: list[str], text: str) -> list[str]:
    ranked = (
        (match_rank(text, path.rpartition("/")[2]) or rank + 3, len(path), path)
        for path in files
        if (rank := match_rank(text, path))
    )
    return [path for *_, path in heapq.nsmallest(_SUGGESTIONS, ranked)]
