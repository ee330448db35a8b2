"""The built-in adapter."""

import asyncio
from collections.abc import Callable

import roost
from roost.agents.builtin.endpoint import Endpoint
from roost.agents.builtin.endpoint.api import ApiBackend
from roost.agents.builtin.endpoint.terms import Address, Listed
from roost.agents.builtin.session import BuiltinSession
from roost.agents.builtin.trial import try_model
from roost.agents.builtin.workplace import Workplace
from roost.agents.surroundings import with_surroundings
from roost.agents.wording import no_browser_sign_in
from roost.host.keys import key_for
from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.host.side_loop import SideLoop
from roost.model.agents import (
    Account,
    AgentInfo,
    Capability,
    Offer,
    PastConversation,
    PastEntry,
    Probe,
    Session,
    SessionSpec,
)
from roost.model.chats import Billing
from roost.model.errors import RoostError
from roost.model.reports import Described, Report
from roost.model.settings import EFFORTS

_CAPABILITIES = frozenset(
    {
        Capability.RESUME,
        Capability.STEER,
        Capability.FORK,
        Capability.IMAGES,
        Capability.ASKS_PERMISSION,
        Capability.MCP,
        Capability.MEMORY_TOOLS,
        Capability.TAKES_SUMMARY,
    }
)
COMMANDS = (Offer("compact", "compact", "Summarise the older turns, or put your own summary in their place"),)


class BuiltinAgent:
    def __init__(self, agent_id: str, launcher: Launcher, program: Program) -> None:
        # Asking it how it is would reach the network, and perhaps unlock the keyring.
        self.info = AgentInfo(agent_id, agent_id, _CAPABILITIES, "", "", is_slow_to_start=True)
        self._launcher = launcher
        self._program = program
        self._side = SideLoop(f"model-{agent_id}")
        self._listed: dict[str, Listed] = {}
        self._sessions: set[BuiltinSession] = set()

    async def probe(self) -> Probe:
        endpoint = await self._endpoint()
        await endpoint.list_models()
        return self._described(endpoint)

    async def test_model(self, model: str) -> str:
        return await try_model(await self._endpoint(), model)

    async def sign_in(self, on_address: Callable[[str], None]) -> None:
        raise no_browser_sign_in(self.info)

    async def open(self, spec: SessionSpec, report: Callable[[Report], None]) -> Session:
        endpoint = await self._endpoint(spec.folder)
        await endpoint.learn_sizes()
        place = Workplace(spec, endpoint, self._launcher, await self._launcher.environment())
        report = await with_surroundings(report, self._program)
        session = BuiltinSession(place, self.info, report, self._sessions.discard)
        await session.open()
        self._sessions.add(session)
        report(Described(self._described(endpoint)))
        return session

    async def past_conversations(self, folder: str) -> list[PastConversation]:
        return []

    async def past_entries(self, folder: str, session: str) -> list[PastEntry]:
        raise RoostError(f"{self.info.name} has no conversations outside Roost.")

    def terminal_arguments(self, session: str | None, command: str | None) -> list[str]:
        raise RoostError(f"{self.info.name} has no terminal program of its own.")

    async def close(self) -> None:
        await asyncio.gather(*(session.lose() for session in tuple(self._sessions)))
        await self._side.close()

    async def _endpoint(self, folder: str = "") -> Endpoint:
        settings, environment = self._program.settings, await self._program.environment()
        key = await key_for(self.info.id, settings, environment)
        backend = ApiBackend(
            Address(self.info.name, settings.api, settings.url, key, environment), self._side
        )
        return Endpoint(self.info.name, settings, key, backend, self._side, self._listed)

    def _described(self, endpoint: Endpoint) -> Probe:
        settings = endpoint.settings
        chosen = list(filter(None, (settings.model, *settings.models)))
        models = tuple(
            Offer(
                model,
                endpoint.listed.get(model, Listed(model)).name or model,
                efforts=EFFORTS,
                takes_images=endpoint.takes_images(model),
                is_default=model == settings.model,
                is_for_auto=model == settings.model,  # a list may hold far dearer ones
            )
            for model in dict.fromkeys([*chosen, *sorted(endpoint.listed)])
        )
        billing, account = (Billing.KEY, "API key") if endpoint.key else (Billing.UNKNOWN, "No key")
        return Probe(roost.__version__, True, billing, models, commands=COMMANDS, account=Account(account))
