"""Opening a diff in the real window: `python -m tests.benchmarks.review`.

Each time is by the clock, from the click on a turn's Review until its lines are painted, so it includes Git.
The chats take turns, so nothing is kept from one opening to the next but what the disk caches.
"""

import asyncio
import os
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from roost.host import environment
from roost.model.changes import Step
from roost.model.chats import AUTOMATIC, Chat, Project, Prompt, Turn, TurnStatus
from roost.model.settings import Settings
from roost.store import changes, database
from roost.ui.event_loop import EventLoop
from roost.ui.review.diff_view import DiffView
from roost.ui.theme import look
from roost.workspace.checkpoints.recording import Recording
from roost.workspace.git import Git
from tests.benchmarks.figures import Figure, report
from tests.support.desk import Desk
from tests.support.sandbox import Sandbox
from tests.support.tasks import write

SHORT, LONG, FILES, ROUNDS = 500, 50_000, 5000, 9


def code(number, word):
    return f"    total_{number} = {word}(orders[{number}], 'net') + {number % 97}  # by the order\n"


def scattered(lines):
    """Hunks of twelve lines: a header, seven kept, two removed and two added."""
    numbers = range(-(-lines // 12) * 20)
    edited = (code(number, "gross" if number % 20 in (8, 10) else "price") for number in numbers)
    return {"a.py": "".join(code(number, "price") for number in numbers)}, {"a.py": "".join(edited)}


def rewritten(lines):
    return [
        {"a.py": "".join(code(number, word) for number in range(lines // 2))} for word in ("price", "gross")
    ]


def many_files():
    names = [f"part{number // 50}/file{number}.py" for number in range(FILES)]
    return [{name: code(number, word) for number, name in enumerate(names)} for word in ("price", "gross")]


async def write_chats(sandbox, diffs):
    home = str(sandbox.project)
    rows = [Project(home, 0)]
    sandbox.git("init", "-q")
    launcher, data = sandbox.launcher(), sandbox.folders.data
    recording = Recording(Git(launcher, home), data / "recording", data)
    for name, sides in diffs.items():
        ends = []
        for files in sides:
            write(home, files)
            ends.append(await recording.take())
        step = Step(*ends, files=len(files))
        rows.append(Chat(name, name, home, home, 0, 0, turn_count=1))
        rows.append(
            Turn(name, name, Prompt(name), AUTOMATIC, 0, status=TurnStatus.COMPLETED, number=0, step=step)
        )
        sandbox.git("clean", "-qfd")
    await launcher.close()
    with closing(database.connect(sandbox.folders.database)) as db, db:
        changes.apply(db, rows)


class FirstScreen(QObject):
    def __init__(self, view):
        super().__init__()
        self.view, self.painted = view, asyncio.Event()
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.view.sheet.row_count:
            self.painted.set()  # whoever waits goes on once the painting is done
        return False


async def measure_in(sandbox):
    shapes = {"in many hunks": scattered, "rewritten": rewritten}
    diffs = {f"{name} {lines}": shape(lines) for name, shape in shapes.items() for lines in (SHORT, LONG)}
    await write_chats(sandbox, diffs := diffs | {"files": many_files()})
    desk, times, rows = Desk(sandbox), {name: [] for name in diffs}, {}
    await desk.open()
    try:
        desk.shell.navigator.show_changes("files", 0)
        screen = FirstScreen(desk.window.findChild(DiffView))
        for name in [*diffs] * ROUNDS:
            desk.shell.navigator.open_chat(name)
            await desk.reads("file")
            await asyncio.sleep(0.3)  # for the chat to finish opening
            screen.painted.clear()
            began = time.perf_counter()
            await desk.click_in_transcript("Review turn 1")
            await screen.painted.wait()
            times[name].append((time.perf_counter() - began) * 1000)
            rows[name] = screen.view.sheet.row_count
    finally:
        await desk.close()
    figures = []
    for name in shapes:
        long, short = f"{name} {LONG}", f"{name} {SHORT}"
        assert rows[long] >= LONG and SHORT <= rows[short] < 2 * SHORT, rows
        figures.append(
            figure(f"First screen of 50,000 lines {name}, against 500", times[long], times[short], 3)
        )
    return [
        *figures,
        figure("First screen of 5,000 files, against one of 500 lines", times["files"], times[short], None),
    ]


def figure(name, slow, quick, target):
    slow, quick = median(slow), median(quick)
    return Figure(name, slow / quick, target, note=f"{slow:.0f} ms against {quick:.0f} ms")


def measure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    environment.SYSTEM_FOLDERS = ()  # the developer's own agents may be there
    app = QApplication.instance() or QApplication([])
    app.setQuitOnLastWindowClosed(False)
    look.apply(Settings())
    with tempfile.TemporaryDirectory() as folder, EventLoop(app) as loop:
        return loop.run_until_complete(measure_in(Sandbox(Path(folder).resolve())))


if __name__ == "__main__":
    report(measure())
