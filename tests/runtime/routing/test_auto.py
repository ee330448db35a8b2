"""Auto with the real programs."""

import time

import pytest

from roost.model.chats import AUTOMATIC, Approve, Choice
from roost.model.errors import RoostError
from roost.model.operations.accounts import GoOn
from roost.model.operations.system import ChangeSetting, CheckAgents
from roost.runtime.routing import dispatch
from tests.support.agents.steps import Run, Say
from tests.support.running import said
from tests.support.waiting import until

LATER = time.time() + 7200


def notices(exchange):
    return [item.text for item in exchange.items if item.kind == "notice"]


def models(agent):
    return [request.model for request in agent.model.requests]


async def test_each_request_gets_its_tier_and_the_chat_stays_on_auto(codex, claude, roost):
    short = (await roost.ended(await roost.ask("What is this?"))).turn
    hard = (await roost.ended(await roost.ask("Refactor it", chat=short.chat))).turn
    assert short.reason == "Auto: short request, fast model (provisional, not measured)"
    assert [short.model, hard.model] == models(codex) == ["gpt-6-luna", "gpt-6-astra"]
    assert (await roost.chat(short.chat)).choice == AUTOMATIC

    picked = await roost.ask("Refactor it", chat=short.chat, choice=Choice("claude", "haiku"))
    assert (await roost.ended(picked)).turn.reason == "chosen by you" and "haiku" in models(claude)[0]
    with pytest.raises(RoostError, match="not images, audio or video"):
        await roost.ask("Generate an image of a bird")


async def test_a_credit_error_steps_down_and_the_model_is_skipped_for_a_while(real_agent, roost, monkeypatch):
    real_agent.model.script([real_agent.no_credits()], [real_agent.no_credits()], [Say("Done.")])
    done = await roost.ended(await roost.ask("Refactor the cart"))
    tried = models(real_agent)
    assert (done.turn.status, said(done), done.turn.model) == ("completed", "Done.", tried[2])
    assert len(set(tried)) == len(tried) == 3
    assert len([text for text in notices(done) if "needs credits, so Roost steps down" in text]) == 2
    assert real_agent.model.requests[-1].prompts.count("Refactor the cart") == 1

    await roost.ended(await roost.ask("Refactor the till"))
    assert models(real_agent)[-1] == tried[2]
    later = time.time() + 301
    monkeypatch.setattr(dispatch, "time", type("Clock", (), {"time": lambda: later}))
    await roost.ended(await roost.ask("Refactor the shop"))
    assert models(real_agent)[-1] == tried[0]


async def test_stepping_down_ends_at_the_weakest_model(claude, roost):
    claude.model.script(*[[claude.no_credits()]] * 9)
    failed = (await roost.ended(await roost.ask("Fix the cart"))).turn
    assert failed.problem.failure == "credits"
    assert [name.split("-")[1] for name in models(claude)] == ["sonnet", "haiku"]


async def test_what_has_begun_or_was_picked_never_steps_down(real_agent, roost):
    real_agent.model.script([Run("echo once >> log")], [real_agent.no_credits()])
    begun = await roost.ended(await roost.ask("Refactor the cart", approve=Approve.ALL))
    assert begun.turn.status == "failed" and len(set(models(real_agent))) == 1
    assert (roost.sandbox.project / "log").read_text() == "once\n"

    real_agent.model.script([real_agent.no_credits()])
    picked = await roost.ended(await roost.ask("Hi", choice=Choice(real_agent.id, begun.turn.choice.model)))
    assert picked.turn.status == "failed" and len(models(real_agent)) == 3


async def test_unknown_capacity_keeps_the_request_until_run_anyway(claude, roost):
    claude.subscribe()
    await roost.restart()
    kept = (await roost.ended(await roost.ask("What is this?"))).turn
    assert kept.status == "failed" and not claude.model.requests
    assert (await roost.chat(kept.chat)).stall.reason == "unknown-capacity"

    (turn,) = await roost.run(GoOn(kept.chat))
    assert (await roost.ended(turn)).turn.status == "completed"
    assert claude.model.requests[0].prompts.count("What is this?") == 1
    assert (await roost.ended(await roost.ask("And this?", chat=kept.chat))).turn.status == "completed"

    again = (await roost.ended(await roost.ask("What is that?"))).turn
    await roost.ended((await roost.run(GoOn(again.chat, remember=True)))[0])
    await roost.restart()
    assert (await roost.ended(await roost.ask("And that?"))).turn.status == "completed"


async def test_auto_asks_before_extra_usage_and_before_a_key(codex, claude, roost):
    codex.subscribe()
    codex.has_usage((300, 100, LATER), extra=True)
    kept = (await roost.ended(await roost.ask("What is this?"))).turn
    assert "paid extra usage" in kept.problem.message and (await roost.chat(kept.chat)).stall.would_pay
    assert not codex.model.requests and not claude.model.requests
    (turn,) = await roost.run(GoOn(kept.chat, may_pay=True))
    assert (await roost.ended(turn)).turn.choice.agent == "codex" and codex.model.requests


async def test_tasks_leave_the_reserve_alone(codex, claude, roost):
    codex.subscribe()
    codex.has_usage((300, 93, LATER))
    task = await roost.ask("What is this?", as_task=True, read_only=True)
    picked = await roost.ask("What is that?", codex, as_task=True, read_only=True)
    await roost.restart()

    async def both_say_why():
        waits = [(await roost.chat(each.chat)).wait for each in (task, picked)]
        return all(wait and "7% left" in wait.text and "10% is kept" in wait.text for wait in waits)

    await until(both_say_why)
    assert (await roost.ended(await roost.ask("And this?"))).turn.choice.agent == "codex"
    assert len(codex.model.requests) == 1 and not claude.model.requests

    claude.subscribe()
    await roost.restart()
    claude.model.script([claude.reporting((300, 20, LATER)), Say("Hello")])
    await roost.ended(await roost.ask("Hi", claude))
    assert (await roost.ended(task)).turn.choice.agent == "claude"
    assert (await roost.chat(picked.chat)).status == "queued"
    await roost.run(ChangeSetting("reserve_percent", 5))
    assert (await roost.ended(picked)).turn.status == "completed"


async def test_a_waiting_task_starts_when_the_window_resets(codex, roost):
    codex.subscribe()
    codex.has_usage((300, 100, time.time() + 6), (10_080, 30, LATER))
    await roost.run(CheckAgents("codex"))
    task = await roost.ask("What is this?", as_task=True)
    assert "usage limit" in (await roost.chat(task.chat)).wait.text
    assert (await roost.ended(task)).turn.status == "completed"
