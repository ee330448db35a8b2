"""A scripted model on loopback. It serves from threads, so it works under any event loop, or none."""

import itertools
import json
import os
import re
import ssl
import subprocess
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.agents.steps import Cut, Fail, Headers, Hold, Say

UNSCRIPTED = "Nothing more was scripted."
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 400, 50  # of every reply; the input includes the cached


@dataclass
class ModelRequest:
    body: dict
    headers: dict  # with names in lower case
    model: str
    effort: str | None
    conversation: list

    @property
    def text(self):
        """Every string in the conversation: prompts, replies, tool calls and their results."""
        return "\n".join(strings(self.conversation))

    @property
    def prompts(self):
        """Only the text that came as the user's, or as one agent's message to another."""
        messages = [
            m for m in self.conversation if m.get("role") == "user" or m.get("type") == "agent_message"
        ]
        contents = [message["content"] for message in messages]
        blocks = [b for each in contents for b in ([{"text": each}] if isinstance(each, str) else each)]
        return "\n".join(block.get("text", "") for block in blocks)


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


class ModelServer:
    """A subclass speaks one provider's API: it gives `path`, `read` and `events`."""

    def __init__(self, project):
        self.project = project
        self.requests = []
        self.pages = {}  # JSON that is served for any other path, by the path's end; or a Hold
        self.tls = None  # for serving those pages as a proxy
        self._replies = {"": deque()}
        self._numbers = itertools.count(1)
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *replies, when=""):
        """Queue replies. Those with `when` go only to a conversation that was prompted with that text."""
        self._replies.setdefault(when, deque()).extend(replies)

    def stand_in_for(self, host, folder):
        """The variables that bring a program's requests for an address that cannot be set here instead."""
        certificate, key = folder / "certificate.pem", folder / "key.pem"
        command = ["openssl", "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", f"/CN={host}"]
        command += ["-addext", f"subjectAltName=DNS:{host}", "-out", certificate, "-keyout", key]
        subprocess.run(command, env={"PATH": os.defpath}, capture_output=True, check=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        return {"HTTPS_PROXY": self.url, "NO_PROXY": "127.0.0.1", "NODE_EXTRA_CA_CERTS": str(certificate)}

    def close(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def new_id(self, prefix):
        return f"{prefix}_{next(self._numbers)}"

    def take_reply(self, request):
        self.requests.append(request)
        for when, replies in reversed(list(self._replies.items())):
            if replies and when in request.prompts:
                reply = replies.popleft()
                return reply(request) if callable(reply) else reply
        return [Say(UNSCRIPTED)]

    def frame(self, event):
        return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"

    def error_body(self, failure):
        return {"type": "error", "error": {"type": failure.type, "message": failure.message, **failure.extra}}

    def wait_at(self, hold):
        hold.reached = True
        while not hold.released.wait(0.05):
            if self._closing.is_set():
                raise ConnectionAbortedError


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # an agent that is stopped hangs up
            super().handle()

    def do_GET(self):
        pages = [page for end, page in self.server.model.pages.items() if self._route().endswith(end)]
        if pages and isinstance(pages[0], Hold):
            self.server.model.wait_at(pages.pop())
        self._send_json(200 if pages else 404, pages[0] if pages else {})

    def do_CONNECT(self):
        """As a proxy, it answers in the named host's place. Nothing is passed on."""
        self._begin(200, "text/plain", {})
        with suppress(OSError), self.server.model.tls.wrap_socket(self.connection, server_side=True) as inner:
            _Handler(inner, self.client_address, self.server)

    def do_POST(self):
        model = self.server.model
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not re.fullmatch(model.path, self._route()):
            self.do_GET()
            return
        headers = {":path": self.path} | {name.lower(): text for name, text in self.headers.items()}
        request = model.read(json.loads(body), headers)
        reply = model.take_reply(request)
        headers = {k: v for step in reply if isinstance(step, Headers) for k, v in step.values.items()}
        if failure := next((step for step in reply if isinstance(step, Fail)), None):
            for hold in (step for step in reply if isinstance(step, Hold)):
                model.wait_at(hold)
            self._send_json(failure.status, model.error_body(failure), failure.headers | headers)
            return
        self._begin(200, "text/event-stream", headers)
        for event in model.events(request, [step for step in reply if not isinstance(step, Headers)]):
            if isinstance(event, Cut):
                return
            if isinstance(event, Hold):
                model.wait_at(event)
            else:
                self.wfile.write(model.frame(event).encode())

    def _route(self):
        return urlsplit(self.path).path

    def _begin(self, status, media_type, headers):
        self.send_response(status)
        for name, value in {"content-type": media_type, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send_json(self, status, value, headers=None):
        self._begin(status, "application/json", headers or {})
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass
