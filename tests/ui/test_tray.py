"""What the tray and the notifications say. tests/end_to_end/test_tray.py has them on a real desktop."""

import time
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from roost.host.hotkeys import Taken
from roost.model.chats import Prompt
from roost.model.operations.chatting import Ask, StopChat
from roost.model.operations.system import ChangeSetting
from roost.model.worktrees import NewWorktree
from roost.ui.navigator import AGENTS, INBOX
from roost.ui.tray import hotkey, news
from roost.ui.tray.drawing import Mood, drawn
from tests.support.agents.scripted import ask_commands, exit_now, hang, play, say, wait_for
from tests.support.waiting import until

COMMANDS = ["Quick Ask", "Open Roost", "Stop All", "Quit"]


async def start(desk, title, *steps, **options):
    """Out of view, and gives the chat's id."""
    prompt = Prompt(f"{title}\n{play(*steps)}")
    options = {"worktree": NewWorktree(), **options}
    return (await desk.link.run(Ask(prompt, folder=str(desk.sandbox.project), **options))).chat


async def ends(desk, chat, status="completed"):
    await until(lambda: desk.link.chats[chat].status == status)


def rows(desk):
    menu = desk.window.presence.tray.menu
    menu.refresh()
    return [each.text() for each in menu.actions() if not each.isSeparator()]


async def choose(desk, text):
    await until(lambda: text in rows(desk))
    desk.window.presence.tray.menu.popup(QPoint())
    await desk.choose_in_menu(text)


@pytest.fixture
def hear(desk, monkeypatch):
    """Opens the window, and gives the list that each notification's title, body and target will go to."""
    monkeypatch.setattr(news, "_GATHER_SECONDS", 0.05)
    monkeypatch.setattr(news, "_QUIET_SECONDS", 0)

    async def listen():
        await desk.open()
        heard = []

        def note(message):
            heard.append(
                (message.title, message.body, "inbox" if message.target.inbox else message.target.chat)
            )

        desk.window.presence.news.arrived.connect(note)
        desk.window.presence.news.outdated.connect(heard.clear)
        return heard

    return listen


async def test_the_icon_and_the_menu_follow_the_chats_and_open_them(repository, scripted_claude, desk):
    await desk.open()
    overview = desk.window.presence.overview
    assert (overview.mood, overview.summary, rows(desk)[-4:]) == (Mood.IDLE, "idle", COMMANDS)
    await start(desk, "Tom & Jerry", hang())
    await until(lambda: rows(desk)[:2] == ["Running", "Tom && Jerry · Working"])
    assert overview.mood is Mood.WORKING
    waiting = await start(desk, "Deploy", ask_commands(1))
    await until(lambda: rows(desk)[:3] == ["Waiting for you", "Deploy · Run echo 0", "Running"])
    assert (overview.mood, overview.summary) == (Mood.NEEDS_YOU, "1 waiting for you, 1 working")
    desk.window.hide()
    await choose(desk, "Deploy · Run echo 0")
    await until(lambda: desk.window.isVisible() and desk.shell.current.id == waiting)
    assert len(desk.link.decisions) == 1
    await choose(desk, "Quick Ask")
    await until(lambda: desk.shell.quick_ask.window and desk.shell.quick_ask.window.isVisible())


async def test_a_long_list_ends_in_the_inbox_and_an_open_menu_keeps_still(repository, scripted_claude, desk):
    await desk.open()
    chat = await start(desk, "Deploy", ask_commands(8))
    await choose(desk, "3 more…")
    await until(lambda: desk.shell.navigator.page == INBOX)
    before = rows(desk)
    desk.window.presence.tray.menu.popup(QPoint())
    await desk.link.run(StopChat(chat))
    await until(lambda: not desk.link.decisions)
    assert rows(desk) == before
    desk.window.presence.tray.menu.close()
    assert "Waiting for you" not in rows(desk)


async def test_stop_all_starts_nothing_that_was_queued(repository, scripted_claude, desk):
    await desk.open()
    await desk.link.run(ChangeSetting("tasks_at_once", 1))
    chats = [await start(desk, title, hang(), as_task=True) for title in ("First", "Second", "Third")]
    await until(lambda: desk.link.chats[chats[0]].bookmark)
    await choose(desk, "Stop All")
    await until(lambda: not any(each.status.is_open for each in desk.link.chats.values()))
    assert "First" in str(scripted_claude.received) and "Second" not in str(scripted_claude.received)
    assert desk.window.presence.overview.mood is Mood.IDLE


async def test_the_menu_has_the_usage_that_is_left(codex, desk):
    codex.subscribe()
    codex.has_usage((300, 38, time.time() + 3600))
    await desk.open()
    await choose(desk, "Codex · 5 hours · 62% left")
    await until(lambda: desk.shell.navigator.page == AGENTS)


