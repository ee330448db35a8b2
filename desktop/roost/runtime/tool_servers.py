"""The MCP servers that a session gets."""

import shlex
from collections.abc import Mapping

from roost.host.folders import OWN_COMMAND
from roost.model import limits
from roost.model.agents import OWN_SERVER, ToolServer
from roost.model.chats import Access, Chat
from roost.model.settings import Settings, expanded


def users_servers(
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


def gets_worker_tools(chat: Chat, settings: Settings) -> bool:
    """A private chat gets none, since its workers would save what it tells them."""
    is_deepest = chat.worker and chat.worker.depth >= limits.WORKER_DEPTH
    return settings.worker_tools and not chat.is_private and not is_deepest


def with_own_server(servers: tuple[ToolServer, ...], marker: Mapping[str, str]) -> tuple[ToolServer, ...]:
    """The chat's marker tells it which Roost and which chat it serves."""
    own = ToolServer(OWN_SERVER, (*OWN_COMMAND, "mcp"), marker, is_roosts=True)
    return (*(each for each in servers if each.name != OWN_SERVER), own)
