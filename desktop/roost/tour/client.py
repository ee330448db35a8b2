"""The scripted agent's line to Roost: JSON-RPC on standard input and output.

The ACP library takes over a second to import, which each of the tour's agents would pay.
"""

import itertools
import json
import os
import queue
import threading
from collections.abc import Iterator
from typing import Any

Message = dict[str, Any]


class Refused(Exception):
    """A request got an error, whose message this has."""


class Stopped(Exception):
    """The turn was cancelled, or Roost has gone."""


class Client:
    def __init__(self) -> None:
        self._requests: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._is_stopped = threading.Event()
        self._numbers = itertools.count(1)

    def requests(self) -> Iterator[Message]:
        """Until the input ends. A thread reads it, so that a cancellation is heard in mid-turn."""
        threading.Thread(target=self._listen, daemon=True).start()
        return iter(self._requests.get, None)

    def send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def call(self, method: str, **params: object) -> Message:
        self.send(id=(number := next(self._numbers)), method=method, params=params)
        while not self._is_stopped.is_set():
            if (reply := self._replies.get()) and reply["id"] == number:
                if "error" in reply:
                    raise Refused(reply["error"]["message"])
                return reply["result"] or {}
        raise Stopped

    def pause(self, seconds: float) -> None:
        if self._is_stopped.wait(seconds):
            raise Stopped

    def _listen(self) -> None:
        try:
            # Not sys.stdin, whose lock this thread would hold against the interpreter's exit.
            for message in map(json.loads, os.fdopen(0, "rb")):
                if "method" not in message:
                    self._replies.put(message)
                elif message["method"] == "session/cancel":
                    self._stop()
                elif "id" in message:
                    if message["method"] == "session/prompt":
                        self._is_stopped.clear()
                    self._requests.put(message)
        finally:
            self._stop()
            self._requests.put(None)

    def _stop(self) -> None:
        self._is_stopped.set()
        self._replies.put(None)  # wakes a call that waits