@pytest.mark.parametrize("size", [16, 22, 64])
def test_the_states_differ_in_shape_and_stand_out_on_any_bar(application, size):
    def pixels(mood, **options):
        image = drawn(mood, size, **options).toImage()
        return [image.pixelColor(x, y) for x in range(size) for y in range(size)]

    shapes = [[each.alpha() > 100 for each in pixels(mood, has_ground=False)] for mood in Mood]
    for one, other in combinations(shapes, 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > size * size / 10
    for mood in Mood:
        for bar in (QColor("black"), QColor("white")):
            apart = (
                each.alpha() > 200 and abs(each.lightness() - bar.lightness()) > 90 for each in pixels(mood)
            )
            assert sum(apart) > size * size / 10, (mood, bar)


async def test_only_a_chat_that_is_out_of_view_is_told_of(repository, scripted_claude, desk, hear):
    heard = await hear()
    await desk.send("In view")
    await desk.settles()
    await ends(desk, stopped := await start(desk, "Stopped", hang()), "running")
    await desk.link.run(StopChat(stopped))
    await ends(desk, stopped, "interrupted")
    failed = await start(desk, "Broken", exit_now(1))
    await until(lambda: heard)
    assert heard == [("Failed", "Broken", failed)]
    await desk.choose("Broken")
    await until(lambda: not heard)


async def test_the_open_chat_is_told_of_once_the_window_is_closed(sandbox, scripted_claude, desk, hear):
    heard = await hear()
    await desk.send("Slow\n" + play(wait_for(sandbox.root / "go"), say("done")))
    await desk.settles("running")
    desk.window.hide()
    (sandbox.root / "go").touch()
    assert await until(lambda: heard) == [("Finished", "Slow", desk.chat.id)]


async def test_several_chats_share_a_notification_that_opens_the_inbox(
    repository, scripted_claude, desk, hear, monkeypatch
):
    monkeypatch.setattr(news, "_FRESH_SECONDS", 600)
    heard = await hear()
    await ends(desk, await start(desk, "Docs", say("done")))
    await start(desk, "Deploy", ask_commands(2))
    body = "Deploy · Run echo 0 (+1 more)\nDocs · Finished"
    await until(lambda: heard and "Deploy" in heard[-1][1])
    await ends(desk, await start(desk, "Broken", exit_now(1)), "failed")
    title, body = "1 waiting for you, 1 failed, 1 finished", f"{body}\nBroken · Failed"
    await until(lambda: heard[-1] == (title, body, "inbox"))


async def test_settings_turn_notifications_off_and_login_on(sandbox, repository, scripted_claude, desk, hear):
    heard, entries = await hear(), sandbox.home / ".config" / "autostart"
    assert not entries.exists()
    await desk.click("Settings")
    await desk.click("Notify me when a chat finishes, fails or waits")
    await until(lambda: not desk.link.settings.notifications)
    await ends(desk, await start(desk, "Silent", say("done")))
    await desk.click("Notify me when a chat finishes, fails or waits")
    await until(lambda: desk.link.settings.notifications)
    await start(desk, "Loud", say("done"))
    assert [body for _, body, _ in await until(lambda: heard)] == ["Loud"]

    await desk.click("Start Roost in the tray at login")
    await until(lambda: any("-m roost --tray" in each.read_text() for each in entries.glob("*")))
    await desk.click("Start Roost in the tray at login")
    await until(lambda: not any(entries.iterdir()))


async def test_under_wayland_settings_give_the_command_to_bind(sandbox, desk):
    sandbox.environment["WAYLAND_DISPLAY"] = "wayland-0"
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", "light"))
    await desk.click("Settings")
    await desk.sees("Custom Shortcuts")
    await desk.click("Copy the command")
    command = QApplication.clipboard().text()
    assert f"ROOST_HOME={sandbox.folders.data} " in command and command.endswith(" -m roost quick")
    assert command in desk.text()
    await desk.photograph("settings-wayland")


async def test_a_hotkey_is_tried_again_once_the_other_program_has_let_go(desk, monkeypatch):
    class Keyboard:
        """The offscreen platform has no global keys."""

        is_taken = True

        def __init__(self, chord, on_press):
            if self.is_taken:
                raise Taken(chord)
            Keyboard.press = on_press

        def release(self):
            del Keyboard.press

    monkeypatch.setitem(hotkey._GRABS, "offscreen", Keyboard)
    await desk.open()
    await desk.sees("Another program has the hotkey Ctrl+Alt+R.")
    await desk.click("Settings")
    await desk.photograph("settings-hotkey-taken")
    Keyboard.is_taken = False
    await desk.click("Try again")
    await desk.loses("Another program")
    await desk.fill("Quick-ask hotkey", "R")
    desk.press("Return")
    await desk.sees("would get in the way of typing")
    assert not hasattr(Keyboard, "press")
    await desk.fill("Quick-ask hotkey", "F9")
    desk.press("Return")
    await desk.loses("in the way of typing")
    Keyboard.press()
    assert desk.shell.quick_ask.window.isVisible()


async def test_quitting_from_the_tray_shows_the_window_to_ask(scripted_claude, desk):
    await desk.open()
    await desk.send("Busy\n" + play(hang()))
    await desk.settles("running")
    desk.window.hide()
    await choose(desk, "Quit")
    await desk.sees("•  Busy")
    assert desk.window.isVisible()
    await desk.click("Quit")
    await desk.has_quit()


async def test_a_notification_names_neither_a_private_chat_nor_its_request(scripted_claude, desk, hear):
    heard = await hear()
    await ends(desk, chat := await start(desk, "Secret", say("done"), worktree=None, private=True))
    await until(lambda: heard == [("Finished", "A private chat", chat)])
    await start(desk, "Secret", ask_commands(1), worktree=None, private=True)
    await until(lambda: "waiting for you" in heard[-1][0])
    assert heard[-1][1] == "A private chat · Waiting for you\nA private chat · Finished"
