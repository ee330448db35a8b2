"""The built-in agent on the models that the user has enabled in VS Code."""

from dataclasses import replace

import roost
from roost.agents.builtin.agent import COMMANDS, BuiltinAgent
from roost.agents.builtin.endpoint import Endpoint
from roost.agents.builtin.endpoint.editor import EditorBackend
from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model.agents import Offer, Probe
from roost.model.editor_models import ENABLE, EditorModels
from roost.model.errors import RoostError

_NONE_OFFERED = f"No open window offers an enabled model. Check that its provider is signed in. {ENABLE}"


class EditorAgent(BuiltinAgent):
    def __init__(self, agent_id: str, launcher: Launcher, editors: EditorModels, program: Program) -> None:
        super().__init__(agent_id, launcher, program)
        # Roost cannot tell what a request costs there.
        self.info = replace(self.info, name="VS Code", is_slow_to_start=False, is_only_by_name=True)
        self._editors = editors
        self._names: dict[str, str] = {}  # they outlast the editor
        self._absence = _NONE_OFFERED

    async def probe(self) -> Probe:
        self._absence = _NONE_OFFERED
        try:
            return await super().probe()
        except RoostError as error:
            self._listed.clear()
            self._absence = str(error)
            return self._described(await self._endpoint())

    async def _endpoint(self, folder: str = "") -> Endpoint:
        backend = EditorBackend(self._editors, folder)
        return Endpoint(self.info.name, self._program.settings, None, backend, self._side, self._listed)

    def _described(self, endpoint: Endpoint) -> Probe:
        settings = endpoint.settings
        self._names |= {each.id: each.name for each in endpoint.listed.values()}
        models = tuple(
            Offer(
                model,
                self._names.get(model) or model,
                takes_images=endpoint.takes_images(model),
                is_default=model == settings.model,
                is_available=model in endpoint.listed,
                is_for_auto=False,
            )
            for model in dict.fromkeys(filter(None, (settings.model, *settings.models)))
        )
        absence = "" if any(each.is_available for each in models) else self._absence
        return Probe(roost.__version__, True, models=models, commands=COMMANDS, absence=absence)
