"""The transcript's speed on the real store and runtime: `python -m tests.benchmarks.transcript`.

Ratios compare the process's CPU time, in alternating rounds, so that a busy machine affects both sides alike.
"""

import asyncio
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import psutil
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from roost.model.items import Detail
from roost.model.settings import Settings
from roost.ui.event_loop import EventLoop
from roost.ui.theme import look
from tests.benchmarks.figures import Figure, report
from tests.support.history import action, message, ordinary_turns, prompt, turn, write_chat
from tests.support.sandbox import Sandbox
from tests.support.waiting import until
from tests.ui.transcript.stage import Stage

LONGEST_PAUSE_MS = 200
SIZE = (1036, 700)

PARAGRAPH = (
    "The handler in `send.py` treats **every** status above 399 as final, so an outage loses events. " * 3
)
CODE_LINE = "    response = await post(hook.url, body, timeout=30)  # retried\n"


def prose(size):
    return f"{PARAGRAPH}\n\n" * (size // (len(PARAGRAPH) + 2))


HUGE = {
    "a 3 MB reply": prose(3_000_000),
    "a 1 MB line": "word " * 100_000 + "x" * 500_000,
    "a 2,000-row table": "| a | b | c | d |\n|---|---|---|---|\n"
    + "| 1 | two | `three` | **four** |\n" * 2000,
    "nesting 1,000 deep": "\n\n".join(
        (
            "".join(f"{'  ' * depth}- item\n" for depth in range(1000)),
            f"{'> ' * 1000}quote",
            f"{'*a **b ' * 500}c{'** b* a' * 500}",
            f"{'[' * 1000}link{']' * 1000}",
        )
    ),
}


class Bench(QObject):
    def __init__(self, stage):
        super().__init__()
        self.stage, self.view = stage, stage.view
        self._painted = asyncio.Event()
        self.view.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.view.scene and self.view.scene.scroller.placed:
            self._painted.set()
        return False

    async def cost(self, change, *arguments):
        """CPU milliseconds from a change until it is painted."""
        self._painted.clear()
        began = time.process_time()
        change(*arguments)
        await self._painted.wait()
        return (time.process_time() - began) * 1000

    async def open(self, chat):
        self.stage.chat = chat
        cost = await self.cost(self.view.show_chat, chat)
        await self.stage.settled()
        return cost

    async def scrolling(self):
        return sum([await self.cost(self.view.scene.scroll_by, -60) for _ in range(60)]) / 60

    async def resizing(self):
        widths = (*range(760, 600, -20), SIZE[0])
        return median([await self.cost(self.view.resize, width, SIZE[1]) for width in widths])

    async def longest_pause(self, work):
        """The most wall milliseconds for which the loop could not have answered a key."""
        task, longest = asyncio.ensure_future(work), 0
        while not task.done():
            began = time.perf_counter()
            await asyncio.sleep(0.002)
            longest = max(longest, time.perf_counter() - began)
        await task
        return longest * 1000


def ratio(name, costs, base, target):
    mine, theirs = median(costs), median(base)
    return Figure(name, mine / theirs, target, note=f"{mine:.1f} ms against {theirs:.1f} ms")


async def length_figures(bench, short, long):
    await bench.open(short)
    await bench.scrolling()
    before = psutil.Process().memory_info().rss
    await bench.open(long)
    for number in range(0, long.turn_count, 250):
        bench.view.jump_to(number)
        await bench.stage.sees(f"Question {number}?")
    added = (psutil.Process().memory_info().rss - before) / 2**20
    opening, scrolling, resizing = ({short: [], long: []} for _ in range(3))
    for chat in (short, long) * 7:
        opening[chat] += [await bench.open(chat) for _ in range(3)]
        resizing[chat].append(await bench.resizing())
        scrolling[chat].append(await bench.scrolling())
    return [
        ratio("Open 50,000 messages, against 500", opening[long], opening[short], 1.5),
        Figure("Memory added by 50,000 messages", added, 30, "MiB", "after 100 jumps through them"),
        ratio("Scroll in 50,000 messages, against 500", scrolling[long], scrolling[short], 1.5),
        ratio("Resize with 50,000 messages, against 500", resizing[long], resizing[short], 1.5),
    ]


async def begin_reply(bench, chat):
    await bench.open(chat)
    await bench.stage.ask()
    bench.stage.agent.begin()


async def end_reply(bench):
    bench.stage.agent.end()
    await until(lambda: "Completed" in bench.view.scene.scroller.rows[-1].plain())
    await bench.stage.settled()


async def delta_figures(bench, fresh_chats):
    cases = {
        "2 KB": (prose(2000), prose(1000)),
        "200 KB": (prose(200_000), prose(1000)),
        "fence": ("```python\n" + CODE_LINE * 5000, CODE_LINE * 16),
    }
    costs = {name: [] for name in cases}
    for name, (start, more) in [*cases.items()] * 3:
        await begin_reply(bench, next(fresh_chats))
        await bench.cost(bench.stage.agent.stream, start)
        await bench.stage.settled()
        deltas = [more[offset : offset + 20] for offset in range(0, len(more), 20)]
        costs[name].append(sum([await bench.cost(bench.stage.agent.stream, d) for d in deltas]) / len(deltas))
        await end_reply(bench)
    return [
        ratio("Delta after 200 KB, against 2 KB", costs["200 KB"], costs["2 KB"], 2),
        ratio("Delta in an open 5,000-line fence, against 2 KB", costs["fence"], costs["2 KB"], 2),
    ]


async def pause_figures(bench, huge_chats, noisy_chat, fresh_chats):
    async def read(chat):
        await bench.open(chat)
        await bench.scrolling()
        await bench.resizing()

    async def stream(text):
        await begin_reply(bench, next(fresh_chats))
        step = len(text) // 60
        for offset in range(0, len(text), step):
            bench.stage.agent.stream(text[offset : offset + step])
            await bench.stage.settled()
        await end_reply(bench)

    async def read_output():
        await bench.open(noisy_chat)
        for name, then in (("1 action", "make"), ("make", "Compiling")):
            bench.stage.click_spot(name)
            await bench.stage.sees(then)
        bench.view.jump_to(0, 1)
        await bench.cost(bench.view.scene.scroll_by, 300)
        bench.stage.click_spot("Show")
        await bench.stage.settled()
        await bench.resizing()

    works = {f"opening {name}": read(chat) for name, chat in huge_chats.items()}
    works |= {f"streaming {name}": stream(text) for name, text in HUGE.items()}
    works["opening 15 MB of coloured output"] = read_output()
    return [
        Figure(f"Longest pause {name}", await bench.longest_pause(work), LONGEST_PAUSE_MS, "ms")
        for name, work in works.items()
    ]


def write_chats(sandbox):
    short, long = (write_chat(sandbox, ordinary_turns(messages // 2)) for messages in (500, 50_000))
    fresh = [write_chat(sandbox, ordinary_turns(3)) for _ in range(13)]
    huge = {name: write_chat(sandbox, [turn(prompt("Go"), message(text))]) for name, text in HUGE.items()}
    output = "\x1b[32mCompiling\x1b[0m a unit of the program, and then another one\n" * 250_000
    noisy = write_chat(sandbox, [turn(prompt("Go"), action("make", detail=Detail(output=output)))])
    return short, long, iter(fresh), huge, noisy


async def measure_in(sandbox):
    # In another process: memory that the writing had freed would hide what the reading adds.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as writer:
        short, long, fresh, huge, noisy = writer.submit(write_chats, sandbox).result()
    stage = Stage(sandbox)
    await stage.start(SIZE)
    bench = Bench(stage)
    try:
        return [
            *await length_figures(bench, short, long),
            *await delta_figures(bench, fresh),
            *await pause_figures(bench, huge, noisy, fresh),
        ]
    finally:
        await stage.close()


def measure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication.instance() or QApplication([])
    app.setQuitOnLastWindowClosed(False)
    look.apply(Settings())
    with tempfile.TemporaryDirectory() as folder, EventLoop(app) as loop:
        return loop.run_until_complete(measure_in(Sandbox(Path(folder).resolve())))


if __name__ == "__main__":
    report(measure())
