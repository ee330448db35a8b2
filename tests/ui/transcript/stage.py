"""A transcript on the real runtime and store, with an agent that says exactly what it is told to."""

import sys

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from roost.host.program import Program
from roost.model.agents import AgentInfo, Capability, Probe
from roost.model.chats import Prompt, TurnStatus
from roost.model.items import ItemKind, ItemStatus
from roost.model.operations.chatting import Ask
from roost.model.reports import ItemReported, Streamed, TurnEnded
from roost.runtime.service import Service
from roost.ui.transcript.view import TranscriptView
from tests.support import history
from tests.support.waiting import until


def count_pixels(image, color):
    return bytes(image.constBits()).count(color.rgb().to_bytes(4, sys.byteorder))


class Puppet:
    """An agent and its session. With no process between, a test decides where each delta ends."""

    info = AgentInfo("puppet", "Puppet", frozenset({Capability.ASKS_PERMISSION}), "", "")

    def __init__(self):
        self.prompts = []
        self.report = None

    async def probe(self):
        return Probe(signed_in=True)

    async def open(self, spec, report):
        self.report = report
        return self

    async def send(self, prompt, choice, *, was_refused=False):
        self.prompts.append(prompt)

    def answer(self, key, answer):
        pass

    async def interrupt(self):
        self.end(TurnStatus.INTERRUPTED)

    async def close(self):
        pass

    def begin(self, text="", key="reply"):
        self.report(ItemReported(key, ItemKind.MESSAGE, ItemStatus.RUNNING, text))

    def stream(self, text, key="reply"):
        self.report(Streamed(key, text))

    def end(self, status=TurnStatus.COMPLETED, problem=None):
        self.report(TurnEnded(status, problem))


class Stage:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.agent = Puppet()
        self.operations = []
        self.service = self.view = self.chat = None
        sandbox.script("puppet", "exit 0")

    async def start(self, size=(1000, 700)):
        def only_the_puppet(_, launcher, _editors):
            return [(self.agent, Program(launcher, "puppet"))]

        self.service = Service(self.sandbox.folders, self.sandbox.launcher(), only_the_puppet)
        await self.service.start()
        self.subscribe = self.service.subscribe
        self.view = TranscriptView(self)
        self.view.resize(*size)
        self.view.show()

    async def run(self, operation):
        self.operations.append(operation)
        return await self.service.run(operation)

    async def close(self):
        if self.view:
            await self.view.dispose()
            self.view.close()
            self.view.deleteLater()
            await self.service.close()

    async def show(self, *turns, size=(1000, 700)):
        self.chat = history.write_chat(self.sandbox, turns)
        await self.start(size)
        self.view.show_chat(self.chat)
        await self.settled()

    async def show_reply(self, text, **options):
        await self.show(history.turn(history.prompt("Go"), history.message(text)), **options)

    async def settled(self):
        scene = self.view.scene
        await until(lambda: scene.scroller.placed and not scene.pager.is_reading and not scene._frame)

    async def sees(self, text):
        await until(lambda: text in self.view.visible_text())

    async def ask(self, text="Go on"):
        count = len(self.agent.prompts)
        turn = await self.run(Ask(Prompt(text), chat=self.chat.id))
        await until(lambda: len(self.agent.prompts) > count)
        return turn

    def point_of(self, text, edge="center"):
        """Where that text is on screen: its "left", "center" or "right"."""
        for placed in self.view.scene.scroller.placed:
            if (passage := placed.sheet.passage) and (matches := passage.matches(text)):
                boxes = passage.boxes(*matches[0])
                box = boxes[-1 if edge == "right" else 0]
                x = {"left": box.left() + 1, "center": box.center().x(), "right": box.right() - 1}[edge]
                return self._on_screen(placed, QPointF(x, box.center().y()))
        raise AssertionError(f"{text!r} is not in {self.view.visible_text()!r}")

    def spots(self):
        """The name and middle of all that can be clicked."""
        return [
            (spot.name, self._on_screen(placed, spot.boxes[0].center()))
            for placed in self.view.scene.scroller.placed
            for spot in placed.sheet.spots
        ]

    def pixels(self, color):
        return count_pixels(self.view.viewport().grab().toImage(), color)

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier, times=1):
        for _ in range(times):
            QTest.keyClick(self.view, key, modifiers)

    def wheel(self, pixels):
        """Downwards."""
        point, turn = QPointF(5, 5), QPoint(0, -pixels)
        plain = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.view.viewport(), QWheelEvent(point, point, turn, turn, *plain))

    def button(self, text):
        return next(each for each in self.view.findChildren(QAbstractButton) if each.text() == text)

    def click(self, text):
        self.click_at(self.point_of(text))

    def click_spot(self, name):
        self.click_at(next(point for each, point in self.spots() if each.startswith(name)))

    def click_at(self, point):
        QTest.mouseClick(self.view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def _on_screen(self, placed, point):
        return (point + QPointF(self.view.scene.left, placed.top)).toPoint()
