"""A session's MCP servers. One that is set for the session hides any other of its name."""

from roost.agents.shapes import text_at
from roost.host.json_lines import Message
from roost.model.agents import SessionSpec, ToolServer


def described(server: ToolServer) -> Message:
    if server.url:
        return {"type": "http", "url": server.url}
    program, *arguments = server.command
    entry = {"type": "stdio", "command": program, "args": arguments, "env": dict(server.environment)}
    return {**entry, "alwaysLoad": True} if server.is_roosts else entry


def is_for_roost(call: Message, spec: SessionSpec) -> bool:
    """By the server that Claude Code names, since the tool's name can be another server's too."""
    name, source = text_at(call, "mcp_server", "name"), text_at(call, "mcp_server", "source")
    return source == "dynamic" and any(each.is_roosts and each.name == name for each in spec.tool_servers)
