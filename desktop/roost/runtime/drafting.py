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
    ListTemplates,
    ReadDraft,
    SaveDraft,
    Templates,
)
from roost.model.text import match_rank
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.templates import read_templates
from roost.store import attachments, queries
from roost.store.changes import Draft
from roost.workspace.checkouts import files_of

_LISTING_SECONDS = 10  # long enough to serve every keystroke of one @name
_SUGGESTIONS = 30


class Drafting:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._snapshots = parts.folders.data / "attachments"
        self._not_yet_in_a_draft: set[str] = set()
        self._snapshots_in_use = asyncio.Lock()
        self._listing: tuple[str, float, list[str]] = ("", 0, [])
        self._listing_in_use = asyncio.Lock()

    async def remove_unused_attachments(self) -> None:
        async with self._snapshots_in_use:
            kept = set(self._not_yet_in_a_draft)
            kept.update(*await self._parts.store.read_both(queries.attachment_paths))
            await asyncio.to_thread(attachments.remove_all_but, self._snapshots, kept)

    @handles
    async def _read(self, read: ReadDraft) -> Prompt:
        await self._parts.journal.settled()
        return await self._parts.store.read(queries.draft, read.key)

    @handles
    async def _save(self, save: SaveDraft) -> None:
        await self._parts.journal.commit(Draft(save.key, save.prompt))
        self._not_yet_in_a_draft -= {attachment.path for attachment in save.prompt.attachments}

    @handles
    async def _attach(self, attach: Attach) -> Attachment:
        async with self._snapshots_in_use:
            taken = await asyncio.to_thread(
                attachments.snapshot, self._snapshots, Path(attach.path), attach.content
            )
            self._not_yet_in_a_draft.add(taken.path)
        return taken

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


def _best_files(files: list[str], text: str) -> list[str]:
    ranked = (
        (match_rank(text, path.rpartition("/")[2]) or rank + 3, len(path), path)
        for path in files
        if (rank := match_rank(text, path))
    )
    return [path for *_, path in heapq.nsmallest(_SUGGESTIONS, ranked)]
