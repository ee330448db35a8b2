"""Usage bars, history and spending, from the real Codex and Claude Code."""

import time
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication
from shiboken6 import Shiboken

from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import ChangeSetting
from roost.model.text import moment
from roost.model.usage import UsageWindow
from roost.store import changes, database
from roost.ui.accounts.chart import HistoryChart
from roost.ui.accounts.usage_panel import UsagePanel
from roost.ui.widgets.entry import ROW_HEIGHT
from tests.support import history
from tests.support.agents.steps import Say
from tests.support.waiting import until

HOUR, DAY = 3600, 86_400


def bars(desk):
    usage = desk.shell.usage_bars
    shown = usage.bars if usage.isVisible() else ()
    return [f"{name} · {reading.label}: {reading.brief}" for name, reading in shown]


async def test_a_subscription_shows_its_account_and_windows_and_a_key_has_none(codex, claude, desk):
    now = time.time()
    codex.subscribe("dev@example.invalid", "pro")
    codex.has_usage((43_200, 93, now + 9 * DAY), (300, 38, now + HOUR))
    await desk.open()
    await until(lambda: bars(desk) == ["Codex · 5 hours: 62% left", "Codex · 30 days: 7% left"])
    desk.window.resize(720, 480)
    await until(lambda: desk.shell.chat_list.height() >= 4 * ROW_HEIGHT)
    assert desk.button("Memory").toolTip() == "Memory"
    desk.window.resize(1280, 800)
    await until(lambda: not desk.button("Memory").toolTip())
    await desk.click("Usage")
    await desk.sees("62% left · 38% used")
    lines = desk.text().splitlines()
    assert {"dev@example.invalid", "Pro", "subscription", "API key", "30 days", "In the reserve"} <= set(
        lines
    )
    assert f"Resets on {moment(now + 9 * DAY, now)} · observed " in desk.text()
    assert "A key has no usage windows" in desk.text() and not desk.button("Usage page: Claude Code")
    assert codex.model.requests == claude.model.requests == []

    await desk.link.run(ChangeSetting("reserve_percent", 5))
    await desk.sees("tasks leave the last 5%")
    assert "In the reserve" not in desk.text()


async def test_a_card_that_goes_while_its_history_is_read_leaves_no_work_behind(scripted_claude, desk):
    await desk.open()
    panel = UsagePanel(desk.link, agent := desk.link.agents["claude"])
    panel.follow(agent)
    Shiboken.delete(panel)  # as when a new agent turns out to be an endpoint
    await panel._reading.finished()  # a crash would be logged, which fails the test


async def test_opening_and_refresh_read_usage_again_and_disturb_nothing(codex, desk):
    resets_at = time.time() + HOUR
    codex.subscribe()
    codex.has_usage((300, 10, resets_at))
    await desk.open()
    codex.has_usage((300, 20, resets_at))
    await desk.click("Agents")
    await desk.sees("80% left")
    models = desk.link.agents["codex"].probe.models
    await desk.click(f"{len(models)} models: Codex")
    catalog = await desk.tab_to("Models of Codex")
    assert [entry.key for entry in catalog.entries] == [model.id for model in models]
    desk.press("Down", "Down")
    assert catalog.currentIndex().row() == 2
    codex.has_usage((300, 100, resets_at), (10_080, 30, resets_at))
    await desk.click("Refresh")
    await desk.sees("Used up")
    await until(lambda: desk.button("Refresh"))
    assert QApplication.focusWidget() is catalog and catalog.currentIndex().row() == 2


async def test_a_turn_brings_the_figures_that_were_unknown_and_the_model(claude, desk):
    claude.subscribe()
    claude.model.script([claude.reporting((300, 41, time.time() + HOUR)), Say("Hello.")])
    await desk.open()
    assert bars(desk) == ["Claude Code · Usage: unknown"]
    await desk.click("Agents")
    await desk.click("Usage page: Claude Code")
    await until(lambda: desk.browser.visited == [desk.link.agents["claude"].info.usage_page])
    await desk.photograph("usage-unknown")
    await desk.click("New chat")
    await desk.pick("Agent and model", "Claude Code's default")
    await until(lambda: desk.button("Claude Code"))
    await desk.send("Hello")
    await desk.reads("Hello.")
    await desk.settles()
    assert bars(desk) == ["Claude Code · 5 hours: 59% left"]
    await desk.click("Agents")
    await desk.sees("59% left · 41% used")
    assert desk.chat.model in desk.text().splitlines()


