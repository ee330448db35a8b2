"""Roost's own agent, on the user's key or a local model."""

from roost.agents.builtin.agent import BuiltinAgent

__all__ = ["BuiltinAgent"]
