"""`roost mcp` as its clients meet it."""

import asyncio
import json
from contextlib import asynccontextmanager

import mcp
import pytest

from tests.support.agents.scripted import play, say, wait_for
from tests.support.mcp_client import PlainClient
from tests.support.outside import eventually

CONTRACT = {
    "health": "",
    "models": "",
    "spawn": "requestId! task! ownerId ownerLabel model title instructions permission=read-only "
    "parentPolicy=keep leaseSeconds=120 isolation=none",
    "send": "id! requestId! message! ownerId",
    "status": "id! turnId attempt afterMessage=0 messageLimit=0 outputOffset=0 outputLimit=12000",
    "wait": "ids! timeoutMs=20000",
    "list": "ownerId offset=0 limit=50",
    "cancel": "id! ownerId",
    "resume": "id! requestId! ownerId model message",
    "compact": "id! revision! ownerId summary",
    "discard_queued": "id! ownerId",
    "parent": "ownerId! action! leaseSeconds=120",
    "delete": "id! ownerId",
}


@pytest.fixture
def client(scripted_claude, sandbox, cli):
    cli("trust", sandbox.project)
    connected = PlainClient(cli)
    yield connected
    if connected.process.returncode is None:
        connected.leave()


def gated(sandbox):
    return play(say("begun"), wait_for(sandbox.root / "gate"), say("done"))


def test_the_tools_keep_their_contract_and_bad_calls_change_nothing(client, sandbox):
    def spelt(schema):
        return {
            name + "!" * (name in schema["required"]) + (f"={each['default']}" if "default" in each else "")
            for name, each in schema["properties"].items()
        }

    offered = {each["name"]: spelt(each["inputSchema"]) for each in client.request("tools/list")["tools"]}
    for name, arguments in CONTRACT.items():
        assert offered[f"subagent_{name}"] == {*arguments.split(), "workspaceRoot"}
    health = client("health")
    assert (health["ready"], health["workspaceRoot"]) == (True, str(sandbox.project))
    good = {"requestId": "a", "task": "Look"}
    for tool, arguments, code, cause in (
        ("spawn", good | {"permision": "read-only"}, "invalid_arguments", "permision"),
        ("spawn", good | {"request_id": "a"}, "invalid_arguments", "request_id"),
        ("spawn", good | {"caller": "abc"}, "invalid_arguments", "caller"),
        ("spawn", {"task": "Look"}, "invalid_arguments", "requestId"),
        ("spawn", good | {"leaseSeconds": "long"}, "invalid_arguments", "leaseSeconds"),
        ("spawn", good | {"leaseSeconds": 60.5}, "invalid_arguments", "leaseSeconds"),
        ("spawn", good | {"permission": "root"}, "invalid_arguments", "permission"),
        ("spawn", good | {"task": "x" * 200_001}, "invalid_arguments", "200,000"),
        ("spawn", good | {"permission": "workspace-write"}, "permission_denied", "worker_writes"),
        ("spawn", good | {"workspaceRoot": str(sandbox.home)}, "foreign_root", "not a trusted"),
        ("status", {"id": "f" * 32}, "not_found", "f" * 32),
        ("wait", {"ids": []}, "invalid_arguments", "ids"),
        ("dance", {}, "unknown_tool", "dance"),
    ):
        error = client(tool, **arguments)["error"]
        assert (error["code"], error["retryable"]) == (code, False) and cause in error["message"]
    assert client("list", ownerId=None, limit=5.0) == {"workers": [], "total": 0, "nextOffset": None}


def test_a_worker_outlives_its_client_and_the_next_is_told_when_it_stops(client, sandbox, cli):
    worker = client(
        "spawn", requestId="a", task=gated(sandbox), ownerId="me", parentPolicy="cancel-on-expiry"
    )
    client.leave()
    second = PlainClient(cli)
    assert second("status", id=worker["id"])["busy"] and "logging" in second.greeting["capabilities"]
    (sandbox.root / "gate").touch()
    note = second.read()
    assert note["method"] == "notifications/message"
    assert (note["params"]["data"]["id"], note["params"]["data"]["state"]) == (worker["id"], "completed")
    assert second("wait", ids=[worker["id"]])["workers"][0]["output"] == "begun\n\ndone"
    second.leave()


@pytest.mark.essential
def test_a_retry_after_roost_was_killed_finds_one_worker_that_can_be_resumed(client, sandbox, cli):
    request = {"requestId": "a", "task": gated(sandbox), "ownerId": "me"}
    worker = client("spawn", **request)["id"]
    eventually(lambda: client("status", id=worker)["output"])
    (killed := cli.owner()).kill()
    killed.wait(30)
    again = client("spawn", **request)
    assert (again["id"], again["state"], again["busy"]) == (worker, "interrupted", False)
    assert [each["id"] for each in client("list")["workers"]] == [each["id"] for each in cli.json("chats")]
    assert client("list")["total"] == 1 and cli.owner() != killed
    (sandbox.root / "gate").touch()
    client("resume", id=worker, requestId="b", ownerId="me")
    (done,) = client("wait", ids=[worker])["workers"]
    assert (done["state"], done["turns"][0]["attempts"]) == ("completed", 2)


@asynccontextmanager
async def newest_client(cli):
    program, *arguments = cli.program
    place = {"cwd": cli.sandbox.project, "env": cli.sandbox.environment}
    async with mcp.Client(
        mcp.StdioServerParameters(command=program, args=[*arguments, "mcp"], **place)
    ) as made:
        yield made


async def test_a_client_of_the_newest_protocol_hears_of_it_as_a_resource(scripted_claude, sandbox, cli):
    cli("trust", sandbox.project)
    async with newest_client(cli) as client, asyncio.timeout(60):
        spawned = await client.call_tool("subagent_spawn", {"requestId": "a", "task": gated(sandbox)})
        address = f"roost://workers/{json.loads(spawned.content[0].text)['id']}"
        async with client.listen(resource_subscriptions=[address]) as news:
            (sandbox.root / "gate").touch()
            assert (await anext(news)).uri == address
        assert json.loads((await client.read_resource(address)).contents[0].text)["state"] == "completed"
