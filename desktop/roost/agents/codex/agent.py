"""The Codex adapter."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from roost.agents.codex import catalog, history
from roost.agents.codex.about import INFO
from roost.agents.codex.server import Server
from roost.agents.codex.session import CodexSession
from roost.agents.codex.sign_in import sign_in
from roost.agents.codex.threads import open_thread
from roost.agents.surroundings import with_surroundings
from roost.agents.wording import no_browser_sign_in
from roost.host.program import Program
from roost.model.agents import Capability, PastConversation, PastEntry, Probe, Session, SessionSpec
from roost.model.errors import RoostError
from roost.model.registering import ServerList
from roost.model.reports import Report, SignedIn


class CodexAgent:
    info = INFO

    def __init__(self, program: Program) -> None:
        self._program = program
        self._server = Server(program)
        self._outdated: list[Server] = []  # with an earlier sign-in, until their last chat has left

    async def probe(self) -> Probe:
        if self._server.is_in_use:
            await self._follow_sign_in()
        async with self._server.borrowed() as connection:
            return await catalog.read_probe(connection)

    async def sign_in(self, on_address: Callable[[str], None]) -> None:
        if Capability.BROWSER_SIGN_IN not in self.info.capabilities:
            raise no_browser_sign_in(self.info)
        await sign_in(self._program, on_address)

    async def open(self, spec: SessionSpec, report: Callable[[Report], None]) -> Session:
        if not await asyncio.to_thread(Path(spec.folder).is_dir):  # Codex would go on without it
            raise RoostError(f"The folder {spec.folder} cannot be opened.")
        report = await with_surroundings(report, self._program)
        server = self._server
        connection = await server.acquire()
        release = partial(server.release, connection)
        try:
            report(SignedIn(await catalog.standing_of(connection)))
            configuration = await catalog.read_configuration(connection, spec.folder)
            if spec.is_worker:
                hooks = await catalog.answering_hooks(connection, spec.folder)
                configuration = replace(configuration, answering_hooks=hooks)
            opened = await open_thread(connection, spec, configuration)
            if problem := connection.problem:
                raise RoostError(problem.message, problem.diagnostic)
        except BaseException:
            await release()
            raise
        return CodexSession(connection, opened, spec, configuration.defaults, report, release)

    async def past_conversations(self, folder: str) -> list[PastConversation]:
        async with self._server.borrowed() as connection:
            return await history.conversations(connection, folder)

    async def past_entries(self, folder: str, session: str) -> list[PastEntry]:
        async with self._server.borrowed() as connection:
            return await history.entries(connection, session)

    def terminal_arguments(self, session: str | None, command: str | None) -> list[str]:
        if (name := (command or "").strip().removeprefix("/")) in ("login", "logout"):
            return [name]
        return ["resume", "--", session] if session else []

    def server_list(self, environment: Mapping[str, str]) -> ServerList:
        from roost.agents.codex.registration import CodexServers  # tomlkit is slow to load

        return CodexServers(environment)

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in (self._server, *self._outdated)))

    async def _follow_sign_in(self) -> None:
        """Only a new process sees a sign-in that was changed outside Roost."""
        server, fresh = self._server, Server(self._program)
        async with server.borrowed() as old, fresh.borrowed() as new:
            if (await catalog.standing_of(new)).differs_from(await catalog.standing_of(old)):
                self._outdated.append(server)
                self._server = fresh
