"""The ACP adapter."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import replace

from roost.agents.acp import history
from roost.agents.acp.catalog import Learned
from roost.agents.acp.connection import RpcError
from roost.agents.acp.link import Link, connect
from roost.agents.acp.presets import Preset
from roost.agents.acp.problems import problem_of
from roost.agents.acp.session import AcpSession
from roost.agents.surroundings import with_surroundings
from roost.agents.wording import no_browser_sign_in
from roost.host.program import Program
from roost.model.agents import AgentInfo, Capability, PastConversation, PastEntry, Probe, Session, SessionSpec
from roost.model.chats import Access
from roost.model.errors import Failure, RoostError
from roost.model.reports import Described, Report

_COMMANDS_SECONDS = 0.3  # an agent lists its commands just after a session opens, if at all


class _SignedOut(RoostError):
    def __init__(self, message: str, diagnostic: str, probe: Probe) -> None:
        super().__init__(message, diagnostic, Failure.SIGN_IN)
        self.probe = probe


class AcpAgent:
    def __init__(self, preset: Preset, program: Program) -> None:
        capabilities = set(preset.capabilities)
        if program.settings.never_asks:
            capabilities.discard(Capability.ASKS_PERMISSION)
        if program.is_elsewhere:
            capabilities.discard(Capability.STEER)  # it goes over a socket
        self.info = AgentInfo(
            preset.program,
            preset.name,
            frozenset(capabilities),
            preset.install_command,
            preset.sign_in_command,
            is_slow_to_start=True,
            keeps_private_chats=True,  # ACP has no way to ask for anything else
            private_traces=_traces(preset),
        )
        self._preset = preset
        self._program = program
        self._learned: defaultdict[str, Learned] = defaultdict(Learned)  # by folder, which may configure it

    async def probe(self) -> Probe:
        is_elsewhere = self._program.is_elsewhere
        with nullcontext("/") if is_elsewhere else tempfile.TemporaryDirectory(prefix="roost-") as folder:
            spec = _for_looking(folder)
            try:
                async with self._linked(spec) as link:
                    session = AcpSession(link, self.info, spec, Learned(), lambda _: None)
                    await session.open()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(session.has_commands.wait(), _COMMANDS_SECONDS)
                    return session.probe()
            except _SignedOut as error:
                return error.probe

    async def sign_in(self, on_address: Callable[[str], None]) -> None:
        raise no_browser_sign_in(self.info)

    async def open(self, spec: SessionSpec, report: Callable[[Report], None]) -> Session:
        self._check_access(spec)
        report = await with_surroundings(report, self._program)
        try:
            async with self._linked(spec, is_kept=True) as link:
                self._check_access(spec)  # its greeting may have shown what it is
                session = AcpSession(link, self.info, spec, self._learned[spec.folder], report)
                await session.open()
                return session
        except _SignedOut as error:
            report(Described(error.probe))
            raise

    async def past_conversations(self, folder: str) -> list[PastConversation]:
        async with self._linked(_for_looking(folder)) as link:
            return await history.conversations(link, self.info.id, folder)

    async def past_entries(self, folder: str, session: str) -> list[PastEntry]:
        async with self._linked(_for_looking(folder)) as link:
            return await history.entries(link, folder, session)

    def terminal_arguments(self, session: str | None, command: str | None) -> list[str]:
        raise RoostError(f"{self.info.name} has no terminal program that Roost knows of.")

    async def close(self) -> None:
        """Sessions share no process."""

    def _check_access(self, spec: SessionSpec) -> None:
        if Capability.ASKS_PERMISSION in self.info.capabilities:
            return
        if spec.access is Access.READ_ONLY:
            raise RoostError(f"{self.info.name} acts without asking, so it cannot work in a read-only chat.")
        if spec.is_worker:
            raise RoostError(f"{self.info.name} acts without asking, so it cannot be a worker.")

    @asynccontextmanager
    async def _linked(self, spec: SessionSpec, *, is_kept: bool = False) -> AsyncIterator[Link]:
        """A process whose refusals come out in plain words. Even one that is to be kept ends on a failure."""
        link, is_wanted = None, False
        try:
            link = await connect(self._program, self._preset, self.info.name, spec)
            capabilities = link.capabilities(self.info.capabilities)
            if self._program.is_elsewhere:
                capabilities -= {Capability.HISTORY}
            self.info = replace(self.info, capabilities=capabilities)
            yield link
            is_wanted = is_kept
        except RpcError as error:
            probe = link.about(signed_in=False) if link else Probe()
            problem = problem_of(self.info, error, probe.sign_in_methods)
            if problem.failure is Failure.SIGN_IN:
                raise _SignedOut(problem.message, problem.diagnostic, probe) from None
            raise RoostError(problem.message, problem.diagnostic, problem.failure) from None
        finally:
            if link and not is_wanted:
                link.connection.listener = None
                await link.close()


def _traces(preset: Preset) -> str:
    opening = f"{preset.name} cannot be asked to forget a private chat"
    if preset.history_folder:
        return f"{opening}. It saves its own copy, by default in {preset.history_folder}."
    return f"{opening}. Expect it to save its own copy, wherever it keeps its history."


def _for_looking(folder: str) -> SessionSpec:
    return SessionSpec(folder, Access.READ_ONLY, {})
