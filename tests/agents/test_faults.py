"""What every adapter does when its program misbehaves, shown with the scripted stand-ins."""

import asyncio

import pytest

from roost.host import processes
from roost.model import limits
from roost.model.chats import Bookmark, TurnStatus
from roost.model.decisions import Answer
from roost.model.errors import AgentUnresponsive, ProgramMissing, RoostError
from roost.model.items import ItemKind, ItemStatus
from roost.model.reports import Heard, Reconnecting, SessionLost, TurnEnded
from tests.support.agents import scripted as do
from tests.support.agents.driver import ALLOW, DENY
from tests.support.agents.scripted import play
from tests.support.waiting import until


def running(sandbox):
    return [each for each in processes.marked({"HOME": str(sandbox.home)}) if processes.is_alive(each)]


async def test_a_missing_program_is_named(driver, sandbox, any_scripted_agent):
    (sandbox.bin / any_scripted_agent.id).unlink()
    with pytest.raises(ProgramMissing, match=any_scripted_agent.id):
        await driver.adapter(any_scripted_agent).probe()


async def test_a_broken_program_gives_its_diagnostic_and_works_once_repaired(driver, any_scripted_agent):
    any_scripted_agent.break_down()
    with pytest.raises(RoostError, match="stopped unexpectedly") as raised:
        await driver.open(any_scripted_agent)
    assert "libscripted.so" in raised.value.problem.diagnostic
    any_scripted_agent.repair()
    assert (await driver.adapter(any_scripted_agent).probe()).signed_in


async def test_a_signed_out_program_says_so(driver, any_scripted_agent):
    any_scripted_agent.sign_out()
    assert not (await driver.adapter(any_scripted_agent).probe()).signed_in


async def test_a_hanging_handshake_misses_its_deadline(driver, sandbox, any_scripted_agent, monkeypatch):
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 0.2)
    any_scripted_agent.hang_in_handshake()
    with pytest.raises(AgentUnresponsive, match=r"0\.2 seconds"):
        await driver.open(any_scripted_agent)
    assert not running(sandbox)


async def test_a_cancelled_open_leaves_no_process(driver, sandbox, any_scripted_agent):
    any_scripted_agent.hang_in_handshake()
    opening = asyncio.ensure_future(driver.open(any_scripted_agent))
    await until(lambda: any_scripted_agent.received)
    opening.cancel()
    await asyncio.wait([opening])
    assert not running(sandbox)


async def test_a_vanished_folder_is_named(driver, sandbox, any_scripted_agent):
    sandbox.project.rmdir()
    with pytest.raises(RoostError, match="мой проект cannot be opened"):
        await driver.open(any_scripted_agent)


async def test_an_exit_in_mid_turn_loses_the_session_and_the_next_one_resumes(driver, any_scripted_agent):
    chat = await driver.open(any_scripted_agent)
    await chat.turn("hello")
    lost = await chat.turn(play(do.say("partial"), do.exit_now(3)))
    assert isinstance(lost, SessionLost)
    assert lost.problem.diagnostic == "The scripted agent gave up.\nExit status 3"
    assert chat.said == ["partial"]
    with pytest.raises(RoostError, match="stopped unexpectedly"):
        await chat.send("anyone?")
    again = await driver.open(any_scripted_agent, chat.bookmark)
    await again.turn("back")
    assert again.said == ["You said: back"]


async def test_nonsense_costs_only_itself(driver, any_scripted_agent):
    nonsense = [
        {"method": "novelty/happened", "type": "novelty"},
        {"method": "item/started", "params": {"item": {"id": "a", "type": "novelty"}}},
        {"method": "item/completed", "params": {"item": {"id": 7, "type": "agentMessage"}}},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": 7}, {"type": "novelty"}]}},
        {"type": "control_response", "response": 7, "id": [1]},
    ]
    chat = await driver.open(any_scripted_agent)
    ended = await chat.turn(play(do.garbage(), *map(do.raw, nonsense), do.unknown_request(), do.say("fine")))
    assert (ended.status, chat.said, len(chat.items)) == (TurnStatus.COMPLETED, ["fine"], 1)
    assert len(chat.all(Heard)) >= 4


async def test_many_approvals_are_answered_in_any_order(driver, any_scripted_agent):
    chat = await driver.open(any_scripted_agent)
    await chat.send(play(do.ask_commands(65)))
    await until(lambda: len(chat.pending) == 65)
    for asked in reversed(list(chat.pending.values())):
        chat.answer(asked, ALLOW if asked.request.subject.endswith("0") else DENY)
        chat.session.answer(asked.key, ALLOW)  # too late
    await chat.ended()
    assert chat.said == ["Allowed 7 of 65."]
    done = [action.text for action in chat.all(ItemKind.ACTION) if action.status is ItemStatus.DONE]
    assert done == [f"echo {number}" for number in range(0, 65, 10)]


