"""A stand-in for the extension, for what a real editor cannot be made to show: silence, several windows."""

import asyncio
import itertools
import json

from roost.model.editor_calls import PROTOCOL
from roost.model.errors import RoostError
from tests.support.waiting import until

SILENCE = object()


def span(line, column, end_line, end_column):
    return {"line": line, "column": column, "end_line": end_line, "end_column": end_column}


class StandInEditor:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.heard = []  # Roost's calls and notes
        self.answers = {}  # by method: a result, an exception or SILENCE
        self._replies = {}
        self._ids = itertools.count(1)

    async def connect(self):
        reader, self._writer = await asyncio.open_unix_connection(self.sandbox.folders.socket)
        self._listening = asyncio.create_task(self._listen(reader))
        return self

    async def open(self, root=None, **shown):
        await self.connect()
        await self.request("editor.hello", protocol=PROTOCOL)
        self._root = str(root or self.sandbox.project)
        await self.show(**shown)
        return self

    async def show(self, **shown):
        await self.request("editor.describe", window={"name": "Code", "roots": [self._root], **shown})

    async def share(self, purpose, text="chosen", **more):
        selections = [{"range": span(2, 1, 4, 1), "text": text}]
        given = {"folder": self._root, "path": f"{self._root}/a.py", "selections": selections, **more}
        return await self.request("editor.share", purpose=purpose, **given)

    async def request(self, method, **params):
        self.send({"id": (number := next(self._ids)), "method": method, "params": params})
        reply = await until(lambda: self._replies.get(number))
        if "error" in reply:
            raise RoostError(reply["error"]["message"])
        return reply["result"]

    def send(self, message):
        self._writer.write(json.dumps(message).encode() + b"\n")

    def stop_reading(self):
        self._writer.transport.pause_reading()

    def got(self, method):
        return [each["params"] for each in self.heard if each["method"] == method]

    async def aclose(self):
        self._listening.cancel()
        self._writer.transport.abort()
        await asyncio.gather(self._listening, self._writer.wait_closed(), return_exceptions=True)

    async def _listen(self, reader):
        async for line in reader:
            if "id" in (message := json.loads(line)):
                self._replies[message["id"]] = message
                continue
            self.heard.append(message)
            answer = self.answers.get(message["method"])
            if "call" in message and answer is not SILENCE:
                outcome = {"error": str(answer)} if isinstance(answer, Exception) else {"result": answer}
                self.send({"reply": message["call"], **outcome})
