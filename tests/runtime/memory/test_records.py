"""Keeping, finding, changing and deleting records."""

import json

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.memory import MemoryKind, Scope
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.remembering import (
    ClearMemory,
    DismissProposal,
    EditMemory,
    ExportMemory,
    Forget,
    ListMemories,
    ProposeForgetting,
    Recall,
    Remember,
    SetSwitches,
)
from tests.support.landing import done, land
from tests.support.remembering import chat_in, kept, remember
from tests.support.tasks import write


async def recalled(roost, query, **options):
    return [each.text for each in await roost.run(Recall(query, str(roost.sandbox.project), **options))]


async def test_a_record_outlives_a_restart_and_is_found_by_inflected_words(roost):
    await remember(roost, "Invoices are rounded half up.")
    await remember(roost, "Rounding of shipping costs is undecided.")
    await remember(roost, "Webhooks retry five times.")
    await roost.restart()
    assert await recalled(roost, "round an invoice") == [
        "Invoices are rounded half up.",
        "Rounding of shipping costs is undecided.",
    ]
    assert await recalled(roost, '"NEAR( * OR \0') == []
    assert [each.text for each in await roost.run(ListMemories('webh "retried"'))] == [
        "Webhooks retry five times."
    ]


async def test_scope_decides_who_reads(scripted_codex, roost):
    mine, other = await chat_in(roost), await chat_in(roost)
    await remember(roost, "Tabs in this chat", scope=Scope.CHAT, chat=mine)
    await remember(roost, "Tabs in this project")
    await remember(roost, "Tabs everywhere", scope=Scope.EVERYWHERE)
    assert len(await recalled(roost, "tabs", chat=mine)) == 3
    assert sorted(await recalled(roost, "tabs", chat=other)) == ["Tabs everywhere", "Tabs in this project"]
    elsewhere = await roost.run(Recall("tabs", await roost.another_project()))
    assert [each.text for each in elsewhere] == ["Tabs everywhere"]
    await roost.run(DeleteChat(mine))
    assert sorted(await kept(roost)) == ["Tabs everywhere", "Tabs in this project"]


async def test_bad_records_are_refused_with_their_cause(sandbox, roost):
    sandbox.environment["SHOP_TOKEN"] = "plain-looking-words"
    await roost.restart()
    for text, options, cause in (
        (" ", {}, "empty"),
        ("x " * limits.RECORD_CHARACTERS, {}, "at most 2,000"),
        ("Try plain-looking-words", {}, "a secret"),
        ("It \x1b[31mfailed", {}, "raw output"),
        ("Fine", {"path": "../other.py"}, "inside its project"),
        ("Fine", {"kind": MemoryKind.ARCHIVE}, "kind is one of"),
        ("Fine", {"scope": Scope.CHAT}, "needs a chat"),
    ):
        with pytest.raises(RoostError, match=cause):
            await remember(roost, text, **options)
    assert await kept(roost) == []


async def test_an_edit_is_screened_and_searched_like_a_new_record(roost):
    memory = await remember(roost, "Deploy on Fridays")
    assert await remember(roost, "deploy on fridays") == memory
    with pytest.raises(RoostError, match="a secret"):
        await roost.run(EditMemory(memory.id, "The password is swordfish"))
    await roost.run(EditMemory(memory.id, "Release on Mondays", MemoryKind.DECISION, path="ops/ship.sh"))
    assert await recalled(roost, "deploy") == []
    assert await recalled(roost, "ship.sh") == ["Release on Mondays"]
    (exported,) = json.loads(await roost.run(ExportMemory()))
    assert (exported["kind"], exported["path"], exported["source"]) == ("decision", "ops/ship.sh", "user")


