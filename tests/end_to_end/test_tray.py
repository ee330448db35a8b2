"""Roost on a real desktop: openbox, trayer and dunst, with real keys and clicks."""

import shlex
import socket
import time

import psutil

from roost.host import processes
from tests.support.agents.scripted import ask_commands, hang, play, say, wait_for
from tests.support.desktop import HOTKEY, QUICK_ASK
from tests.support.outside import eventually

LONGER_THAN_LINGERING = 4.5


def start(cli, title, *steps):
    arguments = ("--yes", "--detach", "--project", cli.sandbox.folder(f"project-{time.monotonic_ns()}"))
    return cli.json("ask", f"{title}\n{play(*steps)}", *arguments)["chat"]


def has_ended(process):
    return not processes.is_alive(process)


def test_with_the_window_closed_the_hotkey_asks_and_the_popup_approves(scripted_claude, screen, desktop, cli):
    desktop.start_tray()
    cli("trust", cli.sandbox.project)
    cli("stop")
    roost = cli.start()
    eventually(desktop.has_icon)
    waiting = start(cli, "Deploy", ask_commands(1))
    eventually(lambda: cli.json("inbox"))
    desktop.close_window("Roost")
    desktop.photograph("tray-said-once")
    desktop.start_editor()
    screen.xdotool("type", "busy here")  # a window manager may keep the focus where the user types

    screen.xdotool("key", HOTKEY)
    desktop.activates(QUICK_ASK)
    screen.xdotool("type", "Why so slow?")
    screen.xdotool("key", "Return")
    asked = eventually(lambda: [each for each in cli.json("chats") if each["id"] != waiting])[0]["id"]
    eventually(lambda: "You said: Why so slow?" in cli("export", asked).stdout)
    assert cli.json("export", asked)["access"] == "read-only" and len(cli.json("inbox")) == 1
    desktop.photograph("tray-quick-ask")

    def approves():
        screen.xdotool("key", "ctrl+j", "sleep", 1, "key", "Return")  # a card ignores a key that is too early
        return not cli.json("inbox")

    eventually(approves)
    eventually(lambda: "Allowed 1 of 1." in cli("export", waiting).stdout)
    screen.xdotool("key", "Escape")
    desktop.activates("Editor")
    screen.xdotool("key", HOTKEY)  # at once, while Qt still takes the hidden popup for the focused one
    desktop.activates(QUICK_ASK)
    eventually(lambda: screen.xdotool("key", HOTKEY, "sleep", 1) or desktop.active_title() == "Editor")
    assert not screen.windows(" - Roost$")
    desktop.choose_in_tray("Up")
    assert (roost.wait(), roost.stderr.read()) == (0, "")


def test_the_icon_brings_the_window_back_as_it_was_and_quitting_asks_while_agents_work(
    sandbox, scripted_claude, screen, desktop, cli
):
    desktop.start_tray("0xf2f2f2")
    chat = start(cli, "Busy", hang())
    owner = cli.owner()
    desktop.click_icon()
    desktop.activates("Busy - Roost")
    screen.xdotool("getactivewindow", "windowsize", "--sync", 900, 600, "windowmove", "--sync", 200, 150)
    screen.xdotool("type", "half a thought")
    place = screen.xdotool("getactivewindow", "getwindowgeometry")
    screen.xdotool("key", "ctrl+w")
    eventually(lambda: not screen.windows("Busy"))
    assert (sandbox.folders.data / "open-chat").read_text() == chat
    desktop.choose_in_tray("Up")
    desktop.activates("Quit while agents work?")
    screen.xdotool("key", "Escape")
    desktop.activates("Busy - Roost")
    assert screen.xdotool("getactivewindow", "getwindowgeometry") == place
    assert cli.chat(chat)["status"] == "running"
    desktop.choose_in_tray("Up", "Up")
    eventually(lambda: cli.chat(chat)["status"] == "interrupted")
    cli("open", chat)
    desktop.activates("Busy - Roost")
    screen.xdotool("key", "Return")
    eventually(lambda: "You said: half a thought" in cli("export", chat).stdout)
    assert cli.owner() == owner


def test_roost_is_never_hidden_without_a_tray_whether_that_comes_late_or_goes(screen, desktop, cli):
    roost = cli.start("--tray")
    eventually(cli.sandbox.folders.socket.exists)
    eventually(lambda: screen.windows("^Roost$"))
    desktop.start_tray()
    eventually(desktop.has_icon)
    window = screen.focus("^Roost$")
    screen.xdotool("key", "ctrl+w")
    eventually(lambda: window not in screen.windows())
    cli("--tray")
    assert window not in screen.windows() and cli.owner().pid == roost.pid
    desktop.stop_tray()
    eventually(lambda: window in screen.windows())
    desktop.photograph("tray-gone")
    screen.xdotool("windowactivate", "--sync", window, "key", "ctrl+w")
    assert roost.wait() == 0


