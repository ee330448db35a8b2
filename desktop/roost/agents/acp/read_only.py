"""Noticing a write that an agent made without asking. ACP gives a client no way to prevent one."""

from roost.agents.acp.tools import ToolCall
from roost.host.commands.paths import Use, paths_used
from roost.model.items import ActionKind


def wrote_unasked(call: ToolCall) -> bool:
    if call.was_asked or call.status != "completed":
        return False
    return call.action is ActionKind.EDIT or (
        call.action is ActionKind.COMMAND and plainly_writes(call.command)
    )


def plainly_writes(command: str) -> bool:
    """Errs towards no, since a yes fails the turn."""
    return any(each.use is Use.WRITTEN for each in paths_used(command, "/", {}))
