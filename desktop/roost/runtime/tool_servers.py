"""The MCP servers that a session gets."""

import shlex
from collections.abc import Mapping

from roost.model.agents import ToolServer
from roost.model.chats import Access
from roost.model.settings import Settings, expanded


def tool_servers(
    settings: Settings, environment: Mapping[str, str], access: Access
) -> tuple[ToolServer, ...]:
    if access is Access.READ_ONLY:
        return ()  # Roost cannot tell which of their tools write
    return tuple(
        ToolServer(
            name, tuple(shlex.split(server.command)), expanded(server.environment, environment), server.url
        )
        for name, server in settings.mcp_servers.items()
    )
