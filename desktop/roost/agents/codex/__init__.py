"""Codex, driven through `codex app-server`."""

from roost.agents.codex.agent import CodexAgent

__all__ = ["CodexAgent"]
