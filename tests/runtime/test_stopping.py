import asyncio

import psutil
import pytest

from roost.host import processes
from roost.model import limits
from roost.model.chats import Approve
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision, StopChat
from roost.model.operations.reading import ListUnsent
from roost.model.operations.system import ListAgents, RestartAgent
from roost.runtime.session_keeper import CLOSE_SECONDS
from tests.support.agents import scripted
from tests.support.agents.scripted import hang, play, say, say_and_hang, wait_for
from tests.support.agents.steps import Hold, Run, Say
from tests.support.running import said
from tests.support.waiting import has_a_frozen_child, until


def test_the_deadlines_of_a_stop_add_up_to_less_than_five_seconds():
    assert limits.INTERRUPT_SECONDS + CLOSE_SECONDS + 1.5 * limits.TERMINATE_SECONDS < 5


async def is_hung(roost):
    return any(agent.hung for agent in await roost.run(ListAgents()))


@pytest.mark.slow
async def test_stop_ends_an_agent_that_ignores_it_and_a_detached_child(scripted_agent, roost):
    turn = await roost.ask(
        play(scripted.ignore_interrupt(), scripted.spawn_detached(), say_and_hang("partial"))
    )
    await roost.hears(turn, "partial")
    detached = psutil.Process(scripted_agent.detached[0])
    await roost.run(StopChat(turn.chat))
    assert not processes.is_alive(detached)
    exchange = await roost.ended(turn)
    assert (exchange.turn.status, exchange.items[-1].status, said(exchange)) == ("interrupted",) * 2 + (
        "partial",
    )
    assert not await is_hung(roost)


async def test_stop_ends_a_real_agents_command_that_left_its_session(sandbox, real_agent, roost):
    detach = (
        "import os, time; os.fork() and time.sleep(600); os.setsid(); open('began', 'w'); time.sleep(600)"
    )
    real_agent.model.script([Run(f'{sandbox.python} -c "{detach}"')], [Hold()])
    turn = await roost.ask("serve", approve=Approve.ALL)
    await until((sandbox.project / "began").exists)
    started = [each for each in psutil.process_iter(["cmdline"]) if detach in (each.info["cmdline"] or ())]
    started = [each for each in started if each.environ().get("HOME") == str(sandbox.home)]
    await roost.run(StopChat(turn.chat))
    assert len(started) >= 2 and not any(map(processes.is_alive, started))


async def test_one_real_codex_serves_two_chats_and_stopping_one_spares_the_other(sandbox, codex, roost):
    holds = {"first": Hold(), "second": Hold()}
    turns = {}
    for name, hold in holds.items():
        codex.model.script([Say(f"{name} began", hold, " and ended")], when=f"the {name} chat")
        turns[name] = await roost.ask(f"the {name} chat", read_only=True)
        await roost.hears(turns[name], "began")
    assert sum("app-server" in child.cmdline() for child in psutil.Process().children()) == 1
    await roost.run(StopChat(turns["first"].chat))
    holds["second"].release()
    assert said(await roost.ended(turns["first"])) == "first began"
    assert said(await roost.ended(turns["second"])) == "second began and ended"


async def test_stop_works_while_the_agent_is_still_starting(scripted_agent, roost):
    chat = (await roost.ended(await roost.ask("hello"))).turn.chat
    await roost.run(StopChat(chat))
    scripted_agent.hang_in_handshake()
    heard = len(scripted_agent.received)
    turn = await roost.ask("never sent", chat=chat)
    await roost.run(StopChat(chat))
    assert (await roost.ended(turn)).turn.status == "interrupted"
    assert "never sent" not in str(scripted_agent.received[heard:])
    assert [each.prompt.text for each in await roost.run(ListUnsent(chat))] == ["never sent"]


@pytest.mark.slow
async def test_a_hung_shared_process_is_flagged_and_a_restart_interrupts_its_chats(scripted_codex, roost):
    bystander = await roost.ask(play(say_and_hang("waiting")), read_only=True)
    await roost.hears(bystander, "waiting")
    frozen = await roost.ask(play(scripted.freeze_process(), hang()))
    await until(has_a_frozen_child)
    await roost.run(StopChat(frozen.chat))
    assert await is_hung(roost) and (await roost.chat(bystander.chat)).status == "running"
    await roost.run(RestartAgent("codex"))
    ended = (await roost.ended(bystander)).turn
    assert (ended.status, ended.problem.message) == ("interrupted", "Codex was restarted during this turn.")
    assert not await is_hung(roost)
    assert said(await roost.ended(await roost.ask("hello", chat=frozen.chat))) == "You said: hello"


async def test_quitting_stops_every_chat_and_starts_no_queued_one(scripted_agent, roost):
    running = await roost.ask(play(scripted.spawn_detached(), say_and_hang("partial")))
    queued = await roost.ask("queued")
    await roost.hears(running, "partial")
    detached = psutil.Process(scripted_agent.detached[0])
    await roost.restart()
    assert not processes.is_alive(detached)
    assert said(await roost.ended(running)) == "partial"
    assert (await roost.ended(queued)).turn.number is None


@pytest.mark.slow
async def test_a_prompt_sent_during_a_stop_runs_after_it(sandbox, scripted_claude, roost):
    first = await roost.ask(play(scripted.ignore_interrupt(), say("busy"), hang()))
    await roost.hears(first, "busy")
    stopping = asyncio.create_task(roost.run(StopChat(first.chat)))
    await roost.is_doing(first, "stopping")
    second = await roost.ask(play(wait_for(sandbox.root / "go"), say("fresh")), chat=first.chat, steer=True)
    await stopping
    (sandbox.root / "go").touch()
    assert said(await roost.ended(second)) == "fresh"


@pytest.mark.parametrize("was_taken", [False, True])
async def test_stop_holds_a_steered_message_unless_the_agent_has_taken_it(real_agent, roost, was_taken):
    real_agent.model.script([Run("touch x")], [Say("Heard.", *[Hold()] * was_taken)])
    turn = await roost.ask("go")
    (decision,) = await roost.decisions()
    assert (await roost.ask("use tabs", chat=turn.chat, steer=True)).id == turn.id
    if was_taken:
        await roost.run(AnswerDecision(decision.id, Answer(True)))
        await roost.hears(turn, "Heard.")
    await roost.run(StopChat(turn.chat))
    held = [each.prompt.text for each in await roost.run(ListUnsent(turn.chat))]
    await roost.ended(await roost.ask("next", chat=turn.chat))
    assert (held, "use tabs" in real_agent.model.requests[-1].text) == (
        [] if was_taken else ["use tabs"],
        was_taken,
    )


async def test_stop_leaves_none_of_the_codex_sandboxs_folders_and_all_of_the_users(sandbox, codex, roost):
    (sandbox.project / ".agents").mkdir()
    codex.model.script([Run("touch began; sleep 600")])
    turn = await roost.ask("go", approve=Approve.ALL)
    await until((sandbox.project / "began").exists)
    await roost.run(StopChat(turn.chat))
    assert sorted(each.name for each in sandbox.project.iterdir()) == [".agents", "began"]
