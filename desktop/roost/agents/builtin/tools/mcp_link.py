"""The connection to one MCP server. It lives on the side loop."""

import asyncio
import base64
import os
import tempfile
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from typing import Any, TextIO

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import RequestTimeoutError
from mcp.types import ImageContent, TextContent

from roost.agents.builtin.endpoint.http import user_client
from roost.agents.builtin.entries import Image, ToolSpec
from roost.model import limits
from roost.model.agents import ToolServer
from roost.model.errors import RoostError
from roost.model.items import image_type

_MOST_PAGES = 100


class McpLink:
    def __init__(self, server: ToolServer, folder: str, variables: Mapping[str, str]) -> None:
        self.name = server.name
        self.asks = not server.is_roosts
        self.specs: list[ToolSpec] = []
        self._server = server
        self._folder = folder
        self._variables = dict(variables)
        self._client: Client | None = None
        self._holder: asyncio.Task[None] | None = None

    async def open(self) -> None:
        if self._client:
            return
        await self.close()
        ready: asyncio.Future[RoostError | None] = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(ready))
        await asyncio.wait([ready], timeout=limits.AGENT_REPLY_SECONDS)
        if not ready.done():
            await self.close()
            raise self._unusable(f"It did not answer within {limits.AGENT_REPLY_SECONDS:g} seconds.")
        if failure := ready.result():
            raise failure

    async def call(self, tool: str, arguments: dict[str, Any]) -> tuple[str, tuple[Image, ...]]:
        if not self._client:
            raise RoostError(f"The MCP server {self.name} has ended.")
        try:
            result = await self._client.call_tool(
                tool, arguments, read_timeout_seconds=limits.COMMAND_SECONDS
            )
        except RequestTimeoutError:
            late = f"The MCP server {self.name} did not answer within {limits.COMMAND_SECONDS} seconds."
            raise RoostError(late) from None
        except Exception as error:
            raise RoostError(f"The MCP server {self.name} failed: {_cause(error)}") from None
        text = "\n".join(
            each.text if isinstance(each, TextContent) else each.model_dump_json(exclude_none=True)
            for each in result.content
            if not isinstance(each, ImageContent)
        )
        if result.is_error:
            raise RoostError(text or "The tool failed.")
        pictures = (base64.b64decode(each.data) for each in result.content if isinstance(each, ImageContent))
        return text, tuple(Image(kind, data) for data in pictures if (kind := image_type(data)))

    async def close(self) -> None:
        if self._holder:
            self._holder.cancel()
            await asyncio.wait([self._holder])

    async def _hold(self, ready: "asyncio.Future[RoostError | None]") -> None:
        """The library must be entered and left by one task."""
        with tempfile.TemporaryFile("w+", errors="replace") as noise:
            try:
                async with AsyncExitStack() as stack:
                    client = await self._connect(stack, noise)
                    self.specs, self._client = await _listed(client), client
                    ready.set_result(None)
                    with suppress(asyncio.CancelledError):  # so that it shuts down in good order
                        await asyncio.Future()
            except Exception as error:
                if not ready.done():
                    noise.seek(max(0, os.fstat(noise.fileno()).st_size - limits.DIAGNOSTIC_BYTES))
                    ready.set_result(
                        self._unusable(f"{_cause(error)}\n{noise.read(limits.DIAGNOSTIC_BYTES)}")
                    )
            finally:
                self.specs, self._client = [], None

    async def _connect(self, stack: AsyncExitStack, noise: TextIO | Any) -> Client:
        server = self._server
        if server.url:
            http = await stack.enter_async_context(
                user_client(server.url, self._variables, limits.COMMAND_SECONDS)
            )
            return await stack.enter_async_context(
                Client(streamable_http_client(server.url, http_client=http))
            )
        program, *arguments = server.command
        started = StdioServerParameters(
            command=program, args=arguments, env=self._variables, cwd=self._folder
        )
        return await stack.enter_async_context(Client(stdio_client(started, noise)))

    def _unusable(self, why: str) -> RoostError:
        return RoostError(
            f"The MCP server {self.name} cannot be used, so the agent works without it.", why.strip()
        )


async def _listed(client: Client) -> list[ToolSpec]:
    specs, cursor = [], None
    for _ in range(_MOST_PAGES):
        found = await client.list_tools(cursor=cursor)
        specs += [ToolSpec(each.name, each.description or "", each.input_schema) for each in found.tools]
        if not (cursor := found.next_cursor):
            break
    return specs


def _cause(error: BaseException) -> str:
    return _cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else str(error) or repr(error)
