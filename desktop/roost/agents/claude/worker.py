"""Brings each command and edit of a worker to Roost, whatever Claude Code's settings allow.

The request is raised from a hook, which waits for the answer. If the hook only said `ask`, a
PermissionRequest hook in those settings could answer first.
"""

from roost.agents.claude.hooks import decision
from roost.host.json_lines import Message

_PATIENCE_SECONDS = 2_000_000  # about the most that a JavaScript timer holds
HOOKS = {"PreToolUse": [{"hookCallbackIds": ["worker"], "timeout": _PATIENCE_SECONDS}]}


def verdict(response: Message) -> Message:
    """The hook's form of a response to a request. What it lets by still meets the user's denials."""
    return {} if response["behavior"] == "allow" else decision("deny", response["message"])
