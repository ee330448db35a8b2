"""The MCP servers that a session gets."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from roost.host.folders import OWN_COMMAND
from roost.model import limits
from roost.model.agents import OWN_SERVER, AgentInfo, Capability, ToolServer
from roost.model.chats import Access, Chat
from roost.model.kvx import WORKFLOW
from roost.model.operations import TOOLS_VARIABLE, ToolGroup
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


def own_tools(chat: Chat, agent: AgentInfo, settings: Settings) -> list[ToolGroup]:
    """Each tool costs its model some context, so it gets none that could only refuse. It blocks."""
    is_deepest = chat.worker and chat.worker.depth >= limits.WORKER_DEPTH
    needs_memory = not chat.is_private and Capability.MEMORY_TOOLS not in agent.capabilities
    wanted = {
        ToolGroup.WORKERS: settings.worker_tools and not chat.is_private and not is_deepest,
        ToolGroup.PLAN: settings.project_tools and Path(chat.project, WORKFLOW).is_file(),
        ToolGroup.CODE: settings.project_tools,
        ToolGroup.MEMORY: settings.project_tools and needs_memory,
    }
    return [group for group, is_wanted in wanted.items() if is_wanted]


def with_own_server(
    servers: tuple[ToolServer, ...], groups: Sequence[ToolGroup], marker: Mapping[str, str]
) -> tuple[ToolServer, ...]:
    """The chat's marker tells it which Roost and which chat it serves."""
    own = ToolServer(
        OWN_SERVER, (*OWN_COMMAND, "mcp"), {**marker, TOOLS_VARIABLE: " ".join(groups)}, is_roosts=True
    )
    return (*(each for each in servers if each.name != OWN_SERVER), own)
