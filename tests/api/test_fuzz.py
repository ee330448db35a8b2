"""Whatever a client sends, it gets an answer with a cause, and Roost goes on. FUZZ_SEEDS asks for more."""

import asyncio
import json
import os
import random

import msgspec
import pytest
from msgspec import inspect

from roost.model.operations.declared import METHODS
from tests.support.plans import Planner
from tests.support.workers import Owner

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", "1")))
ROUNDS = 6
# They end Roost, change what the connection is, open a window, or wait.
LEFT_OUT = ("app.", "editor.", "desktop.", "plan.start_in", "agents.sign_in", "workers.wait", "mcp.check")
TEXTS = [
    "",
    " ",
    "a",
    "-x",
    "..",
    "a/../..",
    "\0",
    "\n",
    "é🐦",
    "\u202e",
    "%s{}",
    "'\";--",
    "*",
    "x" * 5000,
    "1.1",
]
NUMBERS = [0, 1, -1, 2, 30, 2**31, 2**63, -(2**63), 10**30]
JUNK = [None, True, 1.5, [], {}, [[]], {"": None}, *TEXTS, *NUMBERS]


def value_for(kind, name, known, chance):
    """Mostly of the right type, and often a real id, so that it gets past the first checks."""
    if chance.random() < 0.03:
        return chance.choice(JUNK)
    match kind:
        case inspect.Metadata():
            return value_for(kind.type, name, known, chance)
        case inspect.UnionType():
            return value_for(chance.choice(kind.types), name, known, chance)
        case inspect.DataclassType():
            given = (
                each for each in kind.fields if each.required or each.name in known or chance.random() < 0.4
            )
            return {each.name: value_for(each.type, each.name, known, chance) for each in given}
        case inspect.CollectionType():
            return [value_for(kind.item_type, name, known, chance) for _ in range(chance.randrange(3))]
        case inspect.DictType():
            return {chance.choice(TEXTS): value_for(kind.value_type, name, known, chance)}
        case inspect.EnumType():
            return chance.choice(list(kind.cls))
        case inspect.StrType():
            return chance.choice(known[name] if name in known and chance.random() < 0.85 else TEXTS)
        case inspect.IntType() | inspect.FloatType():
            return chance.choice(NUMBERS)
        case inspect.BoolType():
            return chance.random() < 0.5
    return None


@pytest.mark.parametrize("seed", SEEDS)
async def test_no_parameters_crash_a_method(repository, scripted_claude, roost, server, seed):
    chance, project = random.Random(seed), str(repository)
    reader, writer = await asyncio.open_unix_connection(roost.sandbox.folders.socket, limit=1 << 26)
    await Planner(roost).write()
    turn = (await roost.ended(await roost.ask("Hello"))).turn
    worker = await Owner(roost, None).spawn()
    known = {"chat": [turn.chat], "turn": [turn.id], "id": [worker.id, "1.1"], "agent": ["claude"]}
    known |= {name: [project] for name in ("folder", "project", "workspace_root")}
    methods = [each for each in sorted(METHODS) if not each.startswith(LEFT_OUT)] * ROUNDS
    chance.shuffle(methods)
    # What takes the others' subjects away comes last.
    methods.sort(key=lambda method: method.endswith((".delete", ".forget", ".change")))
    crashes, answered = [], 0
    for method in methods:
        params = value_for(inspect.type_info(METHODS[method]), "", known, chance)
        writer.write(json.dumps({"id": 1, "method": method, "params": params}).encode() + b"\n")
        reply = json.loads(await asyncio.wait_for(reader.readline(), 60))
        answered += "result" in reply
        if "unexpectedly" in reply.get("error", {}).get("message", "") or reply["id"] != 1:
            crashes.append(f"{method} {str(params)[:300]}: {reply['error']['diagnostic'][:200]}")
    writer.close()
    assert not crashes, "\n".join(crashes)
    assert answered > len(methods) / 5
    await roost.restart()  # all that was stored can be read


@pytest.mark.parametrize("seed", SEEDS)
async def test_no_bytes_end_the_connection(sandbox, server, seed):
    chance, good = random.Random(seed), msgspec.json.encode({"id": 7, "method": "chats.list", "params": {}})
    reader, writer = await asyncio.open_unix_connection(sandbox.folders.socket)
    pieces = [
        b"[" * 5000,
        b"\xff",
        b"\0",
        b'"\\ud800"',
        b"NaN",
        b"1e999",
        b"9" * 5000,
        b"\r",
        b"{",
        b'"',
        b",",
    ]
    for _ in range(500):
        start = chance.randrange(len(good))
        writer.write(good[:start] + chance.choice(pieces) + good[start + chance.randrange(4) :] + b"\n")
    writer.write(good.replace(b"7", b'"last"') + b"\n")
    writer.write_eof()
    replies = [json.loads(line) for line in (await reader.read()).splitlines()]
    writer.close()
    assert len(replies) == 501 and {"id": "last", "result": []} in replies
