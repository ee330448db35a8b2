"""A stand-in for the extension, for what a real editor cannot be made to show: silence, several windows."""

import asyncio
import itertools
import json

from roost.model.editor_calls import PROTOCOL
from roost.model.errors import RoostError
from tests.support.waiting import until

SILENCE = object()

MODEL = "acme/swift-1.5"
DONE = {"outcome": "done"}


def text(said):
    return {"type": "text", "text": said}


def call(tool, **arguments):
    return {"type": "call", "call": "one", "tool": tool, "text": json.dumps(arguments)}


def span(line, column, end_line, end_column):
    return {"line": line, "column": column, "end_line": end_line, "end_column": end_column}


class StandInEditor:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.heard = []  # Roost's calls and notes
        self.answers = {}  # by method: a result, an exception or SILENCE
        self.model_replies = []  # each a list of parts and then an ending; without one, it hangs
        self._replies = {}
        self._ids = itertools.count(1)

    async def connect(self):
        reader, self._writer = await asyncio.open_unix_connection(self.sandbox.folders.socket, limit=2**24)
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

    async def enable(self, model=MODEL):
        listed = self.answers.setdefault("list_models", [])
        listed.append({"id": model, "name": model.split("/")[1].title(), "context_size": 200_000})
        said = await self.request("editor.enable_model", model=model)
        await self.request("editor.recheck_models")
        return said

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

    def _reply_as_model(self, number, request):
        last = request["messages"][-1]["parts"][0]
        if self.model_replies:
            steps = self.model_replies.pop(0)
        else:  # as a model that passes Roost's test
            steps = [text(last["text"]) if last["type"] == "result" else call("get_test_code"), DONE]
        for step in ({"type": "taken"}, *steps):
            self.send({"reply": number, "result" if "outcome" in step else "part": step})

    async def _listen(self, reader):
        async for line in reader:
            if "id" in (message := json.loads(line)):
                self._replies[message["id"]] = message
                continue
            self.heard.append(message)
            if message["method"] == "ask_model" and "ask_model" not in self.answers:
                self._reply_as_model(message["call"], message["params"])
                continue
            answer = self.answers.get(message["method"])
            if "call" in message and answer is not SILENCE:
                outcome = {"error": str(answer)} if isinstance(answer, Exception) else {"result": answer}
                self.send({"reply": message["call"], **outcome})
