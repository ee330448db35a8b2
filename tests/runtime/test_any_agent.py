"""What the runtime does for every kind of agent: settings, MCP servers, resuming and sleep."""

import shlex
import sys
from pathlib import Path

import psutil
import pytest

from roost.host import processes
from roost.model.chats import Approve, Choice
from roost.model.errors import RoostError
from roost.model.operations.chatting import AlwaysAllow, Choose, StopChat, UpdateChat
from roost.model.operations.reading import ReadDetail
from roost.model.operations.system import ChangeSetting, CheckAgents, ListAgents, ListProjects
from tests.support.agents import scripted
from tests.support.agents.scripted import ask_commands, play, update
from tests.support.agents.steps import Call, Run, Say
from tests.support.running import said
from tests.support.waiting import until

MCP_SERVER = Path(scripted.__file__).parent / "scripted_process/mcp_server.py"
AT_ONCE = 0.001  # minutes


def notices(exchange):
    return [item.text for item in exchange.items if item.kind == "notice"]


def agent_processes(sandbox):
    return processes.marked({"ROOST_RUNTIME": str(sandbox.folders.data)})


async def test_a_preset_is_offered_once_it_is_found_and_is_not_started_unasked(sandbox, roost):
    assert [each.info.id for each in await roost.run(CheckAgents())] == ["codex", "claude"]
    sandbox.script("gemini", 'touch "$HOME/started"')
    found = (await roost.run(CheckAgents()))[-1]
    assert (found.info.name, found.readiness) == ("Gemini CLI", "found")
    assert not (sandbox.home / "started").exists()


async def test_every_agent_takes_extra_arguments_and_variables(sandbox, any_scripted_agent, roost):
    agent = any_scripted_agent
    real = (sandbox.bin / agent.id).rename(sandbox.bin / "real")
    sandbox.script(agent.id, f'printf "%s\\n" "$Greeting" "$@" > "$HOME/given"; exec {real} "$@"')
    await roost.run(ChangeSetting(f"agents.{agent.id}.arguments", "--extra 'two words'"))
    await roost.run(ChangeSetting(f"agents.{agent.id}.environment", {"Greeting": "from $LANG"}))
    assert said(await roost.ended(await roost.ask("hello", agent))) == "You said: hello"
    given = (sandbox.home / "given").read_text().splitlines()
    assert (given[0], given[-2:]) == ("from C.UTF-8", ["--extra", "two words"])


async def test_the_context_size_can_be_overridden(real_agent, roost):
    await roost.run(ChangeSetting(f"agents.{real_agent.id}.context_size", 12_345))
    turn = (await roost.ended(await roost.ask("hello"))).turn
    assert (await roost.chat(turn.chat)).context.size == 12_345


async def test_an_unknown_agent_is_refused_before_the_settings_are_saved(sandbox, roost):
    with pytest.raises(RoostError, match="codx, which Roost does not know"):
        await roost.run(ChangeSetting("agents.codx.program", "/bin/codex"))
    assert "codx" not in sandbox.folders.settings.read_text()


async def test_a_real_agent_gets_the_users_mcp_server_from_its_next_turn(sandbox, real_agent, roost):
    chat = (await roost.ended(await roost.ask("hello"))).turn.chat
    stamp = sandbox.root / "stamp"
    command = shlex.join(["sh", "-c", 'exec "$0" "$1" "$STAMP"', sys.executable, str(MCP_SERVER)])
    await roost.run(
        ChangeSetting("mcp_servers.demo", {"command": command, "environment": {"STAMP": str(stamp)}})
    )
    call = Call("stamp", {}, "mcp__demo") if real_agent.id == "codex" else Call("mcp__demo__stamp", {})
    real_agent.model.script([call], [Say("Refused.")], [call], [Say("Stamped.")])
    await roost.ended(await roost.ask("stamp it", chat=chat, read_only=True, approve=Approve.ALL))
    assert not stamp.exists()
    assert said(await roost.ended(await roost.ask("stamp it", chat=chat, approve=Approve.ALL))) == "Stamped."
    assert stamp.exists()


async def test_an_agent_that_refuses_mcp_servers_still_works_and_says_so(scripted_acp, roost):
    scripted_acp.offer("refuses-mcp")
    await roost.run(ChangeSetting("mcp_servers.demo", {"command": "true"}))
    exchange = await roost.ended(await roost.ask("hello", scripted_acp))
    assert said(exchange) == "You said: hello" and "works without them: demo" in notices(exchange)[0]


