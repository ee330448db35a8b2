import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.model.chats import Tokens
from roost.model.operations.accounts import ReadSpending, ReadUsageHistory
from roost.model.operations.chatting import ForkChat
from roost.model.operations.system import CheckAgents, ListAgents
from roost.model.usage import Usage, UsageWindow, runs_out_at
from tests.support.agents.model_server import CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS
from tests.support.agents.steps import Say

LATER = int(time.time()) + 7200


async def bars(roost, agent, operation):
    status = next(each for each in await roost.run(operation) if each.info.id == agent.id)
    return [
        (window.label, window.used_percent, window.resets_at) for window in status.usage.current(time.time())
    ]


async def test_codex_windows_come_without_a_turn_and_go_with_their_sign_in(codex, roost):
    codex.subscribe()
    codex.has_usage((43_200, 42, LATER))
    assert await bars(roost, codex, CheckAgents()) == [("30 days", 42, LATER)]
    assert not codex.model.requests

    codex.model.script([codex.reporting((43_200, 57, LATER), (300, 5, LATER)), Say("Hello")])
    await roost.ended(await roost.ask("Hi", codex))
    both = [("5 hours", 5, LATER), ("30 days", 57, LATER)]
    assert await bars(roost, codex, ListAgents()) == both

    del codex.model.pages["/wham/usage"]
    await roost.restart()
    assert await bars(roost, codex, CheckAgents()) == both
    history = await roost.run(ReadUsageHistory("codex"))
    assert [each.used_percent for each in history if each.minutes == 43_200] == [42, 57]

    codex.subscribe(email="other@example.invalid")
    assert await bars(roost, codex, CheckAgents()) == []
    assert await roost.run(ReadUsageHistory("codex")) == []


async def test_claude_code_windows_come_from_turns_and_cost_adds_up_once(claude, roost):
    claude.subscribe()
    await roost.restart()
    assert await bars(roost, claude, CheckAgents()) == []
    claude.model.script([claude.reporting((300, 25, LATER), (10_080, 60, LATER)), Say("Hello")])
    first = (await roost.ended(await roost.ask("Hi", claude))).turn
    assert await bars(roost, claude, ListAgents()) == [("5 hours", 25, LATER), ("7 days", 60, LATER)]

    second = (await roost.ended(await roost.ask("Again", chat=first.chat))).turn
    await roost.run(ForkChat(first.chat))
    (spent,) = await roost.run(ReadSpending())
    assert spent.tokens == Tokens(2 * INPUT_TOKENS, 2 * CACHED_TOKENS, 2 * OUTPUT_TOKENS)
    assert first.cost and spent.billed is None and spent.notional == pytest.approx(first.cost + second.cost)


@given(st.permutations([UsageWindow(minutes, at, None, at) for minutes in (300, 10_080) for at in range(3)]))
def test_the_newest_observation_wins_in_any_order(windows):
    usage = Usage()
    for window in windows:
        usage = usage.merged(Usage((window,)))
    assert [(window.minutes, window.observed_at) for window in usage.windows] == [(300, 2), (10_080, 2)]


def test_the_pace_is_that_of_the_last_stretch_of_this_period():
    def seen(*points, resets_at=18_000):
        return [UsageWindow(300, used, resets_at, at) for at, used in points]

    assert runs_out_at(seen((0, 0), (3600, 10), (7200, 55)), 7200) == 10_800
    assert runs_out_at(seen((0, 0), (3600, 10)), 3600) is None  # it lasts until the reset
    assert runs_out_at(seen((3590, 0), (3600, 50)), 3600) is None  # too brief to tell
    assert runs_out_at([*seen((-900, 0), resets_at=-1), *seen((3600, 90))], 3600) is None
