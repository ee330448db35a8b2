"""An agent's request for permission, and the form in which it takes the answer."""

from dataclasses import replace

from roost.agents.acp import wire
from roost.agents.acp.tools import ToolCall
from roost.agents.shapes import as_json, parse, parse_each, text_at
from roost.agents.wording import REQUEST_KINDS, absolute
from roost.host.json_lines import Message
from roost.model.decisions import Request, RequestKind

CANCELLED: Message = {"outcome": {"outcome": "cancelled"}}

_READING = ("read", "search")


def request_for(call: ToolCall, params: Message) -> Request:
    kind = (
        RequestKind.PLAN if call.kind == "switch_mode" else REQUEST_KINDS.get(call.action, RequestKind.TOOL)
    )
    # A call that renames itself to ask for another folder is still the command that it was.
    is_renamed = kind is RequestKind.TOOL and call.first_kind != call.kind
    if is_renamed and call.first_kind == "execute":
        kind = RequestKind.COMMAND
    subjects = {
        RequestKind.COMMAND: call.command,
        RequestKind.EDIT: ", ".join(call.paths),
        RequestKind.READ: ", ".join(call.paths),
        RequestKind.WEB: text_at(call.input, "url"),
        RequestKind.PLAN: text_at(call.input, "plan") or call.output,
    }
    folder = absolute(text_at(call.input, "workdir") or text_at(call.input, "cwd"), call.folder)
    reason, changes = text_at(call.input, "description"), call.changes or call.implied_changes
    request = Request(kind, subjects.get(kind) or call.title, folder, reason, changes, raw=as_json(params))
    if kind is RequestKind.COMMAND:
        asked = parse(params.get("toolCall"), wire.ToolPatch)
        is_located = asked and asked.locations and call.locations and not is_renamed
        blocked_path = call.locations[0] if is_located else ""
        return replace(request, blocked_path=blocked_path, is_described=not call.input.get("command"))
    return replace(request, writes=() if is_renamed and call.first_kind in _READING else call.paths)


def choice_of(params: Message, *, allow: bool) -> Message | None:
    """Only ever for this once. A standing permission is Roost's to keep, where the user can revoke it."""
    wanted = "allow_once" if allow else "reject_once"
    for option in parse_each(params.get("options"), wire.PermissionOption):
        if option.kind == wanted:
            return {"outcome": {"outcome": "selected", "optionId": option.option_id}}
    return None
