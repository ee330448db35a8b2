"""Takes the manual's pictures for `make docs`: the real window and agents, with a scripted model."""

import time
from pathlib import Path

import pytest

from roost.model.chats import Approve, Choice, Prompt
from roost.model.operations.chatting import Ask, UpdateChat
from roost.model.operations.planning import StartAgent
from roost.model.operations.system import ChangeSetting, TrustProject
from roost.model.usage import UsageWindow
from roost.model.worktrees import NewWorktree
from tests.support.agents import steps
from tests.support.agents.steps import Edit, Hold, Run, Say, Think, Write
from tests.support.tasks import commit, write
from tests.support.waiting import until
from tests.ui.accounts.test_usage import DAY, HOUR, observed_before
from tests.ui.board.planning import Planning
from tests.ui.canvas.board import Board
from tests.ui.review.reviewer import RETRYING, SEND, Reviewer
from tests.ui.test_quick_ask import Popup

NOW = time.time()
RETRY = """async def retried(send, *arguments):
    for _ in range(5):
        if (response := await send(*arguments)).status < 500:
            break
    return response
"""
REPLY = """`deliver()` treated every status above 399 as final. It now retries server errors five times and \
leaves client errors alone (webhooks/send.py:47).

```python
for attempt in range(MAX_ATTEMPTS):
    response = await post(hook.url, body)
    if response.status < 500:
        return response
    await sleep(backoff(attempt))
```"""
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
def shop(sandbox, codex, claude, monkeypatch):
    """The project of every picture, and two subscriptions."""
    monkeypatch.setenv("ROOST_PICTURES", str(Path(__file__).parents[2] / "docs"))
    sandbox.project = codex.model.project = claude.model.project = sandbox.folder("shop")
    (sandbox.home / ".gitconfig").write_text("[user]\nname = Ada\nemail = dev@example.com\n")
    sandbox.git("init", "-q", "-b", "main")
    codex.subscribe("dev@example.com")
    codex.has_usage((10_080, 86, NOW + 2 * DAY))
    claude.log_in("dev@example.com", "max")
    claude.has_usage((300, 38, NOW + 3 * HOUR), (10_080, 27, NOW + 4 * DAY))
    return sandbox.project


async def start(desk, title, agent, *replies, **options):
    """Gives the chat's id."""
    agent.model.script(*replies, when=title)
    ask = Ask(Prompt(title), folder=str(desk.sandbox.project), choice=Choice(agent.id), **options)
    return (await desk.link.run(ask)).chat


async def test_agents(sandbox, codex, claude, desk):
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


async def test_processes(sandbox, codex, claude, desk):
    commit(sandbox, {"settings.py": "PAGE_SIZE = 0\n"})
    board = await Board.open(desk)
    await desk.link.run(ChangeSetting("appearance", "light"))

    def task(branch, **options):
        return {"worktree": NewWorktree(branch), "as_task": True, **options}

    async def has_written(chat, files):
        await until(lambda: desk.link.chats[chat].bookmark)
        write(desk.link.chats[chat].folder, files)

    retry = await start(
        desk, "Retry failed webhooks", claude, [Run("pytest -q")], **task("fix/webhook-retry")
    )
    await has_written(retry, {"settings.py": "PAGE_SIZE = 0\nATTEMPTS = 5\n", "send.py": RETRYING})
    pages = await start(
        desk, "Paginate the orders API", codex, [Say("On it", Hold())], **task("feature/paginate")
    )
    await has_written(pages, {"orders.py": SEND * 3})
    vat = await start(
        desk, "Fix VAT rounding", codex, [Say("Done", hold := Hold())], **task("fix/vat-rounding")
    )
    await has_written(vat, {"vat.py": "ROUNDING = 'half up'\n" * 9})
    hold.release()
    await start(
        desk, "Document pagination", claude, [Say("Done.")], **task("feature/page-docs", after=(pages,))
    )
    await board.shows("Retry failed webhooks", "Approve")
    await board.shows("Fix VAT rounding", "merges cleanly")
    await board.shows("feature/paginate", "+")
    await board.shows("fix/webhook-retry", "+")
    await board.shows("Paginate the orders API", "MB")
    await desk.photograph("processes")


