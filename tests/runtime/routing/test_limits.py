"""Chats that agents share, and what happens at a limit, with the real programs."""

import time

import pytest

from roost.model.chats import Approve, Choice, Prompt
from roost.model.errors import RoostError
from roost.model.items import Attachment
from roost.model.operations.accounts import GoOn, ResumeAtReset
from roost.model.operations.chatting import Ask, RewindChat, StopChat
from roost.model.operations.reading import ReadDetail, ReadTurns
from roost.model.operations.system import CheckAgents
from roost.runtime import stalls
from tests.support.agents.steps import Fail, Run, Say
from tests.support.running import said
from tests.support.waiting import until

LATER = int(time.time()) + 7200


async def brief_of(roost, exchange):
    (notice,) = (item for item in exchange.items if "takes over" in item.text)
    return (await roost.run(ReadDetail(exchange.turn.id, notice.index))).output


async def test_agents_share_a_chat_and_each_hears_only_what_it_missed(repository, codex, claude, roost):
    codex.model.script([Run("echo 1 > cart.py")], [Say("Made the cart.")], [Say("Back again.")])
    claude.model.script([Say("Reviewed it.")])
    chat = (await roost.ended(await roost.ask("Make a cart", codex, approve=Approve.ALL))).turn.chat
    second = await roost.ended(await roost.ask("Review that", claude, chat=chat))
    brief = await brief_of(roost, second)
    assert all(fact in brief for fact in ("Make a cart", "cart.py", "Codex: Made the cart.", "completed"))
    assert brief in claude.model.requests[0].prompts

    await roost.restart()
    third = await roost.ended(await roost.ask("Go on", codex, chat=chat))
    brief, heard = await brief_of(roost, third), codex.model.requests[-1].text
    assert "Claude Code: Reviewed it." in brief and "Make a cart" not in brief
    assert heard.count("Made the cart.") == heard.count("Reviewed it.") == 1
    fourth = await roost.ended(await roost.ask("And on", chat=chat))
    assert [item.kind for item in fourth.items] == ["prompt", "message"]

    await roost.run(RewindChat(chat, 2))
    await roost.ended(await roost.ask("Once more", claude, chat=chat))
    heard = claude.model.requests[-1].text
    assert heard.count("Made the cart.") == 1 and "Reviewed it." in heard and "Back again." not in heard


@pytest.mark.parametrize("names", [("codex", "claude"), ("claude", "codex")])
async def test_one_answer_hands_all_chats_at_a_limit_to_another_agent(
    names, repository, codex, claude, roost
):
    spent, other = ({"codex": codex, "claude": claude}[name] for name in names)
    spent.subscribe()
    await roost.restart()
    spent.model.script([Run("echo once >> log")], [spent.limit_reached(LATER)], [spent.limit_reached(LATER)])
    begun = (await roost.ended(await roost.ask("Write the log", spent, approve=Approve.ALL))).turn
    fresh = (await roost.ended(await roost.ask("Explain the log", spent, read_only=True))).turn
    assert "has reached its usage limit until" in begun.problem.message
    stall = (await roost.chat(fresh.chat)).stall
    assert (stall.reason, stall.agent, stall.resets_at) == ("limit", spent.id, LATER)
    assert not other.model.requests

    first, second = [await roost.ended(turn) for turn in await roost.run(GoOn(begun.chat, other.id))]
    assert (first.turn.prompt.text, second.turn.prompt.text) == (stalls.CARRY_ON, "Explain the log")
    assert all(
        (each.turn.status, each.turn.choice.agent) == ("completed", other.id) for each in (first, second)
    )
    assert second.turn.access == "read-only"
    brief = await brief_of(roost, first)
    assert all(fact in brief for fact in ("Write the log", "echo once >> log", "changed: log", "usage limit"))
    assert (repository / "log").read_text() == "once\n"
    with pytest.raises(RoostError, match="waits for no limit"):
        await roost.run(GoOn(fresh.chat))


async def test_a_resume_is_opt_in_and_outlasts_a_restart_and_a_sleep(codex, roost, monkeypatch):
    codex.subscribe()
    codex.model.script(*[[codex.limit_reached(LATER)]] * 4, [Say("Resumed.")])
    kept, cancelled, stopped = [(await roost.ended(await roost.ask(text, codex))).turn.chat for text in "ABC"]
    await roost.run(ResumeAtReset(kept))
    assert all([(await roost.chat(chat)).is_resuming for chat in (kept, cancelled, stopped)])
    await roost.run(ResumeAtReset(cancelled, on=False, alone=True))
    await roost.run(StopChat(stopped))
    unasked = (await roost.ended(await roost.ask("D", codex))).turn.chat

    monkeypatch.setattr(stalls, "_WATCH_SECONDS", 0.05)
    await roost.restart()
    assert (await roost.chat(kept)).stall.resets_at == LATER and len(codex.model.requests) == 4
    # As after a sleep: the wall clock has jumped, and the loop's own has not.
    monkeypatch.setattr(stalls, "time", type("Clock", (), {"time": lambda: LATER + 60}))
    (resumed,) = await until(lambda: roost.run(ReadTurns(kept, 1, 2)))
    assert said(await roost.ended(resumed.turn)) == "Resumed." and resumed.turn.prompt.text == "A"
    assert [(await roost.chat(chat)).turn_count for chat in (cancelled, stopped, unasked)] == [1, 1, 1]


