"""The window as its own process on a virtual screen, with real key presses."""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.support.agents.scripted import play, say, say_and_hang, wait_for
from tests.support.outside import eventually

CHECKOUT = Path(__file__).parents[2]


def test_typing_starts_a_chat_a_second_roost_only_raises_it_and_the_shortcut_quits(
    scripted_claude, screen, cli
):
    chat = cli.json("ask", "first", "--yes")["chat"]
    cli("stop")
    window = cli.start()
    screen.focus("^first - Roost$")
    screen.xdotool("key", "ctrl+n")
    eventually(lambda: screen.windows("^Roost$"))
    screen.xdotool("type", "two")
    screen.xdotool("key", "shift+Return", "l", "Return")
    eventually(lambda: screen.windows("^two - Roost$"))
    eventually(lambda: "You said: two\nl" in cli("export", cli.json("chats")[0]["id"]).stdout)
    screen.xdotool("key", "ctrl+shift+Tab")
    eventually(lambda: screen.windows("^first - Roost$"))
    screen.xdotool("key", "ctrl+Tab")
    eventually(lambda: screen.windows("^two - Roost$"))
    cli()
    cli("open", chat)
    assert len(eventually(lambda: screen.windows("^first - Roost$"))) == len(screen.windows()) == 1
    eventually(lambda: all(each["status"] == "completed" for each in cli.json("chats")))
    screen.xdotool("key", "ctrl+q")
    assert (window.wait(), window.stderr.read()) == (0, "")


def test_opening_the_window_after_a_verb_interrupts_nothing(sandbox, scripted_claude, screen, cli):
    chat = cli.json("ask", play(wait_for(sandbox.root / "go"), say("undisturbed")), "--yes", "--detach")[
        "chat"
    ]
    assert not screen.windows()
    cli()
    eventually(screen.windows)
    (sandbox.root / "go").touch()
    eventually(lambda: cli.chat(chat)["status"] == "completed")


def test_a_window_takes_over_from_a_windowless_roost_after_asking_if_it_is_busy(scripted_claude, screen, cli):
    serving = cli.start("serve")
    serving.stderr.readline()
    chat = cli.json("ask", play(say_and_hang("busy")), "--yes", "--detach")["chat"]
    declining = cli.start()
    screen.focus("without a window is at work")
    screen.xdotool("key", "Return")
    assert declining.wait() == 0 and cli.chat(chat)["status"] == "running"
    cli("cancel", chat)
    taking_over = cli.start()
    assert serving.wait() == 0
    eventually(lambda: screen.windows(" - Roost$"))
    assert cli.owner().pid == taking_over.pid


def test_a_verb_works_where_the_display_does_not(sandbox, cli):
    sandbox.environment["DISPLAY"] = ":99999"
    assert cli.json("chats") == []


def test_the_wheel_runs_outside_the_checkout_with_its_fonts_icons_and_bridge(sandbox, screen, cli):
    site = sandbox.folder("site")
    building = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={sandbox.root}"]
    subprocess.run(building, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next(sandbox.root.glob("roost-*.whl"))) as wheel:
        wheel.extractall(site)
    for folder in ("fonts", "resources"):
        bundled, original = (
            {each.relative_to(top) for each in (top / folder).rglob("*")}
            for top in (site / "roost", CHECKOUT)
        )
        assert bundled == original
    assert "roost = roost.__main__:main" in next(site.glob("*.dist-info/entry_points.txt")).read_text()
    # Without `site`, the checkout is on no path: the dependencies are, and the wheel's files.
    sandbox.environment["PYTHONPATH"] = f"{site}:{sysconfig.get_path('purelib')}"
    cli.program.insert(1, "-S")
    sandbox.script("node", "exit 1")
    cli("install-vscode", "--save", vsix := sandbox.root / "bridge.vsix")
    with zipfile.ZipFile(vsix) as package:
        compiled = {f"extension/dist/{each.name}" for each in (CHECKOUT / "vscode-bridge/dist").iterdir()}
        assert compiled < set(package.namelist())
    assert {each.name for each in (site / "roost/vscode-bridge").iterdir()} == {"dist", "package.json"}
    window = cli.start()
    eventually(screen.windows)
    owner = cli.owner()
    cli("stop")
    assert (owner.pid, window.wait(), window.stderr.read()) == (window.pid, 0, "")
