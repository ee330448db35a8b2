"""The Memory page, /remember, the switches and the trace, by clicks."""

import asyncio
import json
import subprocess
import sys

import pytest

from roost.model.chats import Approve, Prompt
from roost.model.memory import MemoryKind, Scope
from roost.model.operations.chatting import Ask, DeleteChat
from roost.model.operations.remembering import ListMemories, ProposeForgetting, Remember, SetSwitches
from roost.model.operations.system import ChangeSetting
from tests.support.agents.steps import Run, Say, Write
from tests.support.remembering import kept
from tests.support.tasks import write
from tests.support.waiting import until


async def photograph_both(desk, name):
    await desk.photograph(name)
    await desk.link.run(ChangeSetting("appearance", "light"))
    desk.window.resize(720, 480)
    await desk.photograph(f"{name}-small")
    await desk.link.run(ChangeSetting("appearance", "dark"))
    desk.window.resize(1280, 800)


async def remember(desk, text, *more, **options):
    return await desk.link.run(Remember(text, *more, folder=str(desk.sandbox.project), **options))


async def test_records_are_added_searched_edited_exported_and_deleted(sandbox, desk):
    await desk.open()
    await desk.click("Memory")
    await desk.sees("Nothing remembered yet")
    await desk.photograph("memory-empty")
    await desk.click("Add")
    await desk.fill("Text", "The password is swordfish")
    await desk.click("Save")
    assert "secret" in (await desk.refusal()).message
    await desk.fill("Text", "Never edit generated code")
    await desk.loses("a secret")
    await desk.pick("Kind", "Constraint")
    await desk.sees("whatever the prompt")
    await desk.fill("File", "api/schema.py")
    await desk.photograph("memory-form")
    await desk.click("Save")
    await desk.closes_its_dialog()
    await desk.sees("api/schema.py")
    await remember(desk, "Invoices round up")
    await desk.sees("2 records")
    await desk.fill("Search memory", "invoice")
    await desk.loses("generated")
    await desk.click("Edit: Invoices round up")
    await desk.fill("Text", "Invoices round down")
    await desk.click("Every project")
    await desk.click("Save")
    await desk.sees("everywhere · from you")
    await desk.fill("Search memory", "zebra")
    await desk.sees("Nothing found")
    desk.press("Ctrl+A", "Backspace")
    await desk.click("Export…")
    await desk.choose_file(file := sandbox.home / "out.json")
    exported = json.loads(await until(lambda: file.exists() and file.read_text()))
    assert [(each["kind"], each["scope"]) for each in exported] == [
        ("fact", "everywhere"),
        ("constraint", "project"),
    ]
    await desk.click("Delete: Invoices round down")
    await desk.click("Delete")
    await desk.closes_its_dialog()
    await desk.loses("Invoices")
    assert await kept(desk.link) == ["Never edit generated code"]


async def test_proposals_are_settled_and_each_view_is_cleared(sandbox, scripted_codex, desk):
    write(sandbox.project, {"Makefile": "test:\n"})
    await desk.open()
    await desk.send("hello")
    await desk.settles(turns=1)
    await remember(desk, "Answer in British English.", MemoryKind.PREFERENCE, Scope.EVERYWHERE)
    await remember(
        desk, "Webhooks are retried five times, with backoff.", MemoryKind.DECISION, chat=desk.chat.id
    )
    for text in ("We deploy by FTP.", "Amounts are whole cents."):
        await desk.link.run(
            ProposeForgetting((await remember(desk, text)).id, desk.chat.id, "It looks stale.")
        )
    await desk.restart()
    await until(lambda: desk.window.sidebar.memory.accessibleDescription() == "2 proposed for deletion")
    await desk.click("Memory")
    await desk.click("This project")
    await desk.sees("make test")
    await photograph_both(desk, "memory")
    await desk.click("Keep it")
    await until(lambda: desk.text().count("Codex proposes") == 1)
    await desk.click("Delete it")
    await desk.loses("FTP")
    for view, before, left in (
        ("This chat", "1 record", 3),
        ("This project", "3 records", 1),
        ("Everything", "1 record", 0),
    ):
        await desk.click(view)
        await desk.sees(before)
        await desk.click("Clear…")
        await desk.click("Clear")
        await desk.closes_its_dialog()
        await until(lambda left=left: has(desk, left))


async def test_a_deleted_chat_takes_its_own_records_and_their_proposals_along(scripted_codex, desk):
    await desk.open()
    await desk.send("hello")
    await desk.settles(turns=1)
    record = await remember(desk, "Only here", scope=Scope.CHAT, chat=desk.chat.id)
    await desk.link.run(ProposeForgetting(record.id, desk.chat.id))
    await until(lambda: desk.window.sidebar.memory.accessibleDescription())
    await desk.link.run(DeleteChat(desk.chat.id))
    await until(lambda: not desk.window.sidebar.memory.accessibleDescription())
    assert await kept(desk.link) == []


