"""What Claude Code gives a PreToolUse hook, and takes from it."""

from roost.agents.claude import wire
from roost.agents.shapes import parse
from roost.host.json_lines import Message


def asked_in(call: Message) -> wire.Permission | None:
    return parse({**call, "input": call.get("tool_input")}, wire.Permission)


def decision(kind: str, reason: str) -> Message:
    said = {"permissionDecision": kind, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **said}}
