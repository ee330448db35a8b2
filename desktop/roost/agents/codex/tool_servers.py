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
    "startup_timeout_sec": limits.AGENT_REPLY_SECONDS,
    "tool_timeout_sec": limits.COMMAND_SECONDS,
}
_REPLACED = {"command", "args", "environment_id", *_OWN}  # Codex lists an environment for every entry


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
    """Not that of an entry which would add to it: an address, say, or variables."""
    name = own.name
    while any(value for key, value in configured.get(name, {}).items() if key not in _REPLACED):
        name += "_own"
    return name


def _asking(entry: Message) -> Message:
    tools = {tool: {"approval_mode": "prompt"} for tool in entry.get("tools") or ()}
    return {"default_tools_approval_mode": "prompt", "tools": tools}


def _described(server: ToolServer) -> Message:
    if server.url:
        return {"url": server.url}
    return {"command": server.command[0], "args": server.command[1:], "env": dict(server.environment)}
