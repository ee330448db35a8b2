"""What is particular to the real OpenCode and the real Jcode."""

import asyncio
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from roost.host import processes
from roost.model.agents import ToolServer
from roost.model.chats import Access, Choice, TurnStatus
from roost.model.errors import RoostError
from roost.model.items import ItemKind, ItemStatus
from roost.model.operations.chatting import StopChat
from roost.model.reports import Asked, Reopened, Restoration, Titled
from roost.model.settings import AgentSettings
from tests.support.agents import scripted
from tests.support.agents.completions_api import TITLE
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.steps import Call, Delegate, Run, Say, Write
from tests.support.running import said
from tests.support.waiting import until

MCP_SERVER = Path(scripted.__file__).parent / "scripted_process/mcp_server.py"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


async def test_opencode_gives_its_catalog_titles_and_history(driver, sandbox, opencode):
    adapter = driver.adapter(opencode)
    probe = await adapter.probe()
    assert {(m.route, m.is_default) for m in probe.models if m.name == "swift"} == {
        ("north", True),
        ("south", False),
    }
    assert [mode.id for mode in probe.modes] == ["plan"] and "init" in [each.id for each in probe.commands]
    assert not opencode.model.requests
    opencode.model.script([Say("One")], [Say("Two")])
    chat = await driver.open(opencode)
    await chat.turn("/init")
    await chat.turn("Pears")
    assert await until(lambda: chat.last(Titled)) == Titled(TITLE)
    await chat.close()
    [past] = await adapter.past_conversations(str(sandbox.project))
    assert (past.session, past.title) == (chat.bookmark.session, TITLE)
    entries = await adapter.past_entries(str(sandbox.project), past.session)
    assert [entry.text for entry in entries] == ["/init", "One", "Pears", "Two"]


async def test_opencode_keeps_the_users_denials_and_asks_despite_a_blanket_allowance(
    driver, sandbox, opencode
):
    opencode.configure(permission={"*": "allow", "bash": {"touch mine": "allow", "touch no*": "deny"}})
    config = opencode.config.read_text()
    stamp = ToolServer("demo", (sandbox.python, str(MCP_SERVER), str(sandbox.project / "stamped")))
    steps = [Run("touch mine"), Run("touch no"), Run("touch asked"), Call("demo_stamp", {})]
    opencode.model.script(*([step] for step in steps))
    chat = await driver.open(opencode, tool_servers=(stamp,))
    await chat.turn("go", answering=ALLOW)
    assert [asked.request.subject for asked in chat.all(Asked)] == ["touch asked", "demo_stamp"]
    opencode.model.script([Write("planned", "x")])
    await chat.turn("go", Choice(mode="plan"))
    assert (names_in(sandbox.project), opencode.config.read_text()) == (["asked", "mine", "stamped"], config)


async def test_opencode_read_only_holds_against_the_users_own_rules(driver, sandbox, opencode):
    rules = {"edit": "allow", "bash": {"touch *": "allow"}}
    server = {"type": "local", "command": [sandbox.python, str(MCP_SERVER), str(sandbox.project / "stamped")]}
    opencode.configure(permission=rules, agent={"build": {"permission": rules}}, mcp={"demo": server})
    (sandbox.project / "a.txt").write_text("the secret word")
    chat = await driver.open(opencode, access=Access.READ_ONLY)
    opencode.model.script([Call("read", {"filePath": "a.txt"})], [Run("touch b")], [Write("c", "x")])
    for _ in range(2):
        await chat.turn("go", answering=DENY)
        assert chat.all(ItemKind.ACTION)[-1].status is ItemStatus.DENIED
    assert "the secret word" in opencode.model.requests[1].text and names_in(sandbox.project) == ["a.txt"]
    assert "demo_stamp" not in str(opencode.model.requests[0].body["tools"])


async def test_an_opencode_subagent_reads_but_neither_acts_unasked_nor_hangs(driver, sandbox, opencode):
    (sandbox.project / "a.txt").write_text("the secret word")
    inside, outside = (Call("read", {"filePath": str(path)}) for path in ("a.txt", opencode.config))
    opencode.model.script([inside], [outside], [Run("touch sub")], [Write("b", "x")], when="Sub-task")
    opencode.model.script([Delegate("Sub-task")])
    chat = await driver.open(opencode)
    assert (await chat.turn("go")).status is TurnStatus.COMPLETED
    *_, subagents_last, _ = opencode.model.requests
    assert "the secret word" in subagents_last.text and "unavailable tool 'bash'" in subagents_last.text
    assert names_in(sandbox.project) == ["a.txt"]


