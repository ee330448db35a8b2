"""Any agent that speaks the Agent Client Protocol."""

from roost.agents.acp.agent import AcpAgent
from roost.agents.acp.presets import Preset, preset_for_command, presets

__all__ = ["AcpAgent", "Preset", "preset_for_command", "presets"]
