"""The operations on memory."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

import msgspec

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.memory import DEFAULT_SWITCHES, Memory, Scope, Source, Switches
from roost.model.operations.remembering import (
    ClearMemory,
    CountProposals,
    DismissProposal,
    EditMemory,
    ExportMemory,
    Forget,
    ListMemories,
    PlanArchive,
    ProposeForgetting,
    Recall,
    Remember,
    SetSwitches,
)
from roost.runtime.handlers import handles
from roost.runtime.memory.chat_memory import searched
from roost.runtime.memory.summaries import archive_text
from roost.runtime.memory.writing import file_in, tidy, written, written_kind
from roost.runtime.parts import Parts
from roost.store import memories


class MemoryDesk:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._records = parts.memories.records
        parts.chats.first_switches = self._switches_of

    @handles
    async def _remember(self, wanted: Remember) -> Memory:
        source = Source.AGENT if wanted.by_agent else Source.USER
        memory = written(wanted.kind, wanted.text, wanted.scope, source)
        if wanted.chat:
            of_chat = self._parts.memories.for_chat(wanted.chat)
            return await of_chat.keep(memory, wanted.path, is_unasked=wanted.by_agent)
        if wanted.by_agent or wanted.scope is Scope.CHAT:
            raise RoostError("This record needs a chat.")
        project = None if wanted.scope is Scope.EVERYWHERE else await self._project(wanted.folder)
        return await self._records.add(replace(memory, project=project, path=file_in(wanted.path, project)))

    @handles
    async def _recall(self, recall: Recall) -> list[Memory]:
        if recall.chat:
            of_chat = self._parts.memories.for_chat(recall.chat)
            return await of_chat.search(recall.query, by_agent=recall.by_agent)
        if recall.by_agent:
            raise RoostError("An agent recalls only through its chat.")
        project = await self._project(recall.folder) if recall.folder else None
        found = await searched(self._records, self._parts.store, recall.query, project, None)
        return found[: limits.SEARCH_RESULTS]

    @handles
    async def _list(self, listing: ListMemories) -> list[Memory]:
        if listing.project and listing.project in self._parts.projects:
            with suppress(RoostError):  # a full disk must not hide what there is
                await self._records.detect(listing.project)
        return await self._parts.store.run(memories.listed, listing.words, listing.project, listing.chat)

    @handles
    async def _count_proposals(self, _: CountProposals) -> int:
        return await self._parts.store.run(memories.proposals)

    @handles
    async def _edit(self, edit: EditMemory) -> Memory:
        offered = await self._project(edit.folder) if edit.folder else None

        def edited(old: Memory) -> Memory:
            scope, chats = edit.scope or old.scope, self._parts.chats
            project = None if scope is Scope.EVERYWHERE else old.project or offered
            if scope is Scope.CHAT:
                if not old.chat or old.chat not in chats:
                    raise RoostError("This record came from no chat that is still there.")
                project = chats[old.chat].project
            if scope is Scope.PROJECT and not project:
                raise RoostError("Name the project that this record is for.")
            return replace(
                old,
                text=old.text if edit.text is None else tidy(edit.text),
                kind=written_kind(edit.kind) if edit.kind and edit.kind is not old.kind else old.kind,
                scope=scope,
                project=project,
                path=file_in(old.path if edit.path is None else edit.path, project),
                source=Source.USER,
                author="",
                proposal=None,
                updated_at=time.time(),
            )

        return await self._records.change(edit.memory, edited)

    @handles
    async def _forget(self, forget: Forget) -> None:
        await self._records.remove([await self._records.get(forget.memory)])

    @handles
    async def _propose(self, propose: ProposeForgetting) -> None:
        await self._parts.memories.for_chat(propose.chat).propose_deletion(propose.memory, propose.reason)

    @handles
    async def _dismiss(self, dismiss: DismissProposal) -> None:
        await self._records.change(dismiss.memory, lambda old: replace(old, proposal=None))

    @handles
    async def _clear(self, clear: ClearMemory) -> int:
        if (clear.scope is Scope.EVERYWHERE) == bool(clear.of):
            raise RoostError("Name the chat or the project to clear, or neither to clear everything.")
        doomed = await self._list(ListMemories(chat=clear.of if clear.scope is Scope.CHAT else None))
        if clear.scope is Scope.PROJECT:
            doomed = [each for each in doomed if each.project == clear.of]
        await self._records.remove(doomed)
        return len(doomed)

    @handles
    async def _export(self, export: ExportMemory) -> str:
        found = await self._list(ListMemories("", export.project, export.chat))
        return await asyncio.to_thread(
            lambda: msgspec.json.format(msgspec.json.encode(found)).decode() + "\n"
        )

    @handles
    async def _switch(self, wanted: SetSwitches) -> None:
        parts = self._parts
        given = {"is_isolated": wanted.is_isolated, "reads_memory": wanted.reads_memory}
        changes = {name: value for name, value in given.items() if value is not None}
        if wanted.chat:
            parts.chats.update(wanted.chat, memory=replace(parts.chats[wanted.chat].memory, **changes))
        elif wanted.project:
            parts.projects.update(
                wanted.project, memory=replace(self._switches_of(wanted.project), **changes)
            )
        else:
            raise RoostError("Name a chat or a project.")
        await parts.journal.commit()

    @handles
    async def _plan_archive(self, plan: PlanArchive) -> str:
        return await archive_text(self._parts, self._parts.chats[plan.chat])

    def _switches_of(self, folder: str) -> Switches:
        return project.memory if (project := self._parts.projects.get(folder)) else DEFAULT_SWITCHES

    async def _project(self, folder: str | None) -> str:
        if not folder:
            raise RoostError("This record needs a project.")
        return (await self._parts.projects.require(folder))[0].folder
