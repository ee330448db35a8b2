"""Git work on a large repository: `python -m tests.benchmarks.worktrees`."""

import asyncio
import os
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from roost.host import environment
from roost.model.operations.parallel import ReadRepository
from roost.model.settings import Settings
from roost.model.worktrees import Worktree
from roost.ui.event_loop import EventLoop
from roost.ui.garbage import collect_garbage_here
from roost.ui.theme import look
from roost.workspace.git import Git
from roost.workspace.worktrees import create
from tests.benchmarks.figures import Figure, report
from tests.support.desk import Desk
from tests.support.sandbox import Sandbox
from tests.ui.canvas.board import Board

FILES, FOLDERS, EDITED, ROUNDS, REFRESHES, FRAME = 50_000, 500, 1000, 4, 9, 1000 / 60


def write_files(sandbox, count, name, text):
    for number in range(count):
        folder = sandbox.project / f"part{number % FOLDERS}"
        folder.mkdir(exist_ok=True)
        (folder / f"{name}{number}.txt").write_text(f"{text} {number}\n")


def make_repository(sandbox):
    write_files(sandbox, FILES, "file", "Line")
    (sandbox.project / ".gitignore").write_text(".env\n")
    (sandbox.project / ".env").write_text("KEY=1\n")
    sandbox.git("init", "--quiet", "--initial-branch=main")
    sandbox.git("config", "gc.auto", "0")  # it would run in the background, during the measurement
    sandbox.git("add", "--all")
    sandbox.git("commit", "--quiet", "--message=Start")
    sandbox.git("repack", "-adq")


async def creating(sandbox):
    """On the wall. The two take turns at going first, since the disk is slower for the second."""
    launcher, source = sandbox.launcher(), str(sandbox.project)
    git, ours, gits = Git(launcher, source), [], []
    await launcher.environment()
    for number in range(ROUNDS * 2):
        path, branch = str(sandbox.root / f"tree{number}"), f"task/{number}"
        is_ours = number % 4 in (0, 3)
        os.sync()  # or this one would pay for writing out the last
        began = time.perf_counter()
        if is_ours:
            await create(git, Worktree(path, source, branch, "main", "main", 0, (".env",)), "main", len)
        else:
            sandbox.git("worktree", "add", "--quiet", "-b", branch, path, "main")
        (ours if is_ours else gits).append(time.perf_counter() - began)
        assert sum(1 for _ in Path(path).glob("part*/*")) == FILES
    await launcher.close()
    note = f"{median(ours):.2f} s against {median(gits):.2f} s"
    name = f"A worktree of {FILES:,} files, against git worktree add"
    return Figure(name, median(ours) / median(gits), 1.2, note=note)


async def longest_stall(work):
    """In milliseconds, between two beats of a timer: on the wall, and of the window's own thread."""
    beats, timer = [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)

    def beat():
        beats.append((time.perf_counter(), time.thread_time()))

    timer.timeout.connect(beat)
    timer.start()
    beat()
    await work
    beat()
    timer.stop()
    return [max(b - a for a, b in pairwise(clock)) * 1000 for clock in zip(*beats, strict=True)]


async def refreshing(sandbox):
    write_files(sandbox, EDITED, "file", "Edited")
    write_files(sandbox, EDITED, "new", "New")
    os.sync()
    desk = Desk(sandbox)
    await Board.open(desk)

    async def refresh():
        found = await desk.link.run(ReadRepository(str(sandbox.project), unfolded=True))
        assert next(each.added for each in found.branches if each.name == "main") == 2 * EDITED

    try:
        await refresh()
        stalls = [await longest_stall(refresh()) for _ in range(REFRESHES)]
        idle, _ = await longest_stall(asyncio.sleep(2))
    finally:
        await desk.close()
    wall, own = zip(*stalls, strict=True)
    note = f"median {median(wall):.1f} ms; own work {max(own):.1f} ms; idle {idle:.1f} ms"
    name = f"Longest stall in {REFRESHES} status refreshes of {1 + ROUNDS * 2} checkouts"
    return Figure(name, max(wall), round(FRAME, 1), "ms", note)


def measure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    environment.SYSTEM_FOLDERS = ()  # the developer's own agents may be there
    app = QApplication.instance() or QApplication([])
    app.setQuitOnLastWindowClosed(False)
    collect_garbage_here()
    look.apply(Settings())
    with tempfile.TemporaryDirectory() as folder, EventLoop(app) as loop:
        sandbox = Sandbox(Path(folder).resolve())
        make_repository(sandbox)
        yield loop.run_until_complete(creating(sandbox))
        yield loop.run_until_complete(refreshing(sandbox))


if __name__ == "__main__":
    report(measure())
