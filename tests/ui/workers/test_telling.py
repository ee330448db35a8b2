"""What the inbox and the notifications say of workers."""

from roost.model.workers import Permission
from roost.ui.tray import news
from tests.support.agents.scripted import ask_commands, wait_for
from tests.support.waiting import until
from tests.ui.workers.crew import LABEL, Crew


async def listening(desk, monkeypatch):
    monkeypatch.setattr(news, "_GATHER_SECONDS", 0)
    monkeypatch.setattr(news, "_QUIET_SECONDS", 0)
    crew, heard = await Crew.open(desk), []
    desk.window.presence.news.arrived.connect(lambda message: heard.append((message.title, message.body)))
    return crew, heard


async def test_a_chats_worker_is_news_only_when_it_asks(scripted_claude, desk, monkeypatch):
    crew, heard = await listening(desk, monkeypatch)
    desk.shell.navigator.open_chat(parent := await crew.parent("Plan"))
    await until(lambda: desk.chat.status == "completed" and not desk.chat.unread)
    await crew.finished("Quiet", caller=parent)
    await crew.spawn("Asking", ask_commands(1), caller=parent, permission=Permission.WRITE)
    await until(lambda: heard)
    assert heard == [("Waiting for you", "Asking\nRun echo 0\nWorker of “Plan”")]
    await desk.click("Inbox")
    await desk.sees("Asked by “Asking”, a worker of “Plan”")
    rows = desk.window.pages.currentWidget().rows.entries
    assert [each.state for each in rows if each.key] == ["Worker of “Plan” · Asking"]
    await crew.photograph("inbox")


async def test_an_outside_owners_group_is_announced_once_its_last_worker_ends(
    sandbox, scripted_claude, desk, monkeypatch
):
    (crew, heard), gate = await listening(desk, monkeypatch), sandbox.folder("gates") / "go"
    await crew.spawn("Slow", wait_for(gate))
    await crew.finished("Quick")
    gate.touch()
    await until(lambda: heard)
    assert heard == [("Finished", f"Slow\nWorker of “{LABEL}”")]
