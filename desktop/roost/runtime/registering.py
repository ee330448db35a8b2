"""Registering `roost mcp` with agents' own programs, and keeping those entries right."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from roost.host.folders import OWN_COMMAND, Folders
from roost.host.tasks import Tasks, to_the_end
from roost.host.whole_files import write_whole
from roost.model.agents import OWN_SERVER
from roost.model.errors import RoostError
from roost.model.operations.registering import (
    CheckConnection,
    ListRegistrations,
    RegisterServer,
    UnregisterServer,
)
from roost.model.registering import (
    Handshake,
    McpClient,
    Registration,
    Registrations,
    ServerEntry,
    ServerList,
)
from roost.model.registering import RegistrationState as State
from roost.runtime.handlers import handles
from roost.runtime.handshake import shake_hands
from roost.runtime.parts import Parts

log = logging.getLogger(__name__)

_LEDGER = "registrations.json"  # what this data folder's Roost wrote, by file
_OURS = (State.CURRENT, State.DISABLED, State.OUTDATED)


@dataclass(frozen=True)
class _Found:
    servers: ServerList
    entry: ServerEntry | None
    state: State


class Registering:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._ledger = parts.folders.data / _LEDGER
        self._one_at_a_time = asyncio.Lock()
        self._tasks = Tasks()

    def start(self) -> None:
        self._tasks.start(self._repair())

    async def close(self) -> None:
        await self._tasks.close()

    @handles
    async def _list(self, _: ListRegistrations) -> Registrations:
        by_file: dict[str, Registration] = {}  # two set-ups of one program can share a file
        async with self._one_at_a_time:
            for agent in self._clients():
                described = await self._describe(agent)
                by_file.setdefault(described.file or agent, described)
        own = await self._own_entry()
        variables = [f"{name}={value}" for name, value in own.place.items()]
        prefix = ["/usr/bin/env", *variables] if variables else []
        return Registrations((*prefix, *own.command), tuple(by_file.values()))

    @handles
    async def _register(self, register: RegisterServer) -> Registration:
        return await self._set(register.agent, await self._own_entry())

    @handles
    async def _unregister(self, unregister: UnregisterServer) -> Registration:
        return await self._set(unregister.agent, None)

    @handles
    async def _check(self, check: CheckConnection) -> Handshake:
        found = await self._find(check.agent) if check.agent else None
        if found and found.state is State.FOREIGN:
            raise _not_ours(found)
        if found and found.state is State.OUTDATED:  # it could start another Roost, on an empty data folder
            raise RoostError(f"{found.servers.file} names Roost's old place. Repair the entry first.")
        entry = (found and found.entry) or await self._own_entry()
        is_there = await asyncio.to_thread(Path(check.folder).is_dir)  # a project may have been deleted
        folder = check.folder if is_there else "/"
        return await shake_hands(entry, folder, await self._parts.launcher.environment())

    async def _repair(self) -> None:
        async with self._one_at_a_time:
            if not (written := await asyncio.to_thread(self._written)):
                return
            for agent in self._clients():
                try:
                    servers = await self._servers(agent)
                    if str(servers.file) in written and (found := await self._find(agent)).state in _OURS:
                        await self._write(found, await self._own_entry())
                except RoostError as error:  # Settings shows it as outdated, and Repair there gives the cause
                    log.info("The entry for %s was not repaired: %s", agent, error)

    async def _set(self, agent: str, entry: ServerEntry | None) -> Registration:
        async with self._one_at_a_time:
            if (found := await self._find(agent)).state is State.FOREIGN:
                raise _not_ours(found)
            await self._write(found, entry)
            return await self._describe(agent)

    async def _write(self, found: _Found, entry: ServerEntry | None) -> None:
        def write() -> None:
            if found.entry != entry:
                found.servers.change(found.entry, entry)
            before = self._written()
            after = {file: each for file, each in (before | {str(found.servers.file): entry}).items() if each}
            if after != before:
                write_whole(self._ledger, msgspec.json.encode(after).decode())

        await to_the_end(asyncio.to_thread(write))

    async def _describe(self, agent: str) -> Registration:
        try:
            found = await self._find(agent)
        except RoostError as error:
            return Registration(agent, State.UNREADABLE, problem=error.problem)
        return Registration(agent, found.state, str(found.servers.file))

    async def _find(self, agent: str) -> _Found:
        servers, own = await self._servers(agent), await self._own_entry()

        def find() -> _Found:
            if not (entry := servers.read()):
                return _Found(servers, None, State.ABSENT)
            if entry == own:
                return _Found(servers, entry, State.CURRENT if entry.is_enabled else State.DISABLED)
            is_ours = entry == self._written().get(str(servers.file)) and not self._serves_another(entry)
            return _Found(servers, entry, State.OUTDATED if is_ours else State.FOREIGN)

        return await asyncio.to_thread(find)

    def _serves_another(self, entry: ServerEntry) -> bool:
        """A copy of a data folder has the ledger too, but the entry stays with the original."""
        home = entry.place.get("ROOST_HOME")
        return bool(home and Path(home) != self._parts.folders.data and Path(home, _LEDGER).exists())

    async def _servers(self, agent_id: str) -> ServerList:
        agent, program = self._parts.roster[agent_id], self._parts.roster.program(agent_id)
        if not isinstance(agent, McpClient) or program.is_elsewhere:
            raise RoostError(f"Roost cannot register with {agent.info.name}. Give it the command yourself.")
        return await asyncio.to_thread(agent.server_list, await program.environment())

    def _clients(self) -> list[str]:
        roster = self._parts.roster
        able = (agent.info.id for agent in roster if isinstance(agent, McpClient))
        return [agent for agent in able if not roster.program(agent).is_elsewhere]

    async def _own_entry(self) -> ServerEntry:
        environment = await self._parts.launcher.environment()
        place = await asyncio.to_thread(_place, self._parts.folders, environment)
        return ServerEntry((*OWN_COMMAND, "mcp"), place)

    def _written(self) -> dict[str, ServerEntry]:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._ledger.read_bytes(), type=dict[str, ServerEntry])
        return {}


def _place(folders: Folders, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that led to these folders. A login shell can have others, which Roost never saw."""
    if environment.get("ROOST_HOME") and folders.data == folders.config:
        return {"ROOST_HOME": str(folders.data)}
    bases = {"XDG_DATA_HOME": folders.data, "XDG_CONFIG_HOME": folders.config}
    return {
        name: base
        for name, folder in bases.items()
        if (base := environment.get(name)) and Path(base, "roost").resolve() == folder.resolve()
    }


def _not_ours(found: _Found) -> RoostError:
    return RoostError(
        f"{found.servers.file} has a server named {OWN_SERVER} that this Roost did not put there. "
        "Rename or remove it yourself."
    )
