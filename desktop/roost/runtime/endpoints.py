"""Setting up the built-in agent: its endpoints, their keys and their models."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from roost.host import keys
from roost.model.agents import Agent, ModelTester, Offer
from roost.model.endpoints import NOT_A_NAME, origin_of
from roost.model.errors import Problem, RoostError
from roost.model.operations.accounts import CheckKeyring, ListEndpointModels, SaveEndpoint, TryModel
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, as_written, refusing
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts

_DRAFT_KEY = "ROOST_DRAFT_KEY"  # a variable of a draft's alone, which starts no program


class Endpoints:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._saving = asyncio.Lock()

    @handles
    async def _check_keyring(self, _: CheckKeyring) -> Problem | None:
        try:
            await keys.require_keyring(await self._parts.launcher.environment())
        except RoostError as error:
            return error.problem
        return None

    @handles
    async def _save(self, save: SaveEndpoint) -> None:
        agent, own, parts = save.agent, save.settings, self._parts
        if not (own.url and own.model):
            raise RoostError("An endpoint needs an address and a default model.")
        async with self._saving:
            before = (await parts.preferences.reload()).agents.get(agent, NO_AGENT_SETTINGS)
            if before != NO_AGENT_SETTINGS and not before.url:
                raise RoostError(f"The id {agent} is taken.")
            async with self._made(agent, own, save.key):
                pass  # whatever can refuse these settings does so before the keyring changes
            keeps_entry = own.keyring and before.keyring and origin_of(own.url) == origin_of(before.url)
            if own.keyring and save.key.strip():
                await keys.store_key(agent, own, save.key, await parts.launcher.environment())
            elif own.keyring and not keeps_entry:
                raise RoostError(f"Give the key for {origin_of(own.url)}.")
            try:
                await parts.preferences.change(f"agents.{agent}", as_written(own))
            except RoostError:
                if not keeps_entry:
                    with suppress(RoostError):  # the first failure is the one to tell
                        await drop_key(parts, agent, own, "")
                raise
            if own == before and save.key:
                parts.roster.renew(agent)  # what is known of it was learnt with the old key
            if not keeps_entry:
                await drop_key(parts, agent, before, f"{agent} was saved")

    @handles
    async def _list(self, listing: ListEndpointModels) -> list[Offer]:
        # Without the models that the settings name, which would pass for the endpoint's own.
        own = listing.draft or await self._saved(listing.agent)
        own = own if own.editor else replace(own, model="", models={})
        async with self._made(listing.agent, own, listing.key) as agent:
            return [each for each in (await agent.probe()).models if each.is_available]

    @handles
    async def _try(self, trial: TryModel) -> str:
        own = trial.draft or await self._saved(trial.agent)
        if not (model := trial.model or own.model):
            raise RoostError("Choose the model to test.")
        async with self._made(trial.agent, own, trial.key) as agent:
            assert isinstance(agent, ModelTester)
            return await agent.test_model(model)

    async def _saved(self, agent: str) -> AgentSettings:
        await self._parts.preferences.reload()
        return self._parts.roster.program(agent).settings

    @asynccontextmanager
    async def _made(self, agent_id: str, own: AgentSettings, key: str) -> AsyncIterator[Agent]:
        """An adapter that lives in memory alone."""
        if not (own.url or own.editor):
            raise RoostError(f"{agent_id} is not a model endpoint.")
        if key and not own.keyring:
            raise RoostError("A key can be given only to an endpoint that keeps it in the keyring.")
        if own.key_env:
            await self._check_variable(own.key_env)
        if key.strip():
            variables = own.environment | {_DRAFT_KEY: keys.cleaned(key).replace("$", "$$")}
            own = replace(own, keyring=False, key_env=_DRAFT_KEY, environment=variables)
        with refusing():
            agent = self._parts.roster.draft(agent_id, own)
        try:
            yield agent
        finally:
            await agent.close()

    async def _check_variable(self, name: str) -> None:
        launcher = self._parts.launcher
        if name not in await launcher.environment():
            launcher.forget_environment()  # it may just have been added to the shell's profile
        variables = await launcher.environment()
        if name not in variables and name in variables.values():  # as after --key-env $MY_KEY
            with refusing():
                raise ValueError(NOT_A_NAME)


async def drop_key(parts: Parts, agent: str, settings: AgentSettings, done: str) -> None:
    """Called last, so that a keyring that is gone cannot keep an endpoint in the settings."""
    if not settings.keyring:
        return
    try:
        await keys.delete_key(agent, settings, await parts.launcher.environment())
    except RoostError as error:
        entry = f"{keys.account_of(agent, settings)} under {keys.SERVICE}"
        raise RoostError(
            f"{done}, but its old key could not be deleted. Delete {entry} in your keyring's own program.",
            f"{error.problem.message}\n{error.problem.diagnostic}".strip(),
        ) from error
