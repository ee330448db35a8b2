"""The local socket, with Roost as its own process under the cap."""

import json
import socket
from contextlib import closing, contextmanager

import pytest

from roost.api.client import Client
from roost.host.json_lines import encode_line
from roost.model import limits
from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.writing import ReadDraft, SaveDraft
from tests.support.outside import CommandLine, eventually


@pytest.fixture(autouse=True)
def cli(sandbox):
    with closing(CommandLine(sandbox)) as made:
        made.start("serve").stderr.readline()
        yield made


@contextmanager
def connection(sandbox):
    with socket.socket(socket.AF_UNIX) as line:
        line.settimeout(60)
        line.connect(str(sandbox.folders.socket))
        with line.makefile("rwb") as stream:
            yield stream


def send(stream, method, **params):
    stream.write(encode_line({"id": 1, "method": method, "params": params}))
    stream.flush()


def call(stream, method, **params):
    send(stream, method, **params)
    return json.loads(stream.readline())


def filling(size, params):
    """The text that makes a request to save a draft this long."""
    return "x" * (size - len(encode_line({"id": 1, "method": "drafts.save", "params": params})) + 1)


def test_a_request(sandbox):
    text = filling(limits.SOCKET_REQUEST_BYTES, {"key": "k", "prompt": {"text": ""}})
    with connection(sandbox) as stream:
        assert call(stream, "drafts.save", key="k", prompt={"text": text}) == {"id": 1, "result": None}
        refusal = call(stream, "drafts.save", key="k", prompt={"text": text + "!"})["error"]
        assert refusal["message"] == "A request can be at most 32 MiB."
        assert call(stream, "drafts.read", key="k")["result"]["text"] == text


async def test_the_command_lines_client_draws_the_same_line(sandbox):
    text = filling(limits.SOCKET_REQUEST_BYTES, SaveDraft("k", Prompt()))
    client = await Client.connect(sandbox.folders.socket)
    try:
        await client.run(SaveDraft("k", Prompt(text)))
        with pytest.raises(RoostError, match="at most 32 MiB"):
            await client.run(SaveDraft("k", Prompt(text + "!")))
        assert (await client.run(ReadDraft("k"))).text == text
    finally:
        await client.close()


def test_a_request_larger_than_the_cap_costs_only_itself(sandbox):
    with connection(sandbox) as stream:
        for _ in range(40):
            stream.write(b"x" * limits.SOCKET_REQUEST_BYTES)
        stream.write(b"\n")
        assert "at most 32 MiB" in call(stream, "chats.list")["error"]["message"]
        assert json.loads(stream.readline()) == {"id": 1, "result": []}


def test_a_client_that_does_not_read(sandbox):
    text = "x" * (4 * limits.MIB - 1000)
    fitting = limits.SOCKET_BACKLOG_BYTES // (4 * limits.MIB)

    def leave_unread(count):
        for _ in range(count):
            send(idle, "drafts.read", key="k")
        send(idle, "drafts.save", key=str(count), prompt={"text": "after those"})
        eventually(lambda: call(other, "drafts.read", key=str(count))["result"]["text"])

    with connection(sandbox) as idle, connection(sandbox) as other:
        call(other, "drafts.save", key="k", prompt={"text": text})
        leave_unread(fitting)
        assert all(json.loads(idle.readline())["result"]["text"] == text for _ in range(fitting))
        assert json.loads(idle.readline())["result"] is None

        leave_unread(fitting + 2)
        assert len(idle.read()) < len(text) and "Dropped a socket client" in sandbox.folders.log.read_text()
        assert call(other, "drafts.read", key="k")["result"]["text"] == text
