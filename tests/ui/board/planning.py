"""The Board, worked by clicks."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from roost.model.operations.system import TrustProject
from roost.ui.board.page import BoardPage
from tests.support.plans import NOTES, SPEC, workflow
from tests.support.tasks import commit
from tests.support.waiting import until


class Planning:
    def __init__(self, desk):
        self.desk, self.project = desk, desk.sandbox.project

    @classmethod
    async def open(cls, desk, spec=NOTES, mode="standard", *, approved=True):
        """With `spec` None, the project's files stay as they are."""
        await desk.open()
        if spec is not None:
            commit(desk.sandbox, {"spec/workflow.kvx": workflow(mode), SPEC: spec})
        if approved:
            await desk.link.run(TrustProject(str(desk.sandbox.project)))
        await desk.click("Board")
        return cls(desk)

    @property
    def cards(self):
        return self.desk.window.findChild(BoardPage).tasks.cards

    @property
    def spec(self):
        return (self.project / SPEC).read_text()

    def card(self, task):
        return next((f"{each.text} · {each.state}" for each in self.cards.entries if each.key == task), "")

    async def shows(self, task, text):
        await self.desk.sees(text, lambda: self.card(task))

    async def select(self, task):
        await until(lambda: self.cards.isVisible() and self.card(task))
        index = self.cards.model().index([each.key for each in self.cards.entries].index(task))
        self.cards.scrollTo(index)
        self._click(self.cards.visualRect(index).topLeft() + QPoint(60, 16))

    def follow_link(self, task):
        self._click(self.cards.chat_link(task).center())

    async def start_agent(self, task, place="Project folder"):
        """Gives its chat, and goes back to the Board."""
        await self.select(task)
        await self.desk.click("Start agent…")
        await self.desk.click(place)
        await self.desk.photograph("board-start-agent")
        await self.desk.click("Start agent")
        await until(lambda: self.desk.page.isVisible() and self.desk.chat)
        chat = self.desk.chat
        await self.desk.click("Board")
        return chat

    def _click(self, point):
        QTest.mouseClick(self.cards.viewport(), Qt.MouseButton.LeftButton, pos=point)
