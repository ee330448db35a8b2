"""Roost's own agent, on the user's key, a local model or an editor's."""

from roost.agents.builtin.agent import BuiltinAgent
from roost.agents.builtin.editor_agent import EditorAgent

__all__ = ["BuiltinAgent", "EditorAgent"]
