"""Panning the canvas in the real window: `python -m tests.benchmarks.canvas`.

Ratios compare the process's CPU time, in alternating rounds, so that a busy machine affects both sides alike.
"""

import asyncio
import os
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roost.host import environment
from roost.model.chats import Chat, Project
from roost.model.operations.chatting import UpdateChat
from roost.model.settings import Settings
from roost.model.worktrees import Worktree
from roost.store import changes, database
from roost.ui.event_loop import EventLoop
from roost.ui.theme import look
from tests.benchmarks.figures import Figure, report
from tests.support.desk import Desk
from tests.support.sandbox import Sandbox
from tests.support.waiting import until
from tests.ui.canvas.board import LEFT, Board, commit

FEW, MANY, ROUNDS, FRAMES, STEP = 20, 200, 5, 60, 12


class Frames(QObject):
    def __init__(self, board):
        super().__init__()
        self._board, self._painted = board, asyncio.Event()
        board.surface.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self._painted.set()
        return False

    async def panning(self, step):
        """CPU milliseconds for a frame, from the pointer's move until it is painted."""
        surface, point = self._board.surface, QPoint(4, 360)
        QTest.mousePress(surface, LEFT, pos=point)
        began = time.process_time()
        for frame in range(FRAMES):
            point += QPoint(0, step if frame < FRAMES // 2 else -step)
            self._painted.clear()
            QTest.mouseMove(surface, point)
            await self._painted.wait()
        cost = (time.process_time() - began) * 1000 / FRAMES
        QTest.mouseRelease(surface, LEFT, pos=point)
        return cost


def write_tasks(sandbox):
    """Each has a branch. Every third waits for the one before, and every tenth for the nine before."""
    chats, home = [], str(sandbox.project)
    for number in range(MANY):
        tree = Worktree(str(sandbox.root / f"tree{number}"), home, f"task/{number}", "main", "main", 0)
        parents = chats[-9:] if number % 10 == 9 else chats[-1:] if number % 3 == 2 else []
        fields = {"worktree": tree, "waits_for": tuple(each.id for each in parents)}
        chats.append(Chat(f"chat{number}", f"Task {number}", home, tree.path, number, number, **fields))
    with closing(database.connect(sandbox.folders.database)) as db, db:
        changes.apply(db, [Project(home, 0), *chats])
    return chats


async def measure_in(sandbox):
    commit(sandbox)
    chats, desk = write_tasks(sandbox), Desk(sandbox)
    board = await Board.open(desk)
    frames = Frames(board)
    close, whole = ({FEW: [], MANY: []} for _ in range(2))
    try:
        for number in (FEW, MANY) * ROUNDS:
            for chat in chats[FEW:]:
                await desk.link.run(UpdateChat(chat.id, archived=number == FEW))
            await until(lambda number=number: len(board.canvas.picture.rows) == number)
            await until(lambda: not any(timer.isActive() for timer in board.page.findChildren(QTimer)))
            board.view.fit()
            whole[number].append(await frames.panning(STEP))
            board.view.zoom_to(1, board.view.centre)
            close[number].append(await frames.panning(STEP))
    finally:
        await desk.close()
    return [
        figure("Pan 200 cards, against 20", close, 2),
        figure("Pan 200 cards all fitted into view, against 20", whole, 2),
    ]


def figure(name, costs, target):
    many, few = median(costs[MANY]), median(costs[FEW])
    return Figure(name, many / few, target, note=f"{many:.1f} ms against {few:.1f} ms")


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
