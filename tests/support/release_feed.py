"""A release feed on loopback, named as a build would name it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from roost.host import updates


class Feed(ThreadingHTTPServer):
    link = "https://downloads.example.invalid/roost"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/latest"
        self.requests, self.moved = [], {}
        self.status, self.body = 200, b""
        self.is_answering = threading.Event()
        self.is_answering.set()
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def announce(self, version, link=link):
        self.body = json.dumps({"tag_name": version, "html_url": link, "body": "<b>Notes</b>"}).encode()

    def close(self):
        self.is_answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Roost hangs up on an answer that is too long or too slow."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        feed = self.server
        feed.requests.append(self.headers)
        feed.is_answering.wait()
        self.send_response(302 if self.path in feed.moved else feed.status)
        self.send_header("location", feed.moved.get(self.path, ""))
        self.end_headers()
        self.wfile.write(feed.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def feed(tmp_path, monkeypatch):
    made = Feed()
    monkeypatch.setattr(updates, "FEED_FILE", tmp_path / "update-feed.txt")
    monkeypatch.setenv("no_proxy", "*")
    updates.FEED_FILE.write_text(made.url)
    yield made
    made.close()
