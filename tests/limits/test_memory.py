"""Records of memory: their size, their number, and how many go with a prompt."""

import random
from pathlib import Path

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.memory import Memory, MemoryKind, Scope, Source
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.remembering import (
    EditMemory,
    Forget,
    ListMemories,
    ReadTrace,
    Recall,
    RecallAsAgent,
)
from roost.store import changes
from tests.support.agents.scripted import hang, play, say
from tests.support.landing import done
from tests.support.remembering import chat_in, kept, remember
from tests.support.running import said

pytestmark = pytest.mark.usefixtures("scripted_claude")


def store(roost, texts):
    """Past the screening, which for so many would take minutes."""
    record = (MemoryKind.FACT, Scope.PROJECT, Source.USER, str(roost.sandbox.project))
    kind, scope, source, project = record
    rows = (Memory(f"{at:012}", kind, text, scope, source, at, project) for at, text in enumerate(texts))
    with roost.database() as db, db:
        changes.apply(db, rows)


async def sent_with(roost, prompt):
    """The memory that the agent got, and why any more was left out."""
    exchange = await roost.ended(await roost.ask(prompt))
    skipped = [(each.subject, each.reason) for each in exchange.turn.memory if each.verdict == "skipped"]
    return said(exchange).removeprefix(f"You said: {prompt}\n\n"), skipped


async def recalled(roost, query):
    return (await roost.run(RecallAsAgent(query, workspace_root=str(roost.sandbox.project)))).text


async def test_one_record(roost):
    text = "Invoices ".ljust(limits.RECORD_CHARACTERS, "я")
    record = await remember(roost, text)
    for change in (remember(roost, text + "я"), roost.run(EditMemory(record.id, text + "я"))):
        with pytest.raises(RoostError, match="at most 2,000 characters"):
            await change
    assert await kept(roost) == [text] and (await sent_with(roost, "Invoices"))[0].endswith(text)


async def test_the_records_that_go_with_a_prompt(roost):
    for number in range(limits.MEMORY_RECORDS):
        await remember(roost, f"Rule {number}", kind=MemoryKind.PREFERENCE)
    for left_out in ([], [("1 record", "over the budget")]):
        told, skipped = await sent_with(roost, "Hello")
        assert (told.count("Rule"), skipped) == (limits.MEMORY_RECORDS, left_out)
        assert (await recalled(roost, "rule")).count("Rule") == limits.MEMORY_RECORDS
        await remember(roost, "Rule extra", kind=MemoryKind.PREFERENCE)


async def test_the_characters_that_go_with_a_prompt(roost):
    await remember(roost, "Invoices ".ljust(limits.RECORD_CHARACTERS, "a"))
    record = await remember(roost, "Invoices b")
    room = limits.MEMORY_CHARACTERS - len(await recalled(roost, "invoices"))
    await roost.run(EditMemory(record.id, record.text + "b" * room))
    told, skipped = await sent_with(roost, "Invoices")
    assert len(told) == len(await recalled(roost, "invoices")) == limits.MEMORY_CHARACTERS and not skipped
    await roost.run(EditMemory(record.id, record.text + "b" * (room + 1)))
    told, skipped = await sent_with(roost, "Invoices")
    assert told.count("Invoices") == 1 and skipped == [("1 record", "over the budget")]


async def test_the_records_that_the_user_recalls(roost):
    store(roost, [*(f"Needle pin {number}" for number in range(limits.SEARCH_RESULTS)), "Needle"])
    for query in ("pin", "needle"):
        assert len(await roost.run(Recall(query, str(roost.sandbox.project)))) == limits.SEARCH_RESULTS


async def test_a_full_memory(repository, roost):
    job = await done(roost, "Work", {})
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(3000)]
    count = limits.RECORD_CHARACTERS // 8
    store(roost, (" ".join(chance.choices(words, k=count)) for _ in range(limits.STORED_MEMORIES - 1)))
    last = await remember(roost, "Zanzibar invoices round up")
    with pytest.raises(RoostError, match="holds 20,000 records already"):
        await remember(roost, "One more")
    with pytest.raises(RoostError, match="holds 20,000 records already"):
        await roost.run(DeleteChat(job.id, archive=True))
    assert Path((await job.chat()).folder).is_dir()

    (repository / "go.mod").touch()  # gives facts to detect
    assert last.text in (await sent_with(roost, f"Zanzibar invoices {' '.join(words[:40])}"))[0]
    assert len(await roost.run(ListMemories())) == limits.STORED_MEMORIES
    (repository / "go.mod").unlink()
    await roost.run(Forget(last.id))
    assert (await remember(roost, "One more")).text == "One more"


async def test_the_memory_decisions_of_one_turn(roost):
    await roost.hears(turn := await roost.ask(play(say("at work"), hang())), "at work")
    texts = [f"Fact {number}" for number in range(limits.MEMORY_DECISIONS + 1)]
    for text in texts:
        await remember(roost, text, chat=turn.chat, by_agent=True)
    assert [each.subject for each in (await roost.run(ReadTrace(turn.id))).memory] == texts[:-1]
    assert sorted(await kept(roost)) == sorted(texts) and await chat_in(roost, read_only=True)
