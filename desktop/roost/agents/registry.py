"""Which agents there are, given the settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from roost.agents.acp import AcpAgent, Preset, preset_for_command, presets
from roost.agents.builtin import BuiltinAgent, EditorAgent
from roost.agents.claude import ClaudeAgent
from roost.agents.codex import CodexAgent
from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model.agents import Agent, Capability
from roost.model.editor_models import EditorModels
from roost.model.errors import RoostError
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings, Settings

Kind = tuple[str, Callable[[Program], Agent]]  # the program's usual name, and its adapter

_OWN_ADAPTERS: dict[str, Kind] = {"codex": ("codex", CodexAgent), "claude": ("claude", ClaudeAgent)}
_NEED_THIS_COMPUTER = {Capability.HISTORY, Capability.TERMINAL, Capability.BROWSER_SIGN_IN}


def agents_for(
    settings: Settings, launcher: Launcher, editors: EditorModels | None = None
) -> list[tuple[Agent, Program]]:
    """Every known agent, installed or not, then those that the user added. Nothing is started."""
    known = _OWN_ADAPTERS | {preset_id: _acp_kind(preset) for preset_id, preset in presets().items()}
    agents = []
    for agent_id in dict.fromkeys([*known, *settings.agents]):
        own = settings.agents.get(agent_id, NO_AGENT_SETTINGS)
        name, adapter = _kind_of(agent_id, own, known, launcher, editors)
        program = Program(launcher, name, own)
        agent = adapter(program)
        agent.info = replace(
            agent.info,
            id=agent_id,
            name=own.name or (f"{agent.info.name} ({agent_id})" if own.like else agent.info.name),
            capabilities=agent.info.capabilities - (_NEED_THIS_COMPUTER if program.is_elsewhere else set()),
        )
        agents.append((agent, program))
    return agents


def _kind_of(
    agent_id: str,
    own: AgentSettings,
    known: dict[str, Kind],
    launcher: Launcher,
    editors: EditorModels | None,
) -> Kind:
    if agent_id in _OWN_ADAPTERS and own.is_added:
        raise RoostError(f"The id {agent_id} is taken by one of Roost's own adapters. Choose another.")
    if own.editor and editors:
        return agent_id, partial(EditorAgent, agent_id, launcher, editors)
    if own.url:
        return agent_id, partial(BuiltinAgent, agent_id, launcher)
    if own.acp:
        return _acp_kind(preset_for_command(agent_id, own.acp))
    if kind := known.get((own.like or agent_id).lower()):
        return kind
    raise RoostError(
        f"Settings name the agent {own.like or agent_id}, which Roost does not know. "
        f"Give it an `acp` command or a `url`, or make it `like` one of: {', '.join(known)}."
    )


def _acp_kind(preset: Preset) -> Kind:
    return preset.program, partial(AcpAgent, preset)