@pytest.mark.parametrize(
    ("trait", "notice"), [("load", "loaded this conversation and replayed"), ("resume", "without replaying")]
)
async def test_how_a_conversation_came_back_is_said(scripted_acp, roost, trait, notice):
    scripted_acp.offer(trait)
    chat = (await roost.ended(await roost.ask("first", scripted_acp))).turn.chat
    await roost.restart()
    exchange = await roost.ended(await roost.ask("second", chat=chat))
    assert said(exchange) == "You said: second" and notice in notices(exchange)[0]


async def test_an_agent_that_cannot_resume_goes_on_from_a_summary_that_the_user_can_read(scripted_acp, roost):
    scripted_acp.offer()
    chat = (await roost.ended(await roost.ask("about herons", scripted_acp))).turn.chat
    await roost.run(StopChat(chat))
    exchange = await roost.ended(await roost.ask("and egrets", chat=chat))
    assert notices(exchange) == [
        "Scripted could not restore this conversation, so it goes on from a summary."
    ]
    brief = (await roost.run(ReadDetail(exchange.turn.id, 1))).output
    assert brief == "User: about herons\nYou: You said: about herons\nOutcome: completed"
    assert exchange.items[1].has_detail
    await roost.ended(await roost.ask("and storks", chat=chat))
    _, second, third = (each["prompt"][0]["text"] for each in scripted_acp.sent("session/prompt"))
    assert brief in second and second.endswith("and egrets") and third == "and storks"
    assert exchange.items[0].text == "and egrets"


async def test_an_agents_title_applies_until_the_user_renames_the_chat(scripted_acp, roost):
    turn = await roost.ask(play(update("session_info_update", title="Its title")), scripted_acp)
    await roost.ended(turn)
    assert (await roost.chat(turn.chat)).title == "Its title"
    await roost.run(UpdateChat(turn.chat, title="Mine"))
    await roost.ended(await roost.ask(play(update("session_info_update", title="Another")), chat=turn.chat))
    assert (await roost.chat(turn.chat)).title == "Mine"


async def test_an_agent_that_never_asks_is_used_only_by_name_and_never_where_it_must_ask(scripted_acp, roost):
    await roost.run(ChangeSetting("agents.acp.never_asks", True))
    assert "No agent is ready" in (await roost.ended(await roost.ask("hello"))).turn.problem.message
    for restraint in ({"read_only": True}, {"approve": Approve.NONE}):
        with pytest.raises(RoostError, match="never asks permission"):
            await roost.ask("hello", scripted_acp, **restraint)
    assert scripted_acp.received == []
    assert said(await roost.ended(await roost.ask("hello", scripted_acp))) == "You said: hello"


async def test_an_idle_agent_sleeps_and_wakes_unnoticed_with_its_context_and_its_grant(
    sandbox, any_program, roost
):
    agent = any_program
    chat = (await roost.ended(await roost.ask("Remember the heron", agent))).turn.chat
    await roost.run(ChangeSetting("sleep_minutes", AT_ONCE))
    await roost.run(AlwaysAllow(chat))
    await until(
        lambda: not any(each.status() != psutil.STATUS_ZOMBIE for each in psutil.Process().children())
    )
    agent.model.script([Run("touch woke")], [Say("Awake.")])
    exchange = await roost.ended(await roost.ask("Wake up", chat=chat))
    assert (said(exchange), notices(exchange)) == ("Awake.", []) and (sandbox.project / "woke").exists()
    assert any("Remember the heron" in each.text and "Wake up" in each.text for each in agent.model.requests)


async def test_no_agent_sleeps_while_a_decision_waits_or_if_it_could_not_resume(
    scripted_claude, scripted_acp, roost, caplog
):
    scripted_acp.offer()
    await roost.run(ChangeSetting("sleep_minutes", AT_ONCE))
    deciding = await roost.ask(play(ask_commands(1)), scripted_claude)
    forgetful = (await roost.ended(await roost.ask("hi", scripted_acp, read_only=True))).turn
    await roost.decisions()
    await has_slept(roost, scripted_claude, caplog)
    assert all(processes.marked({"ROOST_CHAT": turn.chat}) for turn in (deciding, forgetful))


