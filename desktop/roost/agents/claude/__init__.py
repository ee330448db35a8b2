"""Claude Code, driven through its stream-json mode."""

from roost.agents.claude.agent import ClaudeAgent

__all__ = ["ClaudeAgent"]