async def test_a_cancelled_question_tells_the_agent(driver, scripted_agent):
    chat = await driver.open(scripted_agent)
    await chat.turn(play(do.question()), answering=Answer(allow=False))
    assert chat.said == ["You chose: nothing"]


async def test_a_fast_stream_keeps_its_order(driver, any_scripted_agent):
    chat = await driver.open(any_scripted_agent)
    await chat.turn(play(do.stream(2000, 1e6)))
    assert chat.said == ["".join(f"word{number} " for number in range(2000))]


async def test_a_retry_shows_as_reconnecting(driver, scripted_agent):
    chat = await driver.open(scripted_agent)
    await chat.turn(play(do.reconnecting()))
    assert len(chat.all(Reconnecting)) == 1


async def test_a_flood_on_standard_error_is_drained_and_its_end_kept(driver, any_scripted_agent):
    chat = await driver.open(any_scripted_agent)
    lost = await chat.turn(play(do.flood_errors(20_000_000), do.say("fine"), do.exit_now(1)))
    assert chat.said == ["fine"] and lost.problem.diagnostic.endswith("gave up.\nExit status 1")
    assert len(lost.problem.diagnostic) < 2 * limits.DIAGNOSTIC_BYTES


async def test_an_ignored_interrupt_still_returns_and_close_ends_the_process(
    driver, sandbox, any_scripted_agent
):
    chat = await driver.open(any_scripted_agent)
    await chat.send(play(do.ignore_interrupt(), do.say_and_hang("busy")))
    await until(lambda: chat.said == ["busy"])
    await chat.session.interrupt()
    await chat.close()
    assert not chat.all(TurnEnded | SessionLost)
    assert not running(sandbox)


async def test_close_does_not_wait_for_a_frozen_process(driver, sandbox, scripted_agent, monkeypatch):
    chat = await driver.open(scripted_agent)
    await chat.send(play(do.freeze_process()))
    await until(lambda: any(each.status() == "stopped" for each in running(sandbox)))
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 0.1)
    with pytest.raises(AgentUnresponsive):
        await chat.session.interrupt()
    monkeypatch.setattr(limits, "AGENT_REPLY_SECONDS", 3600)
    await asyncio.wait_for(chat.close(), 10)
    assert not running(sandbox)


async def test_the_marker_finds_a_detached_command(driver, any_scripted_agent):
    chat = await driver.open(any_scripted_agent)
    await chat.turn(play(do.spawn_detached()))
    await chat.close()
    found = processes.marked(chat.marker)
    for process in found:
        process.kill()
    assert [process.pid for process in found] == any_scripted_agent.detached
    await until(lambda: not any(map(processes.is_alive, found)))


async def test_a_lost_conversation_is_not_begun_again(driver, any_scripted_agent):
    with pytest.raises(RoostError, match="no longer has this conversation"):
        await driver.open(any_scripted_agent, Bookmark("gone"))


async def test_codex_shares_one_process_for_as_long_as_it_is_used(driver, sandbox, scripted_codex):
    first, second = await asyncio.gather(driver.open(scripted_codex), driver.open(scripted_codex))
    await driver.adapter(scripted_codex).probe()
    await first.close()
    assert len(running(sandbox)) == 1
    assert not processes.marked(second.marker)
    await second.close()
    assert not running(sandbox)


async def test_restarting_codex_loses_all_its_sessions(driver, scripted_codex):
    busy, idle = await driver.open(scripted_codex), await driver.open(scripted_codex)
    await busy.send(play(do.say_and_hang("busy")))
    await until(lambda: busy.said)
    await driver.adapter(scripted_codex).close()
    assert len(busy.all(SessionLost)) == len(idle.all(SessionLost)) == 1
    again = await driver.open(scripted_codex, busy.bookmark)
    await busy.close()
    assert (await again.turn("hello")).status is TurnStatus.COMPLETED


async def test_a_codex_turn_that_starts_after_its_session_closed_is_stopped(driver, scripted_codex):
    def methods():
        return [message.get("method") for message in scripted_codex.received]

    await driver.open(scripted_codex)  # keeps the process alive
    chat = await driver.open(scripted_codex)
    (stall := scripted_codex.state / "stalled").touch()
    sending = asyncio.ensure_future(chat.send(play(do.hang())))
    await until(lambda: "turn/start" in methods())
    sending.cancel()
    await chat.close()
    stall.unlink()
    await until(lambda: "thread/unsubscribe" in methods())
    assert methods()[-3:] == ["turn/interrupt", "thread/backgroundTerminals/clean", "thread/unsubscribe"]
