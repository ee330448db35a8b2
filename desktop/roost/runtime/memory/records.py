"""Every change to the records. Each is screened here, whoever asks for it."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from roost.host.launcher import Launcher
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.events import MemoryChanged
from roost.model.memory import Memory, MemoryKind, Scope, Source
from roost.runtime.journal import Journal
from roost.runtime.memory.detection import detect
from roost.runtime.memory.screening import has_secret, keys_in, objection
from roost.runtime.preferences import Preferences
from roost.store import Store, memories
from roost.store.changes import Change
from roost.store.memory_changes import FactOverruled, MemoryRemoved


class Blocked(RoostError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"Nothing was stored: {reason}.")
        self.reason = reason


class Records:
    def __init__(self, store: Store, journal: Journal, launcher: Launcher, preferences: Preferences) -> None:
        self._store = store
        self._journal = journal
        self._launcher = launcher
        self._preferences = preferences
        self._changing = asyncio.Lock()  # each change reads first

    async def get(self, memory_id: str) -> Memory:
        if memory := await self._store.run(memories.one, memory_id):
            return memory
        raise no_such_record(memory_id)

    async def keys(self) -> set[str]:
        """The secrets that Roost knows by their value."""
        agents = self._preferences.current.agents.values()
        named = {each.key_env for each in agents if each.key_env}
        environments = [await self._launcher.environment(), *(each.environment for each in agents)]
        return {key for each in environments for key in keys_in(each, named)}

    async def require_room(self) -> None:
        if not await self._has_room_for(1):
            raise Blocked(f"memory holds {limits.STORED_MEMORIES:,} records already; clear some first")

    async def add(self, memory: Memory) -> Memory:
        """Gives the record that says the same already, if there is one."""
        await self._screen(memory)
        async with self._changing:
            if twin := await self._store.run(memories.twin, memory):
                return twin
            await self.require_room()
            await self._commit(memory)
        return memory

    async def change(self, memory_id: str, changed: Callable[[Memory], Memory]) -> Memory:
        async with self._changing:
            new = changed(old := await self.get(memory_id))
            await self._screen(new)
            await self._commit(new, *_overruling([old] * (new.source is not old.source)))
        return new

    async def remove(self, doomed: Sequence[Memory]) -> None:
        async with self._changing:
            await self._commit(*(MemoryRemoved(each.id) for each in doomed), *_overruling(doomed))

    async def detect(self, project: str) -> None:
        """Bring a project's detected facts up to date with its files."""
        facts, keys = await asyncio.to_thread(detect, Path(project)), await self.keys()
        async with self._changing:
            stored, overruled = await self._store.run(memories.detected, project)
            known = {each.id: each for each in stored}
            changes: list[Change] = []
            for fact in facts:
                name = hashlib.sha256(f"{project}\0{fact.topic}".encode()).hexdigest()[:12]
                if (
                    name in overruled
                    or len(fact.text) > limits.RECORD_CHARACTERS
                    or objection(fact.text, keys)
                ):
                    continue
                old = known.pop(name, None)
                if not old and not await self._has_room_for(len(changes) + 1):
                    continue
                if not old or (old.text, old.path) != (fact.text, fact.path):
                    new = Memory(
                        name, MemoryKind.FACT, fact.text, Scope.PROJECT, Source.DETECTED, time.time()
                    )
                    changes.append(replace(new, project=project, path=fact.path))
            await self._commit(*changes, *map(MemoryRemoved, known))

    async def announce(self) -> None:
        self._journal.announce(MemoryChanged(await self._store.run(memories.proposals)))

    async def _has_room_for(self, count: int) -> bool:
        return await self._store.run(memories.count) + count <= limits.STORED_MEMORIES

    async def _screen(self, memory: Memory) -> None:
        said, keys = memory.proposal.reason if memory.proposal else "", await self.keys()
        if not memory.text:
            raise RoostError("There is nothing to remember: the text is empty.")
        if max(len(memory.text), len(said), len(memory.path or "")) > limits.RECORD_CHARACTERS:
            raise Blocked(f"a record can have at most {limits.RECORD_CHARACTERS:,} characters")
        if reason := objection(memory.text, keys) or objection(said, keys):
            raise Blocked(reason)
        if has_secret(memory.path or "", keys):
            raise Blocked("its file's name seems to hold a secret")

    async def _commit(self, *changes: Change) -> None:
        if changes:
            await self._journal.commit(*changes)
            await self.announce()


def no_such_record(memory_id: str) -> RoostError:
    return RoostError(f"There is no record {memory_id[:80]} in memory.")


def _overruling(touched: Sequence[Memory]) -> list[FactOverruled]:
    return [FactOverruled(each.id) for each in touched if each.source is Source.DETECTED]
