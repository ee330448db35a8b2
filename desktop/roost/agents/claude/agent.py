"""The Claude Code adapter."""

import asyncio
from collections.abc import Callable, Mapping

from roost.agents.claude import catalog
from roost.agents.claude.about import INFO
from roost.agents.claude.launch import launch
from roost.agents.claude.registration import ClaudeServers
from roost.agents.claude.session import ClaudeSession
from roost.agents.claude.transcripts import Transcripts
from roost.agents.claude.usage import cost_so_far
from roost.agents.surroundings import surroundings_of
from roost.agents.wording import no_browser_sign_in
from roost.host.program import Program
from roost.model.agents import PastConversation, PastEntry, Probe, Session, SessionSpec
from roost.model.registering import ServerList
from roost.model.reports import Report, SignedIn


class ClaudeAgent:
    info = INFO

    def __init__(self, program: Program) -> None:
        self._program = program

    async def probe(self) -> Probe:
        connection, greeting = await launch(self._program, None)
        try:
            return await catalog.read_probe(connection, greeting, await self._program.environment())
        finally:
            await connection.close()

    async def sign_in(self, on_address: Callable[[str], None]) -> None:
        raise no_browser_sign_in(self.info)

    async def open(self, spec: SessionSpec, report: Callable[[Report], None]) -> Session:
        environment = await self._program.environment()
        surroundings = await surroundings_of(self._program)
        connection, greeting = await launch(self._program, spec)
        try:
            report(SignedIn(catalog.standing_of(greeting, environment)))
            cost = await cost_so_far(connection) if spec.bookmark else 0
        except BaseException:
            await connection.close()
            raise
        elsewhere = self._program.is_elsewhere
        return ClaudeSession(
            connection, spec, environment, surroundings, report, cost_so_far=cost, is_elsewhere=elsewhere
        )

    async def past_conversations(self, folder: str) -> list[PastConversation]:
        return await asyncio.to_thread((await self._transcripts()).conversations, folder)

    async def past_entries(self, folder: str, session: str) -> list[PastEntry]:
        return await asyncio.to_thread((await self._transcripts()).entries, session)

    def terminal_arguments(self, session: str | None, command: str | None) -> list[str]:
        if (name := (command or "").strip().removeprefix("/")) in ("login", "logout"):
            return ["auth", name]
        return [*([f"--resume={session}"] if session else []), *([f"/{name}"] if name else [])]

    def server_list(self, environment: Mapping[str, str]) -> ServerList:
        return ClaudeServers(environment)

    async def close(self) -> None:
        """Sessions share no process."""

    async def _transcripts(self) -> Transcripts:
        return Transcripts(await self._program.environment())
