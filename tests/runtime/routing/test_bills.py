"""No surprise bills, when a sign-in or an allowance changes behind Roost's back. With the real programs."""

import json
import time

import pytest

from roost.model.chats import AUTOMATIC
from roost.model.operations.accounts import GoOn, ResumeAtReset
from roost.model.operations.reading import ReadTurns
from roost.model.operations.system import CheckAgents
from roost.runtime import stalls
from roost.runtime.routing import readiness
from tests.support.waiting import until

LATER = int(time.time()) + 7200


def switch_to_a_key(agent):
    if agent.id == "codex":
        (agent.home / "auth.json").write_text(json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}))
    else:
        (agent.home / ".credentials.json").unlink()


async def subscribed(roost, agent, used, **usage):
    if agent.id == "codex":
        agent.subscribe()
    agent.has_usage((300, used, LATER), **usage)
    await roost.restart()
    return await status_of(roost, agent)


async def status_of(roost, agent):
    return next(each for each in await roost.run(CheckAgents(agent.id)) if each.info.id == agent.id)


@pytest.mark.parametrize("is_picked", [True, False])
async def test_a_turn_meant_for_a_subscription_is_not_sent_on_a_key(real_agent, roost, is_picked):
    assert (await subscribed(roost, real_agent, 50)).billing == "subscription"
    switch_to_a_key(real_agent)
    refused = (await roost.ended(await roost.ask("Fix the cart", real_agent if is_picked else None))).turn
    assert "no longer on its subscription" in refused.problem.message and not real_agent.model.requests
    sent = (await roost.ended(await roost.ask("Fix the cart", real_agent, chat=refused.chat))).turn
    assert (sent.status, sent.billing) == ("completed", "key")


async def test_a_refresh_sees_a_new_sign_in_while_a_chat_is_open(codex, roost):
    await subscribed(roost, codex, 50)
    chat = (await roost.ended(await roost.ask("Hi", codex))).turn.chat
    switch_to_a_key(codex)
    assert (await status_of(roost, codex)).billing == "key"
    held = (await roost.ended(await roost.ask("More", chat=chat, choice=AUTOMATIC))).turn
    assert "never moves work to a key" in held.problem.message
    assert (await roost.ended(await roost.ask("More", codex, chat=chat))).turn.billing == "key"


async def test_a_resume_does_not_go_to_a_key(codex, roost, monkeypatch):
    monkeypatch.setattr(stalls, "_WATCH_SECONDS", 0.05)
    await subscribed(roost, codex, 100)
    chat = (await roost.ended(await roost.ask("Fix the cart"))).turn.chat
    await roost.run(ResumeAtReset(chat))
    switch_to_a_key(codex)
    monkeypatch.setattr(stalls, "time", type("Clock", (), {"time": lambda: LATER + 60}))
    (resumed,) = await until(lambda: roost.run(ReadTurns(chat, 1, 2)))
    assert (await roost.ended(resumed.turn)).turn.status == "failed" and not codex.model.requests


async def test_a_waiting_task_does_not_go_to_a_key_when_its_subscription_signs_out(codex, claude, roost):
    await subscribed(roost, codex, 95)
    task = await roost.ask("What is this?", as_task=True)
    codex.sign_out()
    await roost.run(CheckAgents())
    assert (await roost.ended(task)).turn.status == "failed" and not claude.model.requests


async def test_auto_reads_an_old_figure_again_before_it_could_cost_money(codex, roost, monkeypatch):
    await subscribed(roost, codex, 50, extra=True)
    codex.has_usage((300, 100, LATER), extra=True)
    monkeypatch.setattr(readiness, "time", type("Clock", (), {"time": lambda: time.time() + 60}))
    kept = (await roost.ended(await roost.ask("Fix the cart"))).turn
    assert (await roost.chat(kept.chat)).stall.would_pay and not codex.model.requests


async def test_a_task_reads_an_old_figure_again_before_it_enters_the_reserve(codex, roost, monkeypatch):
    await subscribed(roost, codex, 50)
    codex.has_usage((300, 95, LATER))
    monkeypatch.setattr(readiness, "time", type("Clock", (), {"time": lambda: time.time() + 60}))
    task = await roost.ask("Fix the cart", as_task=True)

    async def waits_for_the_reserve():
        return (wait := (await roost.chat(task.chat)).wait) and "5% left" in wait.text

    await until(waits_for_the_reserve)
    assert not codex.model.requests


@pytest.mark.parametrize("is_picked", [True, False])
async def test_handing_over_spends_no_extra_usage_unasked(codex, claude, roost, is_picked):
    claude.has_usage((300, 100, LATER), extra=True)
    await subscribed(roost, codex, 50)
    codex.model.script([codex.limit_reached(LATER)])
    chat = (await roost.ended(await roost.ask("Fix the cart", codex if is_picked else None))).turn.chat
    await roost.ended((await roost.run(GoOn(chat, "claude")))[0])
    stall = (await roost.chat(chat)).stall
    assert (stall.agent, stall.would_pay) == ("claude", True) and not claude.model.requests
    paid = await roost.ended((await roost.run(GoOn(chat, may_pay=True)))[0])
    assert paid.turn.status == "completed" and "Fix the cart" in claude.model.requests[0].prompts