async def test_a_window_turns_unknown_when_it_expires_in_view(codex, desk):
    codex.subscribe()
    await desk.open()
    await desk.click("Agents")
    await until(lambda: desk.button("Refresh"))
    codex.has_usage((300, 38, time.time() + 5))
    await desk.click("Refresh")
    await desk.sees("62% left")
    await desk.sees("last observed")
    assert "62%" not in desk.text() and bars(desk) == ["Codex · 5 hours: unknown"]


async def test_a_window_that_expired_while_the_computer_slept_turns_unknown(codex, desk, monkeypatch):
    monkeypatch.setattr("roost.ui.link._LOOK_AT_THE_CLOCK_SECONDS", 0.1)
    codex.subscribe()
    codex.has_usage((300, 38, time.time() + HOUR))
    await desk.open()
    await until(lambda: bars(desk) == ["Codex · 5 hours: 62% left"])
    monkeypatch.setattr(time, "time", lambda awake=time.time: awake() + 2 * HOUR)
    await until(lambda: bars(desk) == ["Codex · 5 hours: unknown"])


def observed_before(sandbox, agent, *windows):
    with closing(database.connect(sandbox.folders.database)) as db, db:
        changes.apply(db, [changes.Observation(agent, None, window) for window in windows])


async def test_stored_observations_give_a_chart_and_the_time_it_runs_out(sandbox, codex, desk):
    now = time.time()
    resets_at = int(now + 3 * HOUR)
    history.write_chat(sandbox, [])
    observed_before(sandbox, "codex", UsageWindow(300, 20, resets_at, now - HOUR))
    codex.subscribe()
    codex.has_usage((300, 60, resets_at))
    await desk.open()
    await desk.click("Agents")
    await desk.sees("At this pace it runs out")
    assert any(
        moment(now + HOUR + late, now) in desk.text().split("runs out")[1][:14] for late in (0, 60, 120)
    )
    (chart,) = desk.visible(HistoryChart)
    assert chart.accessibleName() == f"History: from 80% to 40% left since {moment(now - HOUR, now)}"


async def test_tokens_and_cost_are_added_up_by_project_and_by_chat(sandbox, codex, claude, desk):
    claude.subscribe()
    await desk.open()
    await desk.click("Agents")
    await desk.sees("No chat has reported any tokens yet.")
    for title, agent in (("On a key", codex), ("On a plan", claude)):
        agent.model.script([Say("Done.")])
        await desk.link.run(Ask(Prompt(title), None, str(sandbox.project), Choice(agent.id), read_only=True))
    await desk.sees("notional · 2.0k in, 100 out")
    await desk.tab_to("Tokens and cost")
    desk.press("Return")
    await desk.sees("On a key 1.0k in, 50 out")
    assert "It is not billed" in desk.text()
    await desk.photograph("spending")
    await desk.choose("On a plan")
    await desk.send("/usage")
    await desk.sees(" notional\nContext")
    assert "It is not billed" in desk.text()
    await desk.click("Close")


@pytest.mark.parametrize("appearance", ["dark", "light", "high-contrast"])
async def test_the_smallest_window_keeps_each_agents_tightest_bar(codex, claude, desk, appearance):
    now = time.time()
    claude.subscribe()
    codex.subscribe()
    spark = {"GPT-5.5-Spark": [(300, 100, now + HOUR)]}
    codex.has_usage((300, 38, now + HOUR), (10_080, 86, now + 3 * DAY), extra=True, scoped=spark)
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", appearance))
    await desk.click("Agents")
    await until(lambda: len(bars(desk)) == 4)
    await desk.photograph(f"agents-{appearance}")
    desk.window.resize(720, 480)
    await until(lambda: bars(desk) == ["Codex · 7 days: 14% left", "Claude Code · Usage: unknown"])
    await desk.photograph(f"agents-small-{appearance}")
    assert (
        desk.window.size().toTuple() == (720, 480)
        and "0% left" in desk.shell.usage_bars.accessibleDescription()
    )
    for name in ("Refresh", "Reconnect: Codex", "Remove: Codex", "Usage page: Codex"):
        button = await until(lambda name=name: desk.button(name))
        await until(lambda shown=button: shown.visibleRegion().boundingRect().size() == shown.sizeHint())