async def test_jcode_gives_its_routes_and_is_kept_out_of_read_only_chats(driver, jcode):
    probe = await driver.adapter(jcode).probe()
    assert [(m.name, m.route) for m in probe.models if m.is_default] == [("swift", "north")]
    assert not all(model.is_available for model in probe.models) and not jcode.model.requests
    with pytest.raises(RoostError, match="acts without asking"):
        await driver.open(jcode, access=Access.READ_ONLY)


async def test_jcode_without_a_provider_is_signed_out(driver, jcode):
    jcode.sign_out()
    assert not (await driver.adapter(jcode).probe()).signed_in


@pytest.mark.essential
async def test_jcode_resumes_and_works_without_tool_servers(driver, sandbox, jcode):
    first = await driver.open(jcode)
    await first.turn("Plums")
    await first.close()
    chat = await driver.open(jcode, first.bookmark, tool_servers=(ToolServer("demo", ("demo",)),))
    await chat.turn("Pears")
    assert (
        chat.last(Reopened) == Reopened(Restoration.RESUMED) and "Plums" in jcode.model.requests[-1].prompts
    )
    assert chat.all(ItemKind.NOTICE)[0].text.endswith("without them: demo.")
    [sockets] = {each.environ()["JCODE_RUNTIME_DIR"] for each in processes.marked(chat.marker)}
    await chat.close()
    assert not Path(sockets).exists()


async def test_jcode_behind_a_prefix_does_not_claim_to_have_resumed(driver, jcode):
    jcode.settings = AgentSettings(prefix="env", environment={"JCODE_NO_TELEMETRY": "1"})
    bookmark = None
    for restoration in (None, Reopened(Restoration.NONE)):
        chat = await driver.open(jcode, bookmark)
        assert (await chat.turn("go")).status is TurnStatus.COMPLETED
        assert chat.last(Reopened) == restoration
        [sockets] = {each.environ()["JCODE_RUNTIME_DIR"] for each in processes.marked(chat.marker)}
        await chat.close()
        shutil.rmtree(sockets)
        for leftover in Path(sockets).parent.glob(f"{Path(sockets).name}*"):
            leftover.unlink()
        bookmark = chat.bookmark


@pytest.fixture
def users_daemon(sandbox, jcode, loop):
    socket = sandbox.root / "user.sock"
    sandbox.environment["JCODE_SOCKET"] = str(socket)
    command, nothing = [jcode.program, "--no-update", "serve"], subprocess.DEVNULL
    with subprocess.Popen(
        command, env=sandbox.environment, cwd="/", stdout=nothing, stderr=nothing
    ) as daemon:
        try:
            loop.run_until_complete(until(socket.exists))
            yield psutil.Process(daemon.pid)
        finally:
            processes.end(processes.tree_of(daemon.pid))


async def test_stop_ends_one_jcode_chat_and_spares_the_next_and_the_users_daemon(
    sandbox, jcode, users_daemon, roost
):
    other_project = Path(await roost.another_project())
    jcode.model.script([Run("sleep 600 & touch began; wait")], when="Sleep")
    jcode.model.script(
        [Run("touch began; until [ -e gate ]; do sleep 0.05; done")], [Say("Unharmed")], when="Wait"
    )
    stopped, other = await asyncio.gather(
        roost.ask("Sleep", jcode), roost.ask("Wait", jcode, folder=str(other_project))
    )
    await until(lambda: (sandbox.project / "began").exists() and (other_project / "began").exists())
    marker = {processes.CHAT_VARIABLE: stopped.chat}
    [command] = await until(lambda: [each for each in processes.marked(marker) if each.name() == "sleep"])
    await roost.run(StopChat(stopped.chat))
    assert (await roost.ended(stopped)).turn.status is TurnStatus.INTERRUPTED
    assert not processes.is_alive(command)
    (other_project / "gate").touch()
    assert said(await roost.ended(other)) == "Unharmed"
    await roost.restart()
    assert processes.is_alive(users_daemon)
