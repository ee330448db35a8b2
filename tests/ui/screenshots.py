"""Takes the pictures for `make docs`. The README's come from the tour.

The tour has no usage to show and answers no free question, so two pictures of the manual come from the real
agents on a scripted model.
"""

import time
from pathlib import Path

import pytest

from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import ChangeSetting, TrustProject
from roost.model.usage import UsageWindow
from tests.support.agents.steps import Run, Say
from tests.support.waiting import until
from tests.ui.accounts.test_usage import DAY, HOUR, observed_before
from tests.ui.canvas.board import Board
from tests.ui.review.reviewer import Reviewer
from tests.ui.test_quick_ask import Popup
from tests.ui.tour.tourist import Tourist

NOW = time.time()
SLOW_QUERY = """It filters on `customer_id`, which has no index, so each call reads the whole table.

```sql
CREATE INDEX orders_by_customer ON orders (customer_id, created_at);
```"""
WEBHOOKS_PLAN = """[meta]
intro = "No webhook is lost when a customer's server is down."
[req.1]
title = "Reliable delivery"
ac_1 = "A delivery that meets a server error is tried five times."
ac_2 = "A client error is never retried."
"""
RETRY_TASK = """symbols = ["retried"]
touches = ["webhooks/*.py"]
verify_cmd = "pytest -q tests/test_webhooks.py"
"""


@pytest.fixture(autouse=True)
def into_the_docs(monkeypatch):
    monkeypatch.setenv("ROOST_PICTURES", str(Path(__file__).parents[2] / "docs"))


@pytest.fixture
def shop(sandbox, codex, claude):
    """A project and two subscriptions."""
    sandbox.project = codex.model.project = claude.model.project = sandbox.folder("shop")
    (sandbox.home / ".gitconfig").write_text("[user]\nname = Test\nemail = dev@example.com\n")
    sandbox.git("init", "-q", "-b", "main")
    codex.subscribe("dev@example.com")
    codex.has_usage((10_080, 86, NOW + 2 * DAY))
    claude.log_in("dev@example.com", "max")
    claude.has_usage((300, 38, NOW + 3 * HOUR), (10_080, 27, NOW + 4 * DAY))


async def start(desk, title, agent, *replies, **options):
    """Gives the chat's id."""
    agent.model.script(*replies, when=title)
    ask = Ask(Prompt(title), folder=str(desk.sandbox.project), choice=Choice(agent.id), **options)
    return (await desk.link.run(ask)).chat


async def test_tour(sandbox):
    tourist = Tourist(sandbox)
    try:
        await take_the_tour(tourist)
    finally:
        await tourist.close()


async def take_the_tour(desk):
    await desk.begin(appearance="dark", size=(1280, 840))
    window, body = desk.window, desk.window.body
    await until(
        lambda: len(desk.link.decisions) == 2 and any(each.unread for each in desk.link.chats.values())
    )
    await desk.focus("Message")
    await desk.photograph("chat", body)

    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.choose("Paginate the orders API")
    await desk.click("50")
    await desk.click("Send answer")
    await desk.settles()
    window.resize(1280, 660)
    await desk.click("Processes")
    board = Board(desk)
    await board.shows("Paginate the orders API", "conflicts with")
    await board.shows("Fix VAT rounding", "merges cleanly")
    await board.shows("feature/paginate-orders", "+5")
    await board.shows("Retry failed webhooks", "MB")
    await desk.photograph("processes", body)

    await desk.click("Go to Wren")
    await desk.click("Allow")
    await desk.click("Show the radar")
    await board.shows("Retry failed webhooks", "conflicts with")
    await board.shows("fix/webhook-retry", "−3")
    await desk.photograph("tour")

    window.resize(1500, 700)
    await desk.choose("Retry failed webhooks")
    await desk.click("Changes")
    await desk.choose("webhooks.py")
    await desk.click("Side by side")
    await Reviewer(desk).reads("asyncio.sleep")
    await desk.photograph("changes", body)


async def test_agents(sandbox, shop, codex, claude, desk):
    def climbing(minutes, resets_at, step, *figures):
        steps_back = zip(range(len(figures), 0, -1), figures, strict=True)
        return [UsageWindow(minutes, used, int(resets_at), NOW - back * step) for back, used in steps_back]

    observed_before(
        sandbox, "codex", *climbing(10_080, NOW + 2 * DAY, DAY / 2, 4, 9, 22, 25, 41, 46, 50, 68, 74)
    )
    observed_before(sandbox, "claude", *climbing(300, NOW + 3 * HOUR, HOUR / 3, 2, 14, 22, 30, 33))
    observed_before(sandbox, "claude", *climbing(10_080, NOW + 4 * DAY, DAY / 2, 1, 8, 10, 19, 21))
    await desk.open()
    await desk.link.run(TrustProject(str(sandbox.project)))
    for title, agent in (("Explain the VAT rounding", codex), ("Review the orders API", claude)):
        chat = await start(desk, title, agent, [Say("Done.")], read_only=True)
        await until(lambda chat=chat: desk.link.chats[chat].status == "completed")
    await desk.click("Agents")
    await desk.sees("At this pace")
    await until(lambda: desk.button("Refresh"))
    await desk.photograph("agents")


async def test_quick_ask(sandbox, shop, codex, claude, desk):
    sandbox.git("switch", "-qc", "fix/webhook-retry")
    await desk.open()
    await start(desk, "Retry failed webhooks", claude, [Run("pytest tests/test_webhooks.py -q")])
    await until(lambda: desk.link.decisions)
    popup = await Popup.summon(desk)
    for agent in (codex, claude):
        agent.model.script([Say(SLOW_QUERY)], when="orders query")
    await popup.send("Why is the orders query slow?")
    await popup.settles()
    await until(lambda: popup.button("Allow"))
    await popup.photograph("quick-ask")
