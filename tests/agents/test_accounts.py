"""Accounts, usage windows and cost, from the real programs."""

import asyncio
import json
import time
from dataclasses import replace

import pytest

from roost.host import processes
from roost.model import limits
from roost.model.chats import Billing, Choice, Prompt, TurnStatus
from roost.model.reports import TurnEnded, UsageReported, WindowsReported
from roost.model.usage import NO_USAGE
from tests.support.agents.driver import Driver
from tests.support.agents.real_claude import unified
from tests.support.agents.steps import Fail, Headers, Hold, Say
from tests.support.waiting import until

SOON, LATER = int(time.time()) + 7200, int(time.time()) + 200_000
WEEK = 10080
USAGE_PAGES = {"codex": "/wham/usage", "claude": "/api/oauth/usage"}
KEYS = {
    "codex": ("OPENAI_API_KEY", "CODEX_API_KEY"),
    "claude": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR"),
}


def log_in(agent, email="dev@example.invalid"):
    (agent.subscribe if agent.id == "codex" else agent.log_in)(email, "pro")


def figures(usage):
    return [(each.label, each.used_percent, each.resets_at) for each in usage.windows]


def costs(chat):
    return [each.cost for each in chat.all(UsageReported) if each.cost is not None]


async def test_a_probe_gives_the_account_and_its_windows_without_a_turn(driver, real_agent):
    log_in(real_agent)
    model = {"codex": "GPT-6-Luna", "claude": "Fable"}[real_agent.id]
    real_agent.has_usage((300, 42, SOON), (WEEK, 7, LATER), scoped={model: [(WEEK, 90, LATER)]})
    began, probe = time.time(), await driver.adapter(real_agent).probe()
    assert (probe.account.email, probe.account.plan) == ("dev@example.invalid", "Pro")
    assert probe.account.method == {"codex": "ChatGPT", "claude": "Claude account"}[real_agent.id]
    expected = [("5 hours", 42, SOON), ("7 days", 7, LATER), (f"7 days · {model}", 90, LATER)]
    assert (figures(probe.usage), probe.usage.has_extra) == (expected, False)
    assert all(began <= each.observed_at <= time.time() for each in probe.usage.windows)
    counted = [each.name for each in probe.models if len(probe.usage.counting(each.id, began)) == 3]
    assert counted == [model]
    real_agent.has_usage((300, 43, SOON), extra=True)
    usage = (await driver.adapter(real_agent).probe()).usage
    assert (figures(usage), usage.has_extra) == ([("5 hours", 43, SOON)], True)
    assert not real_agent.model.requests


async def test_a_first_window_of_thirty_days_is_labelled_so(driver, codex):
    codex.subscribe(plan="free")
    codex.has_usage((43200, 5, LATER))
    assert figures((await driver.adapter(codex).probe()).usage) == [("30 days", 5, LATER)]


async def test_malformed_figures_in_a_read_give_no_window(driver, claude):
    claude.has_usage((300, -1, SOON), (WEEK, 7, LATER))
    claude.model.pages["/api/oauth/usage"]["seven_day_opus"] = {"utilization": "12", "resets_at": None}
    assert figures((await driver.adapter(claude).probe()).usage) == [("7 days", 7, LATER)]


async def test_a_failed_or_slow_usage_read_costs_only_the_windows(driver, real_agent, monkeypatch):
    monkeypatch.setattr(limits, "USAGE_SECONDS", 1)
    log_in(real_agent)
    chat = await driver.open(real_agent)
    await chat.turn("go")
    await chat.close()
    failed = await driver.adapter(real_agent).probe()
    hold = real_agent.model.pages[USAGE_PAGES[real_agent.id]] = Hold()
    slow = await driver.adapter(real_agent).probe()
    assert hold.reached and failed == slow
    assert slow.account and slow.models and slow.usage == NO_USAGE
    resumed = await driver.open(real_agent, chat.bookmark)
    assert (await resumed.turn("again")).status is TurnStatus.COMPLETED
    assert not costs(resumed)  # rather than the whole conversation's


async def test_the_fingerprint_follows_the_sign_in(driver, real_agent):
    prints = []
    for email in ("dev@example.invalid", "dev@example.invalid", "bob@example.invalid"):
        log_in(real_agent, email)
        prints.append((await driver.adapter(real_agent).probe()).account.fingerprint)
    assert prints[0] == prints[1] != prints[2]


async def test_bare_tokens_are_told_apart_and_stay_secret(driver, sandbox, claude):
    accounts = []
    for token in ("first-secret", "second-secret"):
        sandbox.environment["CLAUDE_CODE_OAUTH_TOKEN"] = token
        probe = await Driver(sandbox).adapter(claude).probe()
        assert probe.billing is Billing.SUBSCRIPTION and token not in repr(probe)
        accounts.append(probe.account)
    assert accounts[0] != accounts[1] == replace(accounts[0], fingerprint=accounts[1].fingerprint)


async def test_a_key_has_a_method_and_no_windows(driver, real_agent):
    probe = await driver.adapter(real_agent).probe()
    assert (probe.account.method, probe.account.email, probe.usage) == ("API key", "", NO_USAGE)