async def test_a_resume_waits_on_if_another_window_has_run_out(codex, roost):
    codex.subscribe()
    codex.model.script([codex.limit_reached(time.time() + 5)])
    chat = (await roost.ended(await roost.ask("A", codex))).turn.chat
    await roost.run(ResumeAtReset(chat))
    codex.has_usage((300, 0, LATER), (10_080, 100, LATER + 1), extra=True)

    async def is_put_off():
        return (await roost.chat(chat)).stall.resets_at == LATER + 1

    await until(is_put_off)
    assert (await roost.chat(chat)).is_resuming and len(codex.model.requests) == 1


async def test_chats_that_lose_their_sign_in_go_on_together(claude, roost):
    claude.model.script(*[[Fail(401, "Invalid key", "authentication_error")]] * 9, when="lost")
    turns = [await roost.ask(f"lost {n}", choice=Choice("claude"), read_only=True) for n in range(3)]
    for turn in turns:
        await roost.ended(turn)
    assert {(await roost.chat(turn.chat)).stall.reason for turn in turns} == {"sign-in"}
    claude.model.script(*[[Say("In again.")]] * 3, when="lost ")
    again = await roost.run(GoOn(turns[0].chat))
    assert [said(await roost.ended(turn)) for turn in again] == ["In again."] * 3


async def test_a_handover_carries_the_whole_request_and_its_attachments(codex, claude, roost):
    codex.subscribe()
    codex.model.script([Say("Looking."), Run("echo 1")], [codex.limit_reached(LATER)])
    (notes := roost.sandbox.project / "notes.txt").write_text("The total is a cent off.")
    text = "\n".join(f"Requirement {number}: keep the total of the cart right." for number in range(900))
    prompt = Prompt(text, (Attachment(notes.name, str(notes), "text/plain", notes.stat().st_size),))
    ask = Ask(prompt, folder=str(roost.sandbox.project), choice=Choice("codex"), approve=Approve.ALL)
    chat = (await roost.ended(await roost.run(ask))).turn.chat
    (turn,) = await roost.run(GoOn(chat, "claude"))
    assert (await roost.ended(turn)).turn.prompt.attachments == prompt.attachments
    assert text in claude.model.requests[0].prompts
    assert (await roost.chat(chat)).parked_models["codex"] == codex.model.requests[0].model


async def test_a_second_message_joins_the_kept_request_and_leaves_its_resume_standing(codex, roost):
    codex.subscribe()
    codex.has_usage((300, 100, LATER))
    chat = (await roost.ended(await roost.ask("Fix the cart"))).turn.chat
    await roost.run(ResumeAtReset(chat))
    await roost.ended(await roost.ask("And the till", chat=chat))
    assert (await roost.chat(chat)).is_resuming and not codex.model.requests

    codex.has_usage((300, 0, LATER))
    await roost.run(CheckAgents("codex"))
    await roost.ended((await roost.run(GoOn(chat)))[0])
    heard = codex.model.requests[0].prompts
    assert heard.count("Fix the cart") == heard.count("And the till") == 1


async def test_a_read_that_lags_behind_a_refusal_keeps_its_reset_time(real_agent, roost):
    if real_agent.id == "codex":
        real_agent.subscribe()
    real_agent.has_usage((300, 20, LATER))
    await roost.restart()
    await roost.run(CheckAgents(real_agent.id))
    real_agent.model.script([real_agent.limit_reached(LATER)])
    chat = (await roost.ended(await roost.ask("Fix the cart", real_agent))).turn.chat
    assert (await roost.chat(chat)).stall.resets_at == LATER


async def test_claude_codes_cached_read_does_not_undo_what_a_turn_reported(claude, roost):
    claude.has_usage((300, 20, LATER))
    await roost.restart()
    await roost.run(CheckAgents("claude"))
    claude.model.script([claude.reporting((300, 80, LATER)), Say("Hello")])
    await roost.ended(await roost.ask("Hi", claude))
    (status,) = (each for each in await roost.run(CheckAgents("claude")) if each.info.id == "claude")
    assert [window.used_percent for window in status.usage.windows] == [80]