async def has(desk, count):
    return len(await kept(desk.link)) == count


async def test_what_is_remembered_shows_in_the_turn_until_a_switch_stops_it(scripted_codex, desk):
    await desk.open()
    await desk.send("/remember Invoices round up")
    await desk.sees("Remembered for мой проект: Invoices round up")
    await desk.send("Print an invoice")
    await desk.reads("The agent also gets 1 record from memory.")
    await desk.settles(turns=1)
    await desk.click("More")
    await desk.choose_in_menu("Isolate from Other Chats")
    await desk.click("Isolated")
    await desk.choose_in_menu("Read no saved memory")
    await desk.sees("Isolated · No memory")
    await photograph_both(desk, "memory-switches")

    await desk.click("New chat")
    await desk.click("Memory switches")
    await desk.choose_in_menu("Read no saved memory")
    await desk.sees("No memory")
    await desk.send("Print an invoice")
    await desk.settles(turns=1)
    await desk.reads("Completed")
    assert "round up" not in desk.text() and desk.button("No memory")
    await desk.send("/trace")
    await desk.sees("Reading memory (this chat reads no saved memory)")


async def test_a_private_chat_remembers_nothing_even_before_its_first_prompt(scripted_codex, desk):
    await desk.open()
    await desk.click("Private")
    await desk.send("/remember A private thought")
    await desk.sees("Nothing was stored: this chat is private.")
    assert await kept(desk.link) == []


async def test_the_switches_fit_beside_a_worktrees_tools(repository, scripted_codex, desk):
    await desk.open()
    await desk.finished_in_a_worktree()
    await desk.link.run(SetSwitches(desk.chat.id, is_isolated=True, reads_memory=False))
    desk.window.resize(720, 480)
    await until(lambda: desk.button("Memory switches") and desk.button("More"))
    assert "isolated, no memory" in desk.button("Memory switches").toolTip()
    await desk.photograph("memory-worktree")
    assert desk.window.width() == 720


@pytest.mark.slow
async def test_an_agents_command_obeys_its_chats_switches(sandbox, scripted_codex, desk):
    async def as_agent(*arguments):
        environment = sandbox.environment | {"ROOST_CHAT": desk.chat.id}
        command = [sys.executable, "-m", "roost", *arguments, "--json"]
        ran = await asyncio.to_thread(
            subprocess.run, command, env=environment, cwd=sandbox.project, capture_output=True
        )
        return json.loads(ran.stdout)

    await desk.open()
    other = await desk.link.run(Ask(Prompt("Zanzibar"), folder=str(sandbox.project), read_only=True))
    await desk.send("hello")
    await desk.settles(turns=1)
    assert await as_agent("search", "Zanzibar")
    await desk.link.run(SetSwitches(desk.chat.id, is_isolated=True, reads_memory=False))
    assert await as_agent("search", "Zanzibar") == []
    assert "may not read" in (await as_agent("export", other.chat))["error"]
    assert "reads no saved memory" in (await as_agent("recall", "anything"))["error"]
    assert (await as_agent("remember", "Mine alone"))[0]["scope"] == "chat"


async def test_a_turn_shows_its_trace_and_its_chat_is_archived_on_deletion(sandbox, repository, claude, desk):
    sandbox.script("pytest", "test -e vat.py")
    await desk.open()
    await remember(desk, "VAT is rounded for each line.")
    steps = (Run("pytest -q"), Write("vat.py", "RATE = 20\n"), Run("pytest -q"), Say("VAT is now 20%."))
    claude.model.script(*([step] for step in steps))
    turn = await desk.link.run(Ask(Prompt("Add VAT"), folder=str(sandbox.project), approve=Approve.ALL))
    await desk.choose("Add VAT")
    await desk.settles(turns=1)
    await desk.reads("Completed")
    await desk.click_in_transcript("Details, collapsed")
    await desk.reads("VAT is rounded for each line.")
    await desk.photograph("memory-turn")
    await desk.click_in_transcript("Trace of turn 1")
    await desk.sees("`pytest -q` passed after the last change.")
    assert all(each in desk.text() for each in ("exit 1", "Approvals", "sent"))
    await desk.photograph("trace")
    await desk.click("Close")
    await desk.closes_its_dialog()
    await desk.click("More")
    await desk.choose_in_menu("Delete…")
    await desk.click("Archive its summary in memory first")
    await desk.sees("Files: vat.py")
    await desk.photograph("memory-archive")
    await desk.click("Delete")
    await until(lambda: turn.chat not in desk.link.chats)
    (archive,) = await desk.link.run(ListMemories("archive"))
    assert archive.text == "Chat “Add VAT”\nAsked: Add VAT\nResult: VAT is now 20%.\nFiles: vat.py"
