"""Quick-ask appearing over a real window manager, with Roost in the tray, beside a bare Qt window's start."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.benchmarks.figures import Figure, report
from tests.benchmarks.window import idle_figures, started
from tests.support import history
from tests.support.agents.scripted import ScriptedAgent
from tests.support.desktop import HOTKEY, QUICK_ASK, Desktop
from tests.support.network import keep_to_loopback
from tests.support.outside import CommandLine, eventually, virtual_screen
from tests.support.sandbox import Sandbox

STARTS, PRESSES, TARGET = 7, 3, 0.25


def appearing(roost, desktop, summon):
    """From before the summoning program starts, until the popup is painted and has the keyboard."""
    roost.order("await_quick_ask")
    roost.hear("awaiting")
    began = time.monotonic()
    summon()
    seconds = float(roost.hear("appeared")[0]) - began
    desktop.screen.xdotool("key", "Escape")
    eventually(lambda: not desktop.screen.windows(QUICK_ASK))
    return seconds


def settle(desktop):
    CommandLine(desktop.sandbox).json("doctor")  # returns once the agents have been probed
    time.sleep(1)


def close_to_the_tray(roost, desktop):
    roost.order("close_window")
    assert roost.hear("closed") == ["True"]
    settle(desktop)


def summoning(desktop):
    def press():
        desktop.screen.xdotool("key", "--delay", 0, HOTKEY)

    def run_verb():
        subprocess.run([sys.executable, "-m", "roost", "quick"], env=desktop.sandbox.environment, check=True)

    bare, unprepared, first, later, by_verb = [], [], [], [], []
    for _ in range(STARTS):
        with started("bare", desktop.sandbox) as subject:
            bare.append(subject.first_paint)
        with started("roost", desktop.sandbox) as roost:
            settle(desktop)
            unprepared.append(appearing(roost, desktop, press))
        with started("roost", desktop.sandbox) as roost:
            close_to_the_tray(roost, desktop)
            first.append(appearing(roost, desktop, press))
            later += (appearing(roost, desktop, press) for _ in range(PRESSES))
            by_verb.append(appearing(roost, desktop, run_verb))
    floor = statistics.median(bare)
    for name, times, target in (
        ("Quick-ask's first hotkey in the tray", first, TARGET),
        ("The first with the window open", unprepared, TARGET),
        ("A later hotkey", later, TARGET),
        ("roost quick", by_verb, TARGET),
    ):
        seconds = statistics.median(times)
        note = f"{seconds * 1000:.0f} ms against {floor * 1000:.0f} ms"
        yield Figure(f"{name}, against a bare start", seconds / floor, target, note=note)


def resting(desktop):
    with started("bare", desktop.sandbox) as subject:
        time.sleep(2)
        bare = subject.memory()
    with started("roost", desktop.sandbox) as roost:
        close_to_the_tray(roost, desktop)
        appearing(roost, desktop, lambda: desktop.screen.xdotool("key", HOTKEY))
        yield from idle_figures(roost, bare, "In the tray")


def measure():
    with tempfile.TemporaryDirectory() as root, virtual_screen() as screen:
        sandbox = Sandbox(Path(root).resolve())
        sandbox.environment["DISPLAY"] = screen.display
        history.write_chat(sandbox, history.ordinary_turns(50))
        ScriptedAgent(sandbox, "codex")
        with closing(Desktop(sandbox, screen)) as desktop:
            desktop.start_tray()
            desktop.start_notifications()
            yield from summoning(desktop)
            yield from resting(desktop)


if __name__ == "__main__":
    keep_to_loopback()
    report(measure())
