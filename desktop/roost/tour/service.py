"""The real runtime, with only the scripted agents, and kept from everything outside the tour's folder."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from roost.agents.acp import AcpAgent, Preset
from roost.host.folders import OWN_COMMAND, SCRIPTED_AGENT_OPTION
from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model.agents import Agent, Capability
from roost.model.chats import Billing
from roost.model.errors import RoostError
from roost.model.operations import Operation, Result, accounts, editing, planning, registering, system
from roost.model.tour import Tour
from roost.runtime.service import Service
from roost.tour.stage import Stage

_PROJECTS = "The tour keeps to its throwaway project. To open one of your own, end the tour and start Roost."
_AGENTS = "The tour has only its scripted agents. To set up your own, end the tour and start Roost."
_OUTSIDE = "The tour starts no other program and changes nothing on this computer, so this is off in it."
_REFUSALS: dict[type[Operation[Any]], str] = {
    system.ForgetProject: _PROJECTS,
    **dict.fromkeys((accounts.BeginSignIn, accounts.RemoveAgent, accounts.SaveEndpoint), _AGENTS),
    **dict.fromkeys((accounts.CheckKeyring, accounts.ListEndpointModels, accounts.TryModel), _AGENTS),
    **dict.fromkeys((system.OpenInEditor, system.OpenProjectFile, system.OpenWorkspace), _OUTSIDE),
    **dict.fromkeys((system.OpenInTerminal, system.OpenShell, planning.StartInTerminal), _OUTSIDE),
    **dict.fromkeys((registering.RegisterServer, registering.UnregisterServer), _OUTSIDE),
    editing.InstallBridge: _OUTSIDE,
}
_FIXED_SETTINGS = {
    "agents": _AGENTS,
    **dict.fromkeys(("mcp_servers", "hotkey", "notifications", "start_at_login", "keep_awake"), _OUTSIDE),
}


class TourService(Service):
    def __init__(self, stage: Stage) -> None:
        launcher = Launcher(stage.folders.data, stage.environment)
        super().__init__(stage.folders, launcher, lambda *_: _scripted_agents(stage.tour, launcher))
        self._project = stage.tour.project

    async def start(self) -> None:
        await super().start()
        await super().run(system.TrustProject(self._project))

    async def run(self, operation: Operation[Result]) -> Result:
        if refusal := self._refusal_of(operation):
            raise RoostError(refusal)
        return await super().run(operation)

    def _refusal_of(self, operation: Operation[Any]) -> str | None:
        """Whatever works in a folder needs trust, so it is enough that none can be given."""
        if isinstance(operation, system.TrustProject | system.FindProject):
            is_own = Path(os.path.realpath(operation.folder)).is_relative_to(Path(self._project).parent)
            return None if is_own else _PROJECTS
        if isinstance(operation, system.ChangeSetting):
            return _FIXED_SETTINGS.get(operation.name.partition(".")[0].strip().lower())
        return _REFUSALS.get(type(operation))


def _scripted_agents(tour: Tour, launcher: Launcher) -> list[tuple[Agent, Program]]:
    own, arguments = OWN_COMMAND[0], (*OWN_COMMAND[1:], SCRIPTED_AGENT_OPTION)
    agents: list[tuple[Agent, Program]] = []
    for task in tour.tasks:
        preset = Preset(
            task.agent_name,
            own,
            arguments,
            capabilities=frozenset({Capability.ASKS_PERMISSION}),
            asks_questions=True,
            billing=Billing.NONE,
        )
        agent = AcpAgent(preset, program := Program(launcher, own))
        agent.info = replace(
            agent.info, id=task.agent_id, is_slow_to_start=False, keeps_private_chats=False, private_traces=""
        )
        agents.append((agent, program))
    return agents
