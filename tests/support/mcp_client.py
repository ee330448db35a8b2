"""A client of `roost mcp`."""

import json
import subprocess


class PlainClient:
    """One of protocol 2025-06-18, line by line."""

    def __init__(self, cli):
        self.process, self.notes = cli.start("mcp", stdin=subprocess.PIPE), []
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self.greeting = self.request("initialize", **hello, clientInfo={"name": "test", "version": "1"})
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def read(self):
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        self.send(id=1, method=method, params=params)
        while "id" not in (message := self.read()):
            self.notes.append(message)
        return message["result"]

    def __call__(self, tool, **arguments):
        result = self.request("tools/call", name=f"subagent_{tool}", arguments=arguments)
        value = json.loads(result["content"][0]["text"])
        assert result.get("isError", False) == ("error" in value)
        return value

    def text_of(self, tool, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments)["content"][0]["text"]

    def leave(self):
        assert self.process.communicate(timeout=30)[1] == "" and self.process.returncode == 0
