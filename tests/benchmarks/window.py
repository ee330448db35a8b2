"""The whole app beside a bare Qt window: start-up, idling, and typing while ten chats stream."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from tests.benchmarks.figures import Figure, report
from tests.support import history
from tests.support.agents.real_claude import RealClaude
from tests.support.agents.real_codex import RealCodex
from tests.support.agents.scripted import ScriptedAgent, play, stream
from tests.support.network import keep_to_loopback
from tests.support.outside import CommandLine, virtual_screen
from tests.support.sandbox import Sandbox

STARTS, IDLE_SECONDS, KEYS, CHATS, FRAME = 15, 10, 200, 10, 1 / 60
CARET = "QPlainTextEditControl"


class Subject:
    def __init__(self, process):
        self.process = process

    def order(self, *words):
        print(*words, file=self.process.stdin, flush=True)

    def hear(self, expected):
        word, *rest = self.process.stdout.readline().split()
        assert word == expected
        return rest

    def reached(self, point, began):
        """The seconds that it took, by the clock and of its own CPU time."""
        at, cpu = map(float, self.hear(point))
        return at - began, cpu

    def memory(self):
        used = psutil.Process(self.process.pid).memory_full_info()
        return getattr(used, "pss", used.uss) / 2**20

    def latency(self):
        """The 95th percentile, from another process sending a key until it has been painted."""
        pauses, times = random.Random(1), []
        for _ in range(KEYS):
            time.sleep(pauses.uniform(0.02, 0.06))
            self.order("key", time.monotonic())
            times.append(float(self.hear("latency")[0]))
        return statistics.quantiles(times, n=20)[-1]


@contextmanager
def started(kind, sandbox):
    command = [sys.executable, "-P", Path(__file__).with_name("subject.py"), kind]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    began = time.monotonic()
    with subprocess.Popen(command, env=sandbox.environment, **pipes) as process:
        try:
            subject = Subject(process)
            subject.first_paint, subject.first_paint_cpu = subject.reached("painted", began)
            if kind == "roost":
                subject.order("usable")
                subject.usable, subject.usable_cpu = subject.reached("usable", began)
            yield subject
        finally:
            process.terminate()
            process.wait()


def starting(sandbox):
    runs = {"bare": [], "roost": []}
    for _ in range(STARTS + 1):
        for kind, subjects in runs.items():
            with started(kind, sandbox) as subject:
                subjects.append(subject)
    bare, roost = (statistics.median(each.first_paint for each in subjects[1:]) for subjects in runs.values())
    usable = statistics.median(each.usable for each in runs["roost"][1:])
    yield Figure(
        "First paint, against a bare window", roost / bare, 1.5, note=f"{roost:.3f} s against {bare:.3f} s"
    )
    yield Figure("Last chat shown, against a bare first paint", usable / bare, None, note=f"{usable:.3f} s")


def idling(sandbox, screen, bare):
    with started("roost", sandbox) as roost:
        CommandLine(sandbox).json("doctor")  # returns once the agents have been probed
        screen.focus()
        yield from idle_figures(roost, bare, "Idle")


def idle_figures(roost, bare, state):
    time.sleep(2)
    roost.order("count_timers")
    time.sleep(IDLE_SECONDS)
    roost.order("tell_timers")
    timers, memory = roost.hear("timers"), roost.memory()
    others = [name for name in timers if name != CARET]
    note = f"{memory:.0f} MiB against {bare:.0f} MiB"
    yield Figure(f"{state}: PSS, against a bare window", memory / bare, 2, note=note)
    note = f"{timers.count(CARET)} caret blinks {' '.join(sorted(set(others)))}"
    yield Figure(f"{state}: timers fired in {IDLE_SECONDS} s, the caret aside", len(others), 0, "", note)


def streaming(sandbox, bare):
    ScriptedAgent(sandbox, "codex")
    cli = CommandLine(sandbox)
    with started("roost", sandbox) as roost:
        cli.json("doctor")
        idle = roost.latency()
        for _ in range(CHATS):
            chat = cli.json("ask", play(stream(100_000, 100)), "--agent=codex", "--read-only", "--detach")[
                "chat"
            ]
        cli("open", chat)
        busy, memory = roost.latency(), roost.memory()
        assert [each["status"] for each in cli.json("chats")].count("running") == CHATS
    note = f"{busy * 1000:.1f} ms; idle {idle * 1000:.1f} ms"
    yield Figure(
        "Key to paint p95 with ten streams, against its allowance", busy / max(2 * idle, FRAME), 1, note=note
    )
    yield Figure("PSS with ten streams, against a bare window", memory / bare, 3.5, note=f"{memory:.0f} MiB")


def measure():
    with tempfile.TemporaryDirectory() as root, virtual_screen() as screen:
        sandbox = Sandbox(Path(root).resolve())
        sandbox.environment["DISPLAY"] = screen.display
        sandbox.folders.settings.write_text('appearance = "dark"')
        history.write_chat(sandbox, history.ordinary_turns(50))
        with closing(RealCodex(sandbox).model), closing(RealClaude(sandbox).model):
            yield from starting(sandbox)
            with started("bare", sandbox) as subject:
                time.sleep(2)
                bare = subject.memory()
            yield from idling(sandbox, screen, bare)
            yield from streaming(sandbox, bare)


if __name__ == "__main__":
    keep_to_loopback()
    report(measure())
