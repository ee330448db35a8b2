"""One of the user's MCP servers, reached by its address."""

import socket
import subprocess
import sys
from contextlib import contextmanager

from roost.model.operations.system import ChangeSetting
from tests.support.own_agent import acted, notices, results, statuses, tool

SERVER = """
import sys, uvicorn
from mcp.server import MCPServer

server = MCPServer("docs")

@server.tool()
def define(word: str) -> str:
    return f"{word} is a tax"

uvicorn.run(server.streamable_http_app(), fd=int(sys.argv[1]), log_level="error")
"""


@contextmanager
def serving(sandbox, port):
    port.listen()  # so a request waits until the server has started
    command = [sys.executable, "-c", SERVER, str(port.fileno())]
    with subprocess.Popen(command, env=sandbox.environment, pass_fds=[port.fileno()]) as server:
        try:
            yield
        finally:
            server.kill()


async def test_a_server_that_is_down_is_named_and_is_used_once_it_is_up(sandbox, builtin, roost):
    define = tool("mcp__docs__define", word="VAT")
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{port.getsockname()[1]}/mcp"
        await roost.run(ChangeSetting("mcp_servers.docs", {"url": url}))
        down = await acted(roost, builtin, define)
        with serving(sandbox, port):
            up = await acted(roost, builtin, define, chat=down.turn.chat)
    assert notices(down) == ["The MCP server docs cannot be used, so the agent works without it."]
    assert (statuses(down), statuses(up), results(builtin)[-1]) == (["failed"], ["done"], "VAT is a tax")
