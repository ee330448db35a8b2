"""The Processes page of a desk's window, worked by what is written on its cards."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask, UpdateChat
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play
from tests.support.waiting import until

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def commit(sandbox, name="notes.txt", text="one\ntwo\n", folder=None):
    folder = folder or sandbox.project
    if not (folder / ".git").exists():
        sandbox.git("init", "-q", "-b", "main", folder=folder)
    (folder / name).write_text(text)
    sandbox.git("add", name, folder=folder)
    sandbox.git("commit", "-qm", f"Write {name}", folder=folder)


class Board:
    @classmethod
    async def open(cls, desk):
        await desk.open()
        await desk.click("Processes")
        return cls(desk)

    def __init__(self, desk):
        self.desk = desk
        self.page = desk.window.pages.currentWidget()
        self.view, self.table = self.page.view, self.page.list.table
        self.canvas, self.surface = self.view.canvas, self.view.viewport()

    async def start(self, title, *steps, branch=None, agent="claude", folder=None, **options):
        """Gives the chat's id."""
        ask = Ask(
            Prompt(f"{title}\n{play(*steps)}" if steps else title),
            folder=str(folder or self.desk.sandbox.project),
            choice=Choice(agent),
            worktree=branch and NewWorktree(branch),
            **options,
        )
        turn = await self.desk.link.run(ask)
        await self.desk.link.run(UpdateChat(turn.chat, title=title))
        return turn.chat

    def node(self, title):
        return next((node for node in self.canvas.nodes.values() if node.face.title == title), None)

    def words(self, title):
        return node.face.in_words if (node := self.node(title)) else ""

    async def shows(self, title, text=""):
        await until(lambda: self.node(title))
        await self.desk.sees(text, lambda: self.words(title))

    def area(self, title):
        return self.view.mapFromScene(self.node(title).scene_area).boundingRect()

    def is_in_view(self, title):
        return self.surface.rect().contains(self.area(title))

    async def click(self, title, button=None):
        def place():
            if not (node := self.node(title)):
                return None
            places = {None: node.area} | {deed.text: area for deed, area in node.buttons().items()}
            return button in places and self.view.mapFromScene(node.pos() + places[button].center())

        point = await until(place)
        assert self.surface.rect().contains(point)
        QTest.mouseClick(self.surface, LEFT, pos=point)

    def hold(self, start, end):
        QTest.mousePress(self.surface, LEFT, pos=start)
        QTest.mouseMove(self.surface, (start + end) / 2)
        QTest.mouseMove(self.surface, end)

    def let_go(self, point):
        QTest.mouseRelease(self.surface, LEFT, pos=point)

    def drag(self, start, end):
        self.hold(start, end)
        self.let_go(end)

    def scroll(self, point, turned, modifier=PLAIN):
        places = QPointF(point), QPointF(self.surface.mapToGlobal(point))
        rest = Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(self.surface, QWheelEvent(*places, QPoint(), turned, *rest))

    async def has_the_keys(self):
        self.desk.window.activateWindow()
        await until(lambda: self.view.hasFocus() or self.table.hasFocus())
