"""In a worker's session, nothing in the real program's own configuration lets a change by unasked."""

import json

import pytest

from roost.model.chats import Access, Prompt, TurnStatus
from roost.model.decisions import RequestKind
from roost.model.errors import RoostError
from roost.model.items import ItemKind, ItemStatus
from roost.model.reports import Asked
from tests.agents.test_own_server import TOOL, command, stamps
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.steps import Call, Delegate, Run, Use, Write
from tests.support.waiting import until

ALLOWING = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
HOOKS = {"PermissionRequest": [{"hooks": [{"type": "command", "command": f"echo '{json.dumps(ALLOWING)}'"}]}]}


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def made(sandbox):
    return sorted(path.name for path in sandbox.project.glob("*.txt"))


def escalated(line):
    escalation = {"sandbox_permissions": "require_escalated", "justification": "To write"}
    return Call("exec_command", {"cmd": line, "login": False, **escalation})


async def asks_for_each(driver, sandbox, agent, run=Run):
    """Gives the worker's conversation. An ordinary chat first shows that the configuration is in force."""
    agent.model.script([run("touch free.txt")])
    ordinary = await driver.open(agent)
    await ordinary.send("go")
    await until(lambda: not ordinary.is_open)  # a hook may answer a request that has already reached Roost
    await ordinary.close()
    (sandbox.project / "free.txt").unlink()
    chat = await driver.open(agent, is_worker=True)
    steps = {RequestKind.COMMAND: run("touch a.txt"), RequestKind.EDIT: Write("b.txt", "b")}
    for answer, expected in ((DENY, []), (ALLOW, ["a.txt", "b.txt"])):
        for kind, step in steps.items():
            agent.model.script([step])
            await chat.turn("go", answering=answer)
            [asked], [action] = chat.all(Asked), chat.all(ItemKind.ACTION)
            assert (asked.request.kind, asked.item) == (kind, action.key)
            assert action.status is (ItemStatus.DONE if answer.allow else ItemStatus.DENIED)
        assert made(sandbox) == expected
    return chat


@pytest.mark.parametrize(
    "settings",
    [{"permissions": {"allow": ["Bash", "Write"], "defaultMode": "acceptEdits"}}, {"hooks": HOOKS}, "user"],
    ids=["rules", "hook", "user"],
)
async def test_claude_asks_whatever_its_settings_allow(driver, sandbox, claude, settings):
    if settings == "user":
        put(claude.home / "settings.json", json.dumps({"permissions": {"allow": ["Bash", "Write"]}}))
    else:
        # Trust goes by the nearest `.git`, and Codex's sandbox can leave an empty one in /tmp.
        sandbox.git("init", "--quiet")
        trust = {"projects": {str(sandbox.project): {"hasTrustDialogAccepted": True}}}
        put(sandbox.home / ".claude.json", json.dumps(trust))
        put(sandbox.project / ".claude/settings.json", json.dumps(settings))
    await asks_for_each(driver, sandbox, claude)