async def test_codex_offline_is_a_subscription_of_nobody_known(driver, codex):
    codex.subscribe()
    codex.model.pages.clear()
    probe = await driver.adapter(codex).probe()
    assert (probe.signed_in, probe.billing, probe.account) == (True, Billing.SUBSCRIPTION, None)


async def test_an_alias_names_the_model_that_then_answers(driver, claude):
    haiku = next(each for each in (await driver.adapter(claude).probe()).models if each.id == "haiku")
    await (await driver.open(claude)).turn("go", Choice(model="haiku"))
    assert haiku.resolves_to == claude.model.requests[0].model


async def test_no_key_reaches_a_subscriptions_probe_or_chat(driver, sandbox, real_agent, monkeypatch):
    monkeypatch.setattr(limits, "USAGE_SECONDS", 60)
    sandbox.environment |= dict.fromkeys(KEYS[real_agent.id], "a-key")
    log_in(real_agent)

    def assert_keyless():
        running = processes.marked({"HOME": str(sandbox.home)})
        assert running and not [
            name for each in running for name in KEYS[real_agent.id] if name in each.environ()
        ]

    hold = real_agent.model.pages[USAGE_PAGES[real_agent.id]] = Hold()
    probing = asyncio.ensure_future(driver.adapter(real_agent).probe())
    await until(lambda: hold.reached)
    assert_keyless()
    hold.release()
    assert (await probing).billing is Billing.SUBSCRIPTION
    await (await driver.open(real_agent)).turn("go")
    assert_keyless()
    assert "a-key" not in str(real_agent.model.requests[0].headers)


async def test_a_bearer_token_is_kept_where_there_is_no_subscription(driver, sandbox, claude):
    claude.sign_out()
    sandbox.environment["ANTHROPIC_AUTH_TOKEN"] = "gateway"
    await (await driver.open(claude)).turn("go")
    assert claude.model.requests[0].headers["authorization"] == "Bearer gateway"


async def test_a_turn_passes_on_the_windows_that_came_with_it(driver, real_agent):
    real_agent.subscribe()
    real_agent.model.script(
        [Say("One")], [real_agent.reporting((300, 14, SOON), (WEEK, 3, LATER)), Say("Two")]
    )
    idle, chat = await driver.open(real_agent), await driver.open(real_agent)
    await chat.turn("go")
    assert not chat.all(WindowsReported)
    await chat.turn("go")
    reported = [figures(each.usage) for each in chat.all(WindowsReported)]
    assert reported == [[("5 hours", 14, SOON), ("7 days", 3, LATER)]]
    assert not idle.all(WindowsReported)


async def test_each_turn_at_a_limit_gives_the_window_before_it_ends(driver, real_agent):
    real_agent.subscribe()
    chat = await driver.open(real_agent)
    for _ in range(2):
        real_agent.model.script([real_agent.limit_reached(SOON)])
        await chat.turn("go")
        *windows, ended = chat.all(WindowsReported | TurnEnded)
        assert isinstance(ended, TurnEnded) and figures(windows[-1].usage) == [("5 hours", 100, SOON)]


async def test_claude_code_tells_of_paid_extra_usage_and_of_one_models_limit(driver, claude):
    claude.subscribe()
    spent = {"status": "rejected", "reset": SOON}
    paying = unified(spent | {"representative-claim": "five_hour", "overage-status": "allowed"})
    refusing = unified(
        spent | {"representative-claim": "seven_day_overage_included", "overage-status": "rejected"}
    )
    claude.model.script(
        [Headers(paying), Say("Paid")], [Fail(429, type="rate_limit_error", headers=refusing)]
    )
    chat = await driver.open(claude)
    for label, has_extra in (("5 hours", True), ("7 days · Fable", False)):
        await chat.turn("go", Choice(model="fable"))
        usage = chat.last(WindowsReported).usage
        assert (figures(usage), usage.has_extra) == ([(label, 100, SOON)], has_extra)


@pytest.mark.parametrize("program", ["claude", "opencode"])
async def test_a_cost_is_of_its_own_turn_alone(driver, request, program):
    agent = request.getfixturevalue(program)
    if program == "opencode":
        config = json.loads(agent.config.read_text())
        config["provider"]["north"]["models"]["swift"]["cost"] = {"input": 3, "output": 15}
        agent.configure(**config)
    chat = await driver.open(agent)
    await chat.turn("one")
    alone = pytest.approx(costs(chat)[-1])
    ended = await chat.turn("two")
    assert costs(chat)[-1] == alone
    await chat.close()
    for bookmark in filter(None, (chat.bookmark, ended.bookmark)):
        later = await driver.open(agent, bookmark)
        await later.turn("three")
        assert costs(later) == ([alone] if program == "claude" else [])  # OpenCode does not say where it was
        await later.turn("four")
        assert costs(later)[-1] == alone
        await later.close()


async def test_clearing_a_conversation_does_not_upset_its_costs(driver, claude):
    chat = await driver.open(claude)
    await chat.turn("one")
    alone = costs(chat)
    await chat.turn(Prompt("/clear", is_command=True))
    assert not costs(chat)
    await chat.turn("two")
    assert costs(chat) == pytest.approx(alone)
