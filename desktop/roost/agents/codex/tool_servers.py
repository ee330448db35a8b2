"""Which MCP servers a thread has. Codex merges these settings, key by key, into those of its files."""

from collections.abc import Mapping
from pathlib import PurePath

from roost.agents.shapes import parse_each, text_at
from roost.host.json_lines import Message
from roost.model import limits
from roost.model.agents import OWN_SERVER, SessionSpec, ToolServer
from roost.model.chats import Access

_OFF = {"enabled": False}
_OWN = {
    "enabled": True,
    "required": True,  # or the first turn may begin without it
    "default_tools_approval_mode": "approve",
    "omit_tools_from": ["deferred"],
    "env_vars": [],
    "startup_timeout_sec": limits.AGENT_REPLY_SECONDS * 0.8,  # past that wait, all of Codex counts as hung
    "tool_timeout_sec": limits.COMMAND_SECONDS,
}
_REPLACED = {"command", "args", "env", "environment_id", *_OWN}  # Codex lists the last for every entry
_OUTRANKED = {"ROOST_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"}  # by the marker; registering writes these


def servers_for(spec: SessionSpec, configured: Mapping[str, Message]) -> Message:
    """`configured` has the entries of the user's and the project's files."""
    is_read_only = spec.access is Access.READ_ONLY
    servers: Message = {}
    for name, entry in configured.items():
        # A server runs outside the sandbox. A registered `roost mcp` gets no marker, and so no limits.
        if is_read_only or _is_roost_mcp(name, entry):
            servers[name] = _OFF
        elif spec.is_worker:
            servers[name] = _asking(entry)
    for server in spec.tool_servers:
        if server.is_roosts:
            servers[_name_for(server, configured)] = _described(server) | _OWN
        elif not is_read_only:
            asking = _asking(configured.get(server.name, {})) if spec.is_worker else {}
            servers[server.name] = _described(server) | asking
    return servers


def _is_roost_mcp(name: str, entry: Message) -> bool:
    words = [text_at(entry, "command"), *parse_each(entry.get("args"), str)]
    return name == OWN_SERVER or [PurePath(word).name for word in words[-2:]] == ["roost", "mcp"]


def _name_for(own: ToolServer, configured: Mapping[str, Message]) -> str:
    name = own.name
    while _would_add(configured.get(name, {})):
        name += "_own"
    return name


def _would_add(entry: Message) -> bool:
    """To Roost's entry of the same name: an address, say, or a variable that loads other code."""
    keys = {key for key, value in entry.items() if value or value == []}
    return bool(keys - _REPLACED or set(entry.get("env") or ()) - _OUTRANKED)


def _asking(entry: Message) -> Message:
    tools = {tool: {"approval_mode": "prompt"} for tool in entry.get("tools") or ()}
    return {"default_tools_approval_mode": "prompt", "tools": tools}


def _described(server: ToolServer) -> Message:
    if server.url:
        return {"url": server.url}
    return {"command": server.command[0], "args": server.command[1:], "env": dict(server.environment)}
