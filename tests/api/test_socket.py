import asyncio
import json
import stat
from pathlib import Path

import pytest

from roost.api.client import Client
from roost.host.folders import Folders
from roost.model import limits
from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations import METHODS
from roost.model.operations.chatting import Ask
from roost.model.operations.reading import ListChats, ReadTurn
from tests.support.agents.scripted import play, say
from tests.support.waiting import until


async def exchange(sandbox, *lines):
    reader, writer = await asyncio.open_unix_connection(sandbox.folders.socket)
    writer.write(b"".join(line + b"\n" for line in lines))
    writer.write_eof()
    replies = [json.loads(line) async for line in reader]
    writer.close()
    return replies


async def test_only_its_owner_can_reach_the_socket(sandbox, server):
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (sandbox.folders.data, sandbox.folders.socket)]
    assert modes == [0o700, 0o600]


def test_a_data_folder_too_deep_for_a_socket_gets_a_short_one_of_its_own():
    first, second = (Folders(Path("/", "д" * 60, name), Path()).socket for name in "ab")
    assert first != second and len(bytes(first)) < 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hello", "one JSON object"),
        (b'{"method": ["x"]}', "needs a method"),
        (b'{"method": "chats.stop"}', "missing required field `chat`"),
        (b'{"method": "chats.stop", "params": {"chat": 7}}', "Expected `str`"),
        (b'{"method": "turns.ask", "params": {"prompt": {}, "readonly": true}}', "no parameter 'readonly'"),
        (b"[1, 2]", "one JSON object"),
        (b'\xff\xfe{"method"', "one JSON object"),
        (b"[" * 100_000, "one JSON object"),
        (b'{"reply": 1, "result": null}', "needs a method"),
        (b'{"method": "editor.track"}', "no method 'editor.track'"),
        (b'{"method": "chats.list", "params": [1]}', "Expected `object`"),
        (b'{"method": "editor.reveal", "params": {"folder": "/"}}', "Send editor.hello before"),
        (b"x" * (limits.MIB + 1), "at most 1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_request_gets_its_cause_and_the_next_one_works(sandbox, server, monkeypatch, line, cause):
    monkeypatch.setattr(limits, "SOCKET_REQUEST_BYTES", limits.MIB)
    refusal, reply = await exchange(sandbox, line, b'{"id": "next", "method": "chats.list"}')
    assert cause in refusal["error"]["message"]
    assert reply == {"id": "next", "result": []}


async def test_every_declared_method_is_carried_out(roost):
    assert set(METHODS) - {each.method for each in roost.service._handlers} == {
        *("app.greet", "app.quit", "app.show"),
        *("editor.hello", "editor.describe", "editor.share", "editor.reveal", "editor.enable_model"),
    }


async def test_a_client_sees_the_same_rows_and_events_as_the_window(sandbox, scripted_claude, roost, server):
    client, heard = await Client.connect(sandbox.folders.socket), []
    client.subscribe(heard.append)
    await client.run(ListChats())
    roost.events.clear()
    turn = await client.run(Ask(Prompt("привет"), folder=str(sandbox.project)))
    ended = await roost.ended(turn)
    assert await client.run(ReadTurn(turn.id)) == ended
    await until(lambda: heard == roost.events)
    with pytest.raises(RoostError, match="There is no turn"):
        await client.run(ReadTurn("nothing"))
    await client.close()


async def test_a_client_that_never_reads_is_dropped(sandbox, scripted_claude, roost, server, monkeypatch):
    monkeypatch.setattr(limits, "SOCKET_BACKLOG_BYTES", 100_000)
    _, writer = await asyncio.open_unix_connection(sandbox.folders.socket)
    writer.write(b'{"method": "events.subscribe"}\n')
    await until(lambda: server.has_clients)
    assert (await roost.ended(await roost.ask(play(say("x" * 1_000_000))))).turn.status == "completed"
    await until(lambda: not server.has_clients)
    writer.close()
