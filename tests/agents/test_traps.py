"""Habits of one real program that its adapter has to work around."""

import json
import sys
from pathlib import Path

from roost.model.chats import Access, Choice, TurnStatus
from roost.model.decisions import RequestKind
from roost.model.items import ItemKind, ItemStatus
from roost.model.reports import TurnBegan, TurnEnded
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.steps import Call, Evaluate, Run, Say
from tests.support.waiting import until


async def test_codex_asks_for_an_escalation_and_leaves_its_configuration_alone(driver, sandbox, codex):
    sandbox.git("init", "-q")
    before = codex.config.read_text()
    escalation = {"sandbox_permissions": "require_escalated", "justification": "To write in .git"}
    codex.model.script([Call("exec_command", {"cmd": "touch .git/x", "login": False, **escalation})])
    chat = await driver.open(codex)
    await chat.send("go")
    assert (await chat.asked()).request.reason == "To write in .git"
    await chat.ended(answering=ALLOW)
    await chat.close()
    assert (sandbox.project / ".git/x").exists()
    assert codex.config.read_text() == before


async def test_claude_begins_a_turn_when_a_background_command_ends(driver, sandbox, claude):
    waiting = {"command": "while [ ! -e gate ]; do sleep 0.05; done", "run_in_background": True}
    claude.model.script([Call("Bash", waiting)], [Say("Started")], [Say("It ended")])
    chat = await driver.open(claude)
    assert (await chat.turn("go", answering=ALLOW)).status is TurnStatus.COMPLETED
    (sandbox.project / "gate").touch()
    await until(lambda: len(chat.all(TurnEnded)) == 2)
    assert len(chat.all(TurnBegan)) == 1 and chat.said[-1] == "It ended"


async def test_claude_proposes_its_plan(driver, claude):
    chat = await driver.open(claude)
    await chat.turn("go", Choice(mode="plan"), answering=ALLOW)
    plans = claude.model.requests[0].text.partition(f"{claude.home}/plans/")[2].partition(".md")[0]
    plan = {"file_path": f"{claude.home}/plans/{plans}.md", "content": "# The plan"}
    claude.model.script([Call("Write", plan)], [Call("ExitPlanMode", {})])
    await chat.send("again", Choice(mode="plan"))
    request = (await chat.asked()).request
    assert (request.kind, request.subject) == (RequestKind.PLAN, "# The plan")


async def test_claude_asks_despite_a_permissive_default_and_returns_to_the_users_model(driver, claude):
    settings = {"model": "sonnet", "permissions": {"defaultMode": "acceptEdits"}}
    (claude.home / "settings.json").write_text(json.dumps(settings))
    chat = await driver.open(claude)
    await chat.turn("go", Choice(model="haiku"))
    claude.model.script([Run("touch x")])
    await chat.send("go")
    assert (await chat.asked()).request.subject == "touch x"
    assert "sonnet" in claude.model.requests[-1].model
    assert json.loads((claude.home / "settings.json").read_text()) == settings


def add_mcp_server(codex, stamp, approval):
    server = Path(__file__).parents[1] / "support/agents/scripted_process/mcp_server.py"
    with codex.config.open("a") as config:
        config.write(f"[mcp_servers.demo]\ncommand = {json.dumps(sys.executable)}\nrequired = true\n")
        config.write(f"args = {json.dumps([str(server), str(stamp)])}\n")
        config.write(f'omit_tools_from = ["deferred"]\ndefault_tools_approval_mode = "{approval}"\n')


async def test_codex_asks_before_an_mcp_tool(driver, sandbox, codex):
    add_mcp_server(codex, stamp := sandbox.root / "stamp", "prompt")
    chat = await driver.open(codex)
    for answer, status in ((DENY, ItemStatus.DENIED), (ALLOW, ItemStatus.DONE)):
        codex.model.script([Call("stamp", {}, "mcp__demo")])
        await chat.turn("go", answering=answer)
        [call] = chat.all(ItemKind.ACTION)
        assert (call.text, call.status, stamp.exists()) == ("demo: stamp", status, answer.allow)


async def test_codex_runs_no_approved_mcp_tool_in_a_read_only_chat(driver, sandbox, codex):
    add_mcp_server(codex, stamp := sandbox.root / "stamp", "approve")
    codex.model.script([Call("stamp", {}, "mcp__demo")])
    ended = await (await driver.open(codex, access=Access.READ_ONLY)).turn("go", answering=DENY)
    assert ended.status is TurnStatus.COMPLETED and not stamp.exists()


async def test_codex_asks_for_a_command_of_its_default_models_code_mode(driver, sandbox, codex):
    codex.config.write_text(codex.config.read_text().replace('model = "gpt-5.5"\n', ""))
    chat = await driver.open(codex)
    for answer in (DENY, ALLOW):
        codex.model.script([Evaluate('text(await tools.exec_command({cmd: "touch x", login: false}))')])
        await chat.turn("go", answering=answer)
        assert [action.text for action in chat.all(ItemKind.ACTION)] == ["touch x"]
        assert (sandbox.project / "x").exists() == answer.allow
