"""A session's MCP servers. The user's start with its first turn, and each call of theirs asks first."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec

from roost.agents.builtin.entries import ToolSpec
from roost.agents.builtin.tools.act import Act, Tool
from roost.agents.builtin.turn import TurnState
from roost.agents.builtin.workplace import Workplace
from roost.model.agents import ToolServer
from roost.model.decisions import Request, RequestKind
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Detail

if TYPE_CHECKING:
    from roost.agents.builtin.tools.mcp_link import McpLink

_LONGEST_NAME = 64  # that every API takes


class ServerTool(Tool):
    name, kind = "", ActionKind.TOOL
    link: Any
    tool: str
    arguments: dict[str, Any]

    def label(self, folder: str) -> str:
        return f"{self.link.name}: {self.tool}"

    async def run(self, act: Act) -> str:
        act.show(Detail(input=act.place.hide(act.call.arguments)))
        if self.link.asks:
            await act.ask(
                Request(RequestKind.TOOL, self.label(""), reason=act.place.hide(act.call.arguments))
            )
        await act.start()
        text, act.images = await act.place.endpoint.side.run(
            lambda: self.link.call(self.tool, self.arguments)
        )
        return str(text) or "It gave no text."


class ToolServers:
    def __init__(self, place: Workplace) -> None:
        self._place = place
        self._links: dict[str, McpLink] = {}

    async def start_own(self) -> None:
        """With the session: a process that began later would pass for a background command."""
        for server in self._place.spec.tool_servers:
            if server.is_roosts:
                with suppress(RoostError):  # the turn tries again, and says why
                    await self._connect(server)

    async def tools(self, turn: TurnState) -> list[tuple[ToolSpec, Callable[[str], Tool]]]:
        """A server that failed or has ended is tried again in the next turn."""
        await asyncio.gather(*(self._try(server, turn) for server in self._place.spec.tool_servers))
        return [
            (
                ToolSpec(_name_for(link.name, spec.name), spec.description, spec.schema),
                partial(_made, link, spec.name),
            )
            for link in self._links.values()
            for spec in link.specs
        ]

    async def close(self) -> None:
        links, self._links = self._links.values(), {}
        await asyncio.gather(*(self._place.endpoint.side.run(link.close) for link in links))

    async def _try(self, server: ToolServer, turn: TurnState) -> None:
        try:
            await self._connect(server)
        except RoostError as error:
            turn.notice_once(error.problem.message, error.problem.diagnostic)

    async def _connect(self, server: ToolServer) -> None:
        place = self._place

        async def connect() -> None:
            from roost.agents.builtin.tools.mcp_link import McpLink

            variables = {**place.environment, **server.environment, **place.spec.marker}
            await self._links.setdefault(server.name, McpLink(server, place.folder, variables)).open()

        await place.endpoint.side.run(connect)


def _made(link: "McpLink", tool: str, arguments: str) -> Tool:
    return ServerTool(link, tool, msgspec.json.decode(arguments, type=dict[str, Any]))


def _name_for(server: str, tool: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", f"mcp__{server}__{tool}")
    return (
        name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME // 2]}{name[-_LONGEST_NAME // 2 :]}"
    )
