"""The MCP server on standard input and output."""

import re
import warnings
from collections.abc import Sequence
from typing import Any, get_args

import mcp_types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated
from mcp.shared.exceptions import MCPDeprecationWarning, MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

import roost
from roost.api.mcp import tools
from roost.api.mcp.relay import Relay
from roost.api.reaching import Starter
from roost.model.agents import OWN_SERVER
from roost.model.errors import Code, RoostError
from roost.model.operations import ToolGroup
from roost.model.worker_views import WorkerView

Context = ServerRequestContext[Any]

_WORKER = "roost://workers/{id}"
_LEVELS = get_args(mcp_types.LoggingLevel)
_INSTRUCTIONS = {
    ToolGroup.WORKERS: "Roost runs other coding agents as your workers. Spawn one with its whole task, call "
    "subagent_wait until it is no longer busy, and read its output. Give one ownerId throughout your "
    "conversation, and a new requestId for each piece of work; after a lost reply, repeat the call "
    "unchanged. Workers only read unless you ask for workspace-write, and they go on after you have ended.",
    ToolGroup.PLAN: "Where the project has a plan, take a task with spec_start, read its brief, and finish "
    "with spec_done, which runs its checks. Never edit a task's status by hand.",
    ToolGroup.CODE: "The code graph finds definitions, and matches references by name alone.",
    ToolGroup.MEMORY: "recall finds what the project has decided, and remember adds to that.",
}


class McpServer:
    def __init__(self, starter: Starter, folder: str, groups: Sequence[ToolGroup]) -> None:
        self._groups = groups
        self._offered = [name for group in groups for name in tools.names_in(group)]
        self._relay = Relay(starter, self._announce)
        self._folder = "" if self._relay.caller else folder  # a chat's is known to the runtime
        self._bus = InMemorySubscriptionBus()
        self._session: ServerSession | None = None  # where the protocol lets a log message come at any time
        self._level = 0

    async def serve(self) -> None:
        # Clients before protocol 2026-07-28 hear of a stopped worker by a log message, or not at all.
        warnings.simplefilter("ignore", MCPDeprecationWarning)
        server: Server[Any] = Server(
            OWN_SERVER,
            version=roost.__version__,
            instructions=" ".join(_INSTRUCTIONS[each] for each in self._groups),
            on_list_tools=self._list,
            on_call_tool=self._call,
            on_set_logging_level=self._set_level,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        finally:
            await self._relay.close()

    async def _list(self, _: Context, __: object) -> mcp_types.ListToolsResult:
        return mcp_types.ListToolsResult(tools=[tools.described(name) for name in self._offered])

    async def _call(
        self, context: Context, call: mcp_types.CallToolRequestParams
    ) -> mcp_types.CallToolResult:
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._session = context.session
        try:
            return tools.success(await self._run(call.name, call.arguments or {}))
        except RoostError as error:
            return tools.failure(error.problem)

    async def _run(self, name: str, arguments: dict[str, object]) -> object:
        if name not in self._offered:
            raise RoostError(f"There is no tool {name[:80]!r}.", code=Code.UNKNOWN_TOOL)
        return await self._relay.run(tools.to_operation(name, arguments, self._relay.caller, self._folder))

    async def _set_level(self, _: Context, wanted: mcp_types.SetLevelRequestParams) -> mcp_types.EmptyResult:
        self._level = _LEVELS.index(wanted.level)
        return mcp_types.EmptyResult()

    async def _list_resources(self, _: Context, __: object) -> mcp_types.ListResourcesResult:
        return mcp_types.ListResourcesResult(resources=[])  # subagent_list pages through them

    async def _list_templates(self, _: Context, __: object) -> mcp_types.ListResourceTemplatesResult:
        said = "A worker's status. It is announced as updated when the worker stops."
        worker = mcp_types.ResourceTemplate(name="worker", uri_template=_WORKER, description=said)
        return mcp_types.ListResourceTemplatesResult(resource_templates=[worker])

    async def _read(
        self, _: Context, read: mcp_types.ReadResourceRequestParams
    ) -> mcp_types.ReadResourceResult:
        try:
            if not (named := re.fullmatch(_WORKER.format(id="(.+)"), read.uri)):
                raise RoostError(f"There is no resource {read.uri[:200]}.")
            text = tools.as_json(await self._run("subagent_status", {"id": named[1]}))
        except RoostError as error:
            raise MCPError(mcp_types.INVALID_PARAMS, error.problem.message) from error
        contents = mcp_types.TextResourceContents(uri=read.uri, mime_type="application/json", text=text)
        return mcp_types.ReadResourceResult(contents=[contents])

    async def _announce(self, view: WorkerView) -> None:
        await self._bus.publish(ResourceUpdated(_WORKER.format(id=view.id)))
        if self._session and self._level <= _LEVELS.index("notice"):
            news = {"event": "worker_stopped", "id": view.id, "title": view.title, "state": view.state}
            await self._session.send_log_message("notice", news, OWN_SERVER)
