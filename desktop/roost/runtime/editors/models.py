"""Enabling an editor's models, and keeping their agent's state up to date."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from roost.host.tasks import LatestTask, Tasks
from roost.model.agents import ModelTester
from roost.model.editor_models import ENABLE
from roost.model.errors import RoostError
from roost.model.events import EditorsChanged, Event
from roost.model.operations.editing import AdoptEditorModel, DisableModel, PreferModel, RecheckModels
from roost.model.settings import AgentSettings, ModelOptions, Settings, as_written, refusing
from roost.runtime.editors.relay import Relay
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts

_ID = "vscode"


class EditorModelDesk:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._window_count = 0
        self._saving = asyncio.Lock()
        self._tasks = Tasks()
        self._checking = LatestTask(self._tasks.start)
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    async def close(self) -> None:
        self._unsubscribe()
        await self._tasks.close()

    @handles
    async def _adopt(self, adopt: AdoptEditorModel) -> str:
        parts, model = self._parts, adopt.model
        agent_id, own = await self._saved()
        agent = parts.roster.draft(agent_id, _with(own, model), Relay(parts.editors, adopt.line))
        assert isinstance(agent, ModelTester)
        try:
            said = await agent.test_model(model)
        finally:
            await agent.close()
        async with self._saving:
            agent_id, own = await self._saved()  # the test may have waited long for the user's consent
            await self._save(agent_id, _with(own, model))
        return f"{said} In Roost it is now {agent_id}/{model}."

    @handles
    async def _disable(self, disable: DisableModel) -> tuple[str, ...]:
        async with self._saving:
            agent_id, own = await self._saved()
            left = {name: options for name, options in own.models.items() if name != disable.model}
            # No other model becomes the default by itself, since it may cost more.
            default = "" if own.model == disable.model else own.model
            await self._save(agent_id, replace(own, model=default, models=left))
        return () if default else tuple(left)

    @handles
    async def _prefer(self, prefer: PreferModel) -> None:
        async with self._saving:
            agent_id, own = await self._saved()
            if prefer.model not in own.models:
                raise RoostError(f"{prefer.model} is not enabled for Roost. {ENABLE}")
            await self._save(agent_id, replace(own, model=prefer.model))

    @handles
    async def _recheck(self, _: RecheckModels) -> None:
        await self._check()

    async def _check(self) -> None:
        if agent_id := _id_in(self._parts.preferences.current):
            with suppress(RoostError):  # it was removed meanwhile
                await self._parts.roster.examined(agent_id)

    async def _saved(self) -> tuple[str, AgentSettings]:
        settings = await self._parts.preferences.reload()
        if agent_id := _id_in(settings):
            return agent_id, settings.agents[agent_id]
        if _ID in settings.agents:
            raise RoostError(f"Another agent has the id {_ID}. Remove it, or rename it in settings.toml.")
        return _ID, AgentSettings(editor=True)

    async def _save(self, agent_id: str, own: AgentSettings) -> None:
        table = as_written(own) if own.models or own.model else None
        await self._parts.preferences.change(f"agents.{agent_id}", table)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, EditorsChanged) and len(event.windows) != self._window_count:
            self._window_count = len(event.windows)
            self._checking.start(self._check())


def _id_in(settings: Settings) -> str | None:
    return next((agent_id for agent_id, own in settings.agents.items() if own.editor), None)


def _with(own: AgentSettings, model: str) -> AgentSettings:
    with refusing():
        models = {**own.models, model: own.models.get(model, ModelOptions())}
        return replace(own, model=own.model or model, models=models)
