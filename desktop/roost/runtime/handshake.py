"""Trying `roost mcp` as a client would. It speaks the few lines itself, since the library is slow to load."""

import asyncio
import json
import shlex
from collections.abc import Mapping
from itertools import count
from typing import Any

import roost
from roost.host.child import Child, start_child
from roost.host.json_lines import Message, Oversized
from roost.model import limits
from roost.model.errors import Code, RoostError
from roost.model.registering import Handshake, ServerEntry

# All that the strictest clients pass on.
_INHERITED = ("HOME", "LOGNAME", "PATH", "SHELL", "USER", "LANG", "LC_ALL", "TERM", "TMPDIR", "TZ")
_HEALTH = "subagent_health"


async def shake_hands(entry: ServerEntry, folder: str, users: Mapping[str, str]) -> Handshake:
    inherited = {name: users[name] for name in _INHERITED if name in users}
    try:
        # Not through the launcher, whose marker would lead it to this Roost however wrong the entry is.
        child = await start_child(
            list(entry.command), folder, {**inherited, **entry.other_variables, **entry.place}
        )
    except OSError as error:
        raise RoostError(
            f"The server cannot be started: {error.filename}: {error.strerror}.", shlex.join(entry.command)
        ) from error
    try:
        async with asyncio.timeout(limits.MCP_START_SECONDS):
            return await _Client(child).converse()
    except TimeoutError:
        message = f"The server did not answer within {limits.MCP_START_SECONDS:g} seconds."
        raise RoostError(message, await child.diagnostic()) from None
    except (LookupError, TypeError, ValueError) as error:
        raise RoostError("The server gave an answer that Roost does not understand.", repr(error)) from error
    finally:
        await child.end()


class _Client:
    def __init__(self, child: Child) -> None:
        self._child = child
        self._messages = child.messages()
        self._numbers = count(1)

    async def converse(self) -> Handshake:
        about = {"name": "roost-check", "version": roost.__version__}
        await self._call("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
        self._child.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        tools = tuple(each["name"] for each in (await self._call("tools/list"))["tools"])
        if _HEALTH not in tools:
            raise RoostError(f"The server answers, but has no tool {_HEALTH}.", "\n".join(tools))
        result = await self._call("tools/call", name=_HEALTH, arguments={})
        answer = json.loads(result["content"][0]["text"])
        if not result.get("isError"):
            return Handshake(tools, answer["ready"], answer["workspaceRoot"])
        if answer["error"]["code"] == Code.FOREIGN_ROOT:  # only the runtime can say so
            return Handshake(tools, is_ready=False)
        raise RoostError(f"The server starts, but {_HEALTH} fails: {answer['error']['message']}")

    async def _call(self, method: str, **params: Any) -> Message:
        number = next(self._numbers)
        self._child.send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        async for message in self._messages:
            if isinstance(message, Oversized) or "method" in message or message.get("id") != number:
                continue
            if "error" in message:
                raise RoostError(f"The server refused {method}: {message['error']['message']}")
            return dict(message["result"])
        raise RoostError(f"The server ended before it answered {method}.", await self._child.diagnostic())