async def test_changes(sandbox, claude, desk):
    commit(sandbox, {"webhooks/send.py": SEND})
    await desk.open()
    desk.window.resize(1500, 640)
    edits = (
        ("    response = await post(hook.url, body)", "    response = await retried(post, hook.url, body)"),
        ("    if response.status > 399:", "    if response.status >= 500:"),
        ('    name = hook.name or "unnamed"', "    name = hook.name or hook.id"),
    )
    replies = [[Edit("webhooks/send.py", *edit)] for edit in edits]
    replies += ([Write("webhooks/retry.py", RETRY)], [Say("Server errors are now retried.")])
    chat = await start(desk, "Retry failed webhooks", claude, *replies, approve=Approve.ALL)
    await desk.choose("Retry failed webhooks")
    await desk.settles(turns=1)
    desk.shell.navigator.show_changes(chat, 0)
    await desk.choose("send.py")
    await desk.click("Side by side")
    await Reviewer(desk).reads("retried(")
    await desk.photograph("changes")


async def test_quick_ask(sandbox, codex, claude, desk):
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


async def test_chat(sandbox, shop, codex, claude, desk):
    dotfiles = sandbox.folder("dotfiles")
    sandbox.git("switch", "-qc", "fix/webhook-retry")
    write(shop, {"webhooks/send.py": "MAX_ATTEMPTS = 1\n"})
    await desk.open()
    run = desk.link.run
    await run(TrustProject(str(dotfiles)))
    for title, folder, agent, reply in (
        ("Move to zsh", dotfiles, claude, [steps.Ask("Keep the aliases?")]),
        ("Explain the VAT rounding", shop, codex, [Say("Half up, for each line.")]),
        ("Review the orders API", shop, codex, [Say("Reading", Hold())]),
    ):
        agent.model.script(reply, when=title)
        await run(Ask(Prompt(title), folder=str(folder), choice=Choice(agent.id), read_only=True))
    looking = [Think("Find the sender."), Run("ls webhooks"), Run("grep -rn ATTEMPTS .")]
    change = [Edit("webhooks/send.py", "MAX_ATTEMPTS = 1", "MAX_ATTEMPTS = 5")]
    claude.model.script(looking, change, [Say(REPLY), Run("pytest tests/test_webhooks.py -q")], when="5xx")
    prompt = Prompt("Webhooks that get a 5xx are dropped. Retry them with backoff.")
    turn = await run(Ask(prompt, folder=str(shop), choice=Choice("claude")))
    await run(UpdateChat(turn.chat, title="Retry failed webhooks"))
    await desk.choose("Retry failed webhooks")
    await desk.sees("Change a file?")
    await desk.click("Allow")
    await desk.sees("Run a command?")
    await until(lambda: desk.button("Allow"))
    await desk.focus("Message")
    await desk.photograph("chat")


async def test_board(sandbox, codex, claude, desk):
    tasks = (
        ("1.1", "Store each delivery attempt", "done", 0, ""),
        ("1.2", "Sign the webhook's body", "implemented", 0, ""),
        ("2.1", "Retry failed webhooks", "pending", 1, 'requires = ["1.1"]\n' + RETRY_TASK),
        ("2.2", "List deliveries in the API", "pending", 1, 'requires = ["1.1"]\ntouches = ["api"]\n'),
        ("2.3", "Back off between attempts", "pending", 1, 'touches = ["webhooks/send.py"]\n'),
        ("3.1", "Alert when a hook keeps failing", "pending", 2, 'requires = ["2.1", "2.2"]\n'),
    )
    spec = WEBHOOKS_PLAN + "".join(
        f'[task.{name}]\ntitle = "{title}"\nstatus = "{status}"\nwave = {wave}\nreqs = ["1.1", "1.2"]\n{rest}'
        for name, title, status, wave, rest in tasks
    )
    workflow = '[meta]\nactive_feature = "webhooks"\n[mode]\nname = "parallel"\n'
    files = {"spec/workflow.kvx": workflow, "spec/webhooks/spec.kvx": spec, "api/orders.py": ""}
    commit(sandbox, {**files, "webhooks/send.py": SEND})
    board = await Planning.open(desk, None)
    await desk.link.run(ChangeSetting("appearance", "light"))
    codex.model.script([Say("On it", Hold())])
    chat = (
        await desk.link.run(StartAgent(str(sandbox.project), "2.1", Choice(codex.id), worktree=True))
    ).chat
    await until(lambda: desk.link.chats[chat].bookmark)
    write(desk.link.chats[chat].folder, {"webhooks/send.py": RETRY})
    for task in ("2.2", "2.1"):
        await board.select(task)
    await desk.sees("matched by name")
    await desk.photograph("board")