async def test_detected_facts_follow_the_files_until_the_user_overrules_them(sandbox, roost):
    scripts = json.dumps({"scripts": {"test": "jest", "lint": "eslint", "build": "tsc"}})
    write(sandbox.project, {"package.json": scripts})
    assert await recalled(roost, "tests") == ["Run the tests with `npm run test`."]
    write(sandbox.project, {"Makefile": "test: unit\n"})
    assert await recalled(roost, "tests") == ["Run the tests with `make test`."]
    found = {each.text.split()[0]: each for each in await roost.run(ListMemories())}
    await roost.run(Forget(found["Run"].id))
    await roost.run(EditMemory(found["Lint"].id, "Lint with `biome`."))
    write(sandbox.project, {"package.json": "{not json", "pyproject.toml": "[tool.pytest]\n[tool.ruff]\n"})
    await roost.restart()
    assert await recalled(roost, "tests lint build") == ["Lint with `biome`."]


async def test_clearing_takes_a_chat_a_project_or_everything(sandbox, scripted_codex, roost):
    chat, another = await chat_in(roost), await roost.another_project()
    await remember(roost, "Of the chat", chat=chat)
    await remember(roost, "Of the project")
    await remember(roost, "Of everywhere", scope=Scope.EVERYWHERE)
    await roost.run(Remember("Of another", folder=another))
    with pytest.raises(RoostError, match="Name the chat"):
        await roost.run(ClearMemory(Scope.CHAT))
    assert await roost.run(ClearMemory(Scope.CHAT, chat)) == 1
    assert await roost.run(ClearMemory(Scope.PROJECT, str(sandbox.project))) == 1
    assert sorted(await kept(roost)) == ["Of another", "Of everywhere"]
    await roost.run(ClearMemory(Scope.EVERYWHERE))
    assert await kept(roost) == []


async def test_an_agent_proposes_only_what_its_chat_can_read(scripted_codex, roost):
    chat = await chat_in(roost)
    mine = await remember(roost, "Old news")
    hidden = await roost.run(Remember("Far away", folder=await roost.another_project()))
    with pytest.raises(RoostError, match="no record"):
        await roost.run(ProposeForgetting(hidden.id, chat))
    with pytest.raises(RoostError, match="a secret"):
        await roost.run(ProposeForgetting(mine.id, chat, "password=swordfish"))
    await roost.run(ProposeForgetting(mine.id, chat, "It is stale."))
    first, _ = await roost.run(ListMemories())
    assert (first.text, first.proposal.author, first.proposal.reason) == ("Old news", "Codex", "It is stale.")
    await roost.run(DismissProposal(mine.id))
    assert mine in await roost.run(ListMemories())


async def test_an_isolated_chat_shares_nothing_with_other_chats(scripted_codex, roost):
    apart, other = await chat_in(roost), await chat_in(roost)
    await roost.run(SetSwitches(apart, is_isolated=True))
    await remember(roost, "Queue from apart", chat=apart)
    await remember(roost, "Queue from other", chat=other)
    await remember(roost, "Queue from nowhere")
    assert sorted(await recalled(roost, "queue", chat=apart)) == ["Queue from apart", "Queue from nowhere"]
    assert sorted(await recalled(roost, "queue", chat=other)) == ["Queue from nowhere", "Queue from other"]


async def test_an_archive_has_the_gist_without_secrets_or_output(scripted_codex, roost):
    secret = "x7" * 20
    chat = await chat_in(
        roost, f"Move the ledger to Postgres. {'Soon. ' * 5}The token is {secret}\n```\nraw rows\n```"
    )
    await roost.run(DeleteChat(chat, archive=True))
    (memory,) = await roost.run(ListMemories())
    assert (memory.kind, memory.source) == ("archive", "chat")
    assert "Result: You said: Move the ledger to Postgres." in memory.text
    assert "x7" not in memory.text and "raw rows" not in memory.text
    assert await recalled(roost, "ledger") == [memory.text]


async def test_a_landing_leaves_an_outcome(sandbox, repository, scripted_codex, roost):
    landing = await land(await done(roost, "Paginate", {"orders.py": "PAGE = 50\n"}))
    (memory,) = await roost.run(ListMemories())
    assert (memory.kind, memory.source, memory.project) == ("outcome", "landing", str(sandbox.project))
    assert memory.text == f"“Paginate” landed on main as {landing.commit[:10]}.\nResult: Paginate is done"