async def test_a_real_agent_stays_awake_until_its_background_command_ends(
    sandbox, any_program, roost, caplog
):
    command = "touch began; while [ ! -e gate ]; do sleep 0.05; done; touch ended"
    in_background = {
        "codex": Call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 250}),
        "claude": Call("Bash", {"command": command, "run_in_background": True}),
        "opencode": Run(f"({command}) >/dev/null 2>&1 &"),
        "jcode": Call("bash", {"command": command, "run_in_background": True}),
    }
    agent = any_program
    agent.model.script([in_background[agent.id]], [Say("Started.")], when="serve")
    await roost.run(ChangeSetting("sleep_minutes", AT_ONCE))
    await roost.ended(await roost.ask("serve", agent, approve=Approve.ALL))
    await until((sandbox.project / "began").exists)
    await has_slept(roost, agent, caplog)
    (sandbox.project / "gate").touch()
    await until((sandbox.project / "ended").exists)
    await until(lambda: not agent_processes(sandbox))


async def has_slept(roost, agent, caplog):
    """Wait until a chat that became idle later has gone to sleep."""
    caplog.set_level("INFO", "roost")
    chat = (
        await roost.ended(await roost.ask("a witness", agent, folder=await roost.another_project()))
    ).turn.chat
    await until(lambda: f"sleeps in chat {chat}" in caplog.text)


async def test_the_claude_acp_adapter_gets_a_key_only_when_the_settings_name_it(sandbox, scripted_acp, roost):
    sandbox.environment["ANTHROPIC_API_KEY"] = "dummy"
    sandbox.script("claude-agent-acp", 'echo "${ANTHROPIC_API_KEY-none}" > "$HOME/key"; exec acp')
    await roost.restart()
    for named, given in (({}, "none\n"), ({"ANTHROPIC_API_KEY": "$ANTHROPIC_API_KEY"}, "dummy\n")):
        await roost.run(ChangeSetting("agents.claude-acp.environment", named))
        await roost.ended(await roost.ask("hello", choice=Choice("claude-acp")))
        assert (sandbox.home / "key").read_text() == given


async def test_a_conversation_that_a_real_agent_has_lost_goes_on_from_the_summary(sandbox, real_agent, roost):
    chat = (await roost.ended(await roost.ask("about herons"))).turn.chat
    await roost.close()
    for record in real_agent.home.rglob("*.jsonl"):
        record.unlink()
    await roost.start()
    exchange = await roost.ended(await roost.ask("and egrets", chat=chat))
    assert exchange.turn.status == "completed" and "goes on from a summary" in notices(exchange)[0]
    assert "User: about herons" in real_agent.model.requests[-1].prompts


async def test_an_agent_that_loads_is_reminded_of_a_stopped_turn(scripted_acp, roost):
    scripted_acp.offer("load")
    turn = await roost.ask(play(scripted.say_and_hang("half done")), scripted_acp)
    await roost.hears(turn, "half done")
    await roost.run(StopChat(turn.chat))
    again = await roost.ask("again", chat=turn.chat)
    await roost.hears(again, "may lack the turn that was stopped")
    await until(lambda: len(scripted_acp.sent("session/prompt")) == 2)
    assert (
        "You: half done\nOutcome: interrupted" in scripted_acp.sent("session/prompt")[1]["prompt"][0]["text"]
    )


async def test_jcode_behind_a_wrapper_runs_only_once_marked_and_never_loses_its_chat(sandbox, jcode, roost):
    await roost.run(ChangeSetting("agents.wrapped", {"acp": "env jcode --no-update acp"}))
    refused = (await roost.ended(await roost.ask("hello", choice=Choice("wrapped")))).turn
    assert "never to ask permission" in refused.problem.message and jcode.model.requests == []
    await roost.run(ChangeSetting("agents.wrapped.never_asks", True))
    await roost.ended(await roost.ask("about herons", chat=refused.chat))
    assert "resume" not in (await roost.run(ListAgents()))[-1].info.capabilities
    await roost.run(StopChat(refused.chat))
    assert (await roost.ended(await roost.ask("and egrets", chat=refused.chat))).turn.status == "completed"
    assert any("User: about herons" in each.prompts for each in jcode.model.requests)


async def test_a_removed_agent_is_no_longer_the_projects_choice(sandbox, scripted_acp, roost):
    await roost.run(Choose(str(sandbox.project), Choice("acp")))
    await roost.run(ChangeSetting("agents.acp", None))
    assert (await roost.run(ListProjects()))[0].choice == Choice()


async def test_a_variable_that_is_not_set_is_named(scripted_claude, roost):
    await roost.run(ChangeSetting("mcp_servers.demo", {"command": "true", "environment": {"A": "$NOPE"}}))
    assert "$NOPE, which is not set" in (await roost.ended(await roost.ask("hello"))).turn.problem.message