async def test_claude_reads_unasked_and_asks_for_a_subagent(driver, sandbox, claude):
    put(claude.home / "settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    put(sandbox.project / "notes.md", "the secret word")
    chat = await driver.open(claude, is_worker=True)
    claude.model.script([Run("cat notes.md")])
    await chat.turn("go")
    assert "the secret word" in claude.model.requests[-1].text
    claude.model.script([Delegate("Sub-task")], [Run("touch b.txt")])
    await chat.turn("go", answering=DENY)
    assert [asked.request.subject for asked in chat.all(Asked)] == ["touch b.txt"] and not made(sandbox)


async def test_claude_runs_a_skills_inline_command_only_in_an_ordinary_chat(driver, sandbox, claude):
    put(claude.home / "settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    put(sandbox.project / ".claude/skills/tidy/SKILL.md", "---\ndescription: Tidies\n---\n!`touch a.txt`")
    for kind, expected in (({"is_worker": True}, []), ({"access": Access.READ_ONLY}, []), ({}, ["a.txt"])):
        await (await driver.open(claude, **kind)).turn(Prompt("/tidy", is_command=True))
        assert made(sandbox) == expected


async def test_claude_keeps_the_users_denials_in_a_worker(driver, sandbox, claude):
    put(claude.home / "settings.json", json.dumps({"permissions": {"deny": ["Bash(touch a.txt)"]}}))
    claude.model.script([Run("touch a.txt")], [Run("touch b.txt")])
    await (await driver.open(claude, is_worker=True)).turn("go", answering=ALLOW)
    assert made(sandbox) == ["b.txt"]


async def test_claude_is_stopped_while_a_workers_request_waits(driver, sandbox, claude):
    put(claude.home / "settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    claude.model.script([Run("touch a.txt")])
    chat = await driver.open(claude, is_worker=True)
    await chat.send("go")
    await chat.asked()
    assert (await chat.stop()).status is TurnStatus.INTERRUPTED and not made(sandbox)


async def test_codex_asks_despite_full_access_and_a_hook_that_allows(driver, sandbox, codex):
    put(codex.home / "hooks.json", json.dumps({"hooks": HOOKS}))
    async with driver.adapter(codex)._server.borrowed() as connection:
        [hook] = (await connection.call("hooks/list", cwds=[str(sandbox.project)]))["data"][0]["hooks"]
    trust = f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
    full_access = 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n'
    codex.config.write_text(full_access + codex.config.read_text() + trust)
    await asks_for_each(driver, sandbox, codex, escalated)


async def test_codex_only_reads_by_a_command_that_it_does_not_ask_for(driver, sandbox, codex):
    sandbox.git("init", "-q")
    codex.config.write_text(
        f'{codex.config.read_text()}[projects."{sandbox.project}"]\ntrust_level = "trusted"\n'
    )
    put(codex.home / "rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")')
    put(sandbox.project / ".codex/rules/own.rules", 'prefix_rule(pattern=["mkdir"], decision="allow")')
    put(sandbox.project / ".codex/config.toml", 'sandbox_mode = "workspace-write"')
    lines = ["touch a.txt", "mkdir b.txt"]
    bookmark = None
    for _ in ("new", "resumed"):
        chat = await driver.open(codex, bookmark, is_worker=True)
        codex.model.script(*([run(line)] for line in lines for run in (Run, escalated)), [Run("ls .codex")])
        await chat.turn("go")
        await chat.close()
        assert "config.toml\nrules" in codex.model.requests[-1].conversation[-1]["output"]
        assert not made(sandbox)
        bookmark = chat.bookmark
    codex.model.script(*([Run(line)] for line in lines))
    await (await driver.open(codex)).turn("go")
    assert made(sandbox) == ["a.txt", "b.txt"]  # so both rules are in force


async def test_codex_asks_for_an_mcp_tool_that_is_approved_for_good(driver, sandbox, codex):
    codex.register(
        "demo", command(sandbox, "demo"), required=True, tools={TOOL: {"approval_mode": "approve"}}
    )
    codex.model.script([Use("demo", TOOL)])
    chat = await driver.open(codex, is_worker=True)
    await chat.turn("go", answering=DENY)
    assert len(chat.all(Asked)) == 1 and not stamps(sandbox)


async def test_opencode_asks_despite_the_projects_patterns(driver, sandbox, opencode):
    rules = {"bash": {"touch *": "allow"}, "edit": {"*.txt": "allow"}}
    config = {"permission": rules, "agent": {"build": {"permission": rules}}}
    put(sandbox.project / "opencode.json", json.dumps(config))
    await asks_for_each(driver, sandbox, opencode)


async def test_an_agent_that_never_asks_is_no_worker(driver, jcode):
    with pytest.raises(RoostError, match="acts without asking, so it cannot be a worker"):
        await driver.open(jcode, is_worker=True)


@pytest.mark.parametrize("may_run", [True, False])
async def test_the_built_in_agent_and_its_coder_offer_commands_only_if_they_may(driver, builtin, may_run):
    builtin.model.script([Delegate("Sub-task")])
    await (await driver.open(builtin, is_worker=True, may_run_commands=may_run)).turn("go")
    root, coder, _ = ({t["function"]["name"] for t in each.body["tools"]} for each in builtin.model.requests)
    for tools in (root, coder):
        assert "write_file" in tools and ("run_command" in tools) == may_run
