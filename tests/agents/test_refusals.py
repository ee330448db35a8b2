"""Why a model refused, and the same prompt for the next one, with the real programs."""

import time

import pytest

from roost.model.chats import Access, Choice, Prompt, TurnStatus
from roost.model.errors import Failure, RoostError
from roost.model.items import ItemKind
from roost.model.reports import ModelReported
from tests.support.agents.driver import ALLOW
from tests.support.agents.steps import Fail, Hold, Run, Say
from tests.support.waiting import until

LADDERS = {  # Codex's last is of another generation, for which it would compact
    "codex": ("gpt-6-astra", "gpt-6-luna", "gpt-5.5"),
    "claude": ("fable", "opus", "haiku"),
    "opencode": ("north/deep", "south/deep", "north/swift"),
    "jcode": ("deep", "deep", "swift"),
}
NO_MONEY = Fail(402, "Insufficient credits for this API key.", "billing_error")


def ladder(agent):
    return [Choice(model=model) for model in LADDERS[agent.id]]


async def failure_at(chat, agent, refusal, choice):
    agent.model.script([refusal])
    ended = await chat.turn("go", choice)
    assert ended.status is TurnStatus.FAILED and not chat.all(ItemKind.MESSAGE)
    return ended.problem.failure


@pytest.mark.parametrize("is_subscription", [False, True])
async def test_credits_access_and_limits_are_told_apart(driver, real_agent, is_subscription):
    refusals = {Failure.CREDITS: real_agent.no_credits, Failure.MODEL: real_agent.no_access}
    if is_subscription:
        real_agent.subscribe()
        refusals[Failure.USAGE] = lambda: real_agent.limit_reached(time.time() + 600)
    for choice in ladder(real_agent)[:2]:
        chat = await driver.open(real_agent)
        for failure, refusal in refusals.items():
            assert await failure_at(chat, real_agent, refusal(), choice) is failure


async def test_codex_has_more_ways_to_refuse(driver, codex):
    codex.subscribe()
    chat = await driver.open(codex)
    depleted = {"x-codex-rate-limit-reached-type": "workspace_member_credits_depleted"}
    for refusal, failure in (
        (Fail(429, type="usage_not_included"), Failure.CREDITS),
        (Fail(429, type="usage_limit_reached", headers=depleted), Failure.CREDITS),
        (NO_MONEY, Failure.CREDITS),
        (Fail(429, type="usage_limit_reached", extra={"plan_type": "free"}), Failure.USAGE),
        (Fail(429), Failure.RATE),
        (Fail(400, "The 'x' model is not supported when using Codex with a ChatGPT account."), Failure.MODEL),
        (Fail(403, "Project `p` does not have access to model `x`"), Failure.MODEL),
    ):
        assert await failure_at(chat, codex, refusal, Choice()) is failure


@pytest.mark.parametrize("program", ["opencode", "jcode"])
async def test_an_acp_agents_refusal_is_known_by_its_words(driver, request, program):
    agent = request.getfixturevalue(program)
    chat = await driver.open(agent)
    for refusal, failure in (
        (NO_MONEY, Failure.CREDITS),
        (Fail(400, "The model `x` does not exist or you do not have access to it."), Failure.MODEL),
        (Fail(400, "You have reached your weekly usage limit."), Failure.USAGE),
    ):
        assert await failure_at(chat, agent, refusal, Choice()) is failure


@pytest.mark.parametrize("has_history", [False, True])
async def test_the_next_model_sees_a_refused_prompt_once(driver, any_program, has_history):
    agent, (first, second, last) = any_program, ladder(any_program)
    chat = await driver.open(agent)
    if has_history:
        last = Choice(model="gpt-6-sol") if agent.id == "codex" else last  # or it has a reason to compact
        await chat.turn("Apples", first)
    refusal = agent.no_credits() if hasattr(agent, "no_credits") else NO_MONEY
    agent.model.requests.clear()
    agent.model.script([refusal], [refusal], [Say("Ripe")])
    await chat.turn("Plums", first)
    await chat.turn("Plums", second, was_refused=True)
    ended = await chat.turn("Plums", last, was_refused=True)
    assert (ended.status, chat.said, len(agent.model.requests)) == (TurnStatus.COMPLETED, ["Ripe"], 3)
    assert agent.model.requests[-1].model in chat.all(ModelReported)[-1].model
    await chat.close()
    await (await driver.open(agent, chat.bookmark)).turn("And now?", last)
    for request in agent.model.requests:
        assert (request.prompts.count("Plums"), request.prompts.count("Apples")) == (1, has_history)


async def test_a_prompt_that_never_arrived_is_sent_and_takes_nothing_back(driver, any_program):
    agent = any_program
    chat = await driver.open(agent)
    await chat.turn("Apples")
    if agent.id == "codex":  # it fails in compacting for the other generation, before it records the prompt
        agent.model.script([agent.no_credits()])
        assert (await chat.turn("Plums", Choice(model="gpt-6-luna"))).problem.failure is Failure.CREDITS
    else:
        if agent.id == "claude":  # it tries an unknown name out
            agent.model.script([agent.no_access()])
        with pytest.raises(RoostError) as refusal:
            await chat.send("Plums", Choice(model="unheard-of"))
        assert refusal.value.problem.failure is Failure.MODEL
    await chat.turn("Plums", was_refused=True)
    prompts = agent.model.requests[-1].prompts
    assert (prompts.count("Apples"), prompts.count("Plums")) == (1, 1)


async def test_what_was_steered_into_a_refused_turn_is_kept(driver, real_agent):
    first, second, _ = ladder(real_agent)
    hold = Hold()
    # Claude Code gives what was steered in a request of its own.
    real_agent.model.script([hold, real_agent.no_credits()], [real_agent.no_credits()])
    chat = await driver.open(real_agent)
    await chat.send("Plums", first)
    await until(lambda: hold.reached)
    assert await chat.session.steer(Prompt("Pears"))
    hold.release()
    assert (await chat.ended()).problem.failure is Failure.CREDITS
    assert (await chat.turn("Plums", second, was_refused=True)).status is TurnStatus.COMPLETED
    prompts = real_agent.model.requests[-1].prompts
    assert (prompts.count("Plums"), prompts.count("Pears")) == (1, 1)


@pytest.mark.parametrize("access", Access)
async def test_taking_a_prompt_back_leaves_the_chats_access_as_it_was(driver, sandbox, real_agent, access):
    first, second, _ = ladder(real_agent)
    real_agent.model.script([real_agent.no_credits()], [Run("env > made")])
    chat = await driver.open(real_agent, access=access)
    await chat.turn("go", first)
    await chat.send("go", second, was_refused=True)
    if access is Access.WRITE:
        chat.answer(await chat.asked(), ALLOW)
    assert (await chat.ended()).status is TurnStatus.COMPLETED
    made = sandbox.project / "made"
    assert made.exists() == (access is Access.WRITE)
    assert not made.exists() or all(
        f"{name}={value}" in made.read_text() for name, value in chat.marker.items()
    )