def test_a_tray_on_the_session_bus_serves_as_well_and_closing_is_explained_once(screen, desktop, cli):
    desktop.start_notifications()
    roost = cli.start()
    desktop.activates("Roost")
    cli("agents")
    call = desktop.start_bus_tray()
    assert "Quick Ask" in str(call("/MenuBar", "com.canonical.dbusmenu", "GetLayout", "iias", (0, -1, [])))
    for _ in range(2):
        desktop.close_window("Roost")
        eventually(desktop.notified)
        call("/StatusNotifierItem", "org.kde.StatusNotifierItem", "Activate", "ii", (0, 0))
    desktop.close_window("Roost")
    desktop.stop("bus-tray")
    eventually(screen.windows)
    assert ["Roost is still running" in each for each in desktop.notified()] == [True]
    assert roost.poll() is None


def test_what_a_verb_started_stays_only_while_it_has_an_icon_or_a_popup(screen, desktop, cli):
    desktop.start_tray()
    owner = cli.owner()
    eventually(desktop.has_icon)
    time.sleep(LONGER_THAN_LINGERING)
    assert not has_ended(owner)
    desktop.stop_tray()
    eventually(lambda: has_ended(owner))

    cli("quick")
    desktop.activates(QUICK_ASK)
    owner = psutil.Process(int(screen.xdotool("getactivewindow", "getwindowpid")))
    time.sleep(LONGER_THAN_LINGERING)
    assert screen.windows() == screen.windows(QUICK_ASK) != []
    screen.xdotool("key", "Escape")
    eventually(lambda: has_ended(owner))


def test_quick_reaches_a_running_window_without_loading_the_command_line(desktop, cli):
    cli.start()
    desktop.activates("Roost")
    cli.owner()
    cli.program[1:1] = ["-X", "importtime"]
    loaded = {line.split()[-1] for line in cli("quick").stderr.splitlines()}
    desktop.activates(QUICK_ASK)
    assert "socket" in loaded and not loaded & {"asyncio", "click", "msgspec"}


def test_a_notification_needs_no_tray_is_only_text_and_opens_its_chat(sandbox, scripted_claude, desktop, cli):
    desktop.start_notifications()
    start(cli, "<b>Tom & Jerry</b>", wait_for(sandbox.root / "go"), say("done"))
    cli("agents")
    start(cli, "Later", hang())
    (sandbox.root / "go").touch()
    (shown,) = eventually(desktop.notified)
    assert "summary: 'Finished'" in shown and "&lt;b&gt;Tom &amp; Jerry&lt;/b&gt;" in shown
    desktop.photograph("notification")
    desktop.click_notification()
    desktop.activates("<b>Tom & Jerry</b> - Roost")

    start(cli, "Deploy", ask_commands(1))
    eventually(lambda: "Run echo 0" in desktop.notified()[-1] and desktop.notification())
    desktop.photograph("notification-waiting")
    cli("answer", cli.json("inbox")[0]["id"], "deny")
    eventually(lambda: "Finished" in desktop.notified()[-1] or not desktop.notification())


def test_a_hotkey_that_is_taken_is_reported_and_another_can_be_set(sandbox, screen, desktop, cli):
    sandbox.folders.settings.write_text('hotkey = "Super+D"')  # openbox shows the desktop with it
    desktop.start_tray()
    desktop.start_notifications()
    cli.start("--tray")
    assert "Another program has the hotkey Super+D." in eventually(desktop.notified)[0]
    desktop.click_notification()
    desktop.activates("Roost")
    screen.xdotool("key", "ctrl+comma")
    desktop.photograph("hotkey-taken")
    sandbox.folders.settings.write_text('hotkey = "ctrl+shift+f9"')
    cli("agents")

    def summons():
        screen.xdotool("key", "ctrl+shift+F9", "sleep", 1)
        return screen.windows(QUICK_ASK)

    screen.xdotool("key", "Num_Lock", "Caps_Lock")
    eventually(summons)


def test_tray_keeps_what_a_verb_started_and_the_login_entry_starts_roost(sandbox, screen, desktop, cli):
    sandbox.folders.settings.write_text("start_at_login = true")
    owner = cli.owner()
    with socket.socket(socket.AF_UNIX) as client:  # so that it does not end first
        client.connect(str(sandbox.folders.socket))
        (entry,) = eventually(lambda: list(sandbox.home.glob(".config/autostart/*")))
        cli("--tray")
        assert eventually(screen.windows) and cli.owner() == owner
    cli("stop")
    desktop.start_tray()
    cli.program, usual = shlex.split(entry.read_text().partition("Exec=")[2]), cli.program
    at_login = cli.start(
        env={name: value for name, value in sandbox.environment.items() if name != "ROOST_HOME"}
    )
    cli.program = usual
    eventually(desktop.has_icon)
    assert cli.owner().pid == at_login.pid


def test_quick_and_tray_say_so_where_there_is_no_desktop(cli):
    assert "no desktop" in cli("quick", status=1).stderr
    assert "roost serve" in cli("--tray", status=1).stderr
    assert "takes no verb" in cli("--tray", "chats", status=2).stderr
