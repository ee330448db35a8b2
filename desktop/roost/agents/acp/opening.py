"""Beginning or reopening a conversation, with as many of its MCP servers as the agent takes."""

from dataclasses import dataclass

from roost.agents.acp import wire
from roost.agents.acp.connection import UNKNOWN_METHOD, RpcError
from roost.agents.acp.link import Link
from roost.agents.acp.problems import failure_of
from roost.agents.shapes import require
from roost.agents.wording import forgotten
from roost.host.json_lines import Message
from roost.model.agents import AgentInfo, Capability, SessionSpec, ToolServer
from roost.model.chats import Access
from roost.model.errors import Failure
from roost.model.reports import Restoration

_RESTORATIONS = {"session/resume": Restoration.RESUMED, "session/load": Restoration.LOADED}


@dataclass(frozen=True)
class Opened:
    session: str
    restoration: Restoration
    state: Message
    refused_servers: list[str]


async def open_conversation(link: Link, agent: AgentInfo, spec: SessionSpec) -> Opened:
    refusals = []
    if (bookmark := spec.bookmark) and not bookmark.point:  # ACP cannot go back to a point
        for method in link.ways_to_reopen:
            try:
                state, refused = await _call(link, agent, spec, method, sessionId=bookmark.session)
                return Opened(bookmark.session, _RESTORATIONS[method], state, refused)
            except RpcError as error:
                if failure_of(error, link.sign_in_methods) is Failure.SIGN_IN:
                    raise
                if error.code != UNKNOWN_METHOD and not link.dialect.cannot_reopen(error):
                    refusals.append(error.problem.diagnostic)
    if refusals:
        raise forgotten(agent, "\n".join(refusals))
    state, refused = await _call(link, agent, spec, "session/new")
    return Opened(require(state, wire.NewSession, agent.name).session_id, Restoration.NONE, state, refused)


async def _call(
    link: Link, agent: AgentInfo, spec: SessionSpec, method: str, **params: object
) -> tuple[Message, list[str]]:
    """The reply, and the names of the servers that it had to do without."""
    wanted = [each for each in spec.tool_servers if each.is_roosts or spec.access is Access.WRITE]
    takes_urls = link.greeting.offers("mcpCapabilities", "http")
    passed = [
        each for each in wanted if Capability.MCP in agent.capabilities and (takes_urls or not each.url)
    ]
    params |= {"cwd": spec.folder}
    try:
        state = await link.connection.call(method, mcpServers=list(map(_described, passed)), **params)
    except RpcError:
        if not passed:
            raise
        state, passed = await link.connection.call(method, mcpServers=[], **params), []
    return state, [server.name for server in wanted if server not in passed]


def _described(server: ToolServer) -> Message:
    if server.url:
        return {"type": "http", "name": server.name, "url": server.url, "headers": []}
    variables = [{"name": name, "value": value} for name, value in server.environment.items()]
    return {"name": server.name, "command": server.command[0], "args": server.command[1:], "env": variables}
