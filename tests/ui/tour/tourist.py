"""The tour's window, worked as a person would."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from roost.app import run_tour
from tests.support.desk import Desk
from tests.support.waiting import until


class Tourist(Desk):
    async def open(self, appearance="system", size=(1280, 800)):
        def adopt(window):
            self.window = window
            window.resize(*size)

        self._life = asyncio.create_task(run_tour(self.sandbox.environment, appearance, adopt))
        await until(lambda: self._life.done() or (self.window and self.window.guide))
        assert not self._life.done(), self._life.result()
        await self.has_started()
        self.project = Path(self.window.tour.project)

    async def has_quit(self):
        life, self._life = self._life, None
        await life
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    async def begin(self, **options):
        await self.open(**options)
        await self.click("Start the three tasks")
        await self.sees("Allow or deny it below.")
        await until(lambda: self.button("Allow"))

    async def reach_the_question(self):
        await self.click("Go to Finch")
        await self.sees("How many orders should a page hold?")

    async def land(self, offer):
        await self.click(offer)
        await until(QApplication.activeModalWidget)
        await self.click("Land")

    def guide_says(self):
        return self.window.guide._text.text()

    async def is_told(self, text):
        """Also while a dialog is open."""
        await self.sees(text, self.guide_says)

    def on_main(self, path):
        return self.sandbox.git("show", f"main:{path}", folder=self.project)
