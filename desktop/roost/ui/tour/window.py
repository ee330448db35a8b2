"""The main window under the tour's guide. It has no tray, and closing it ends the tour."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings

from roost.host.folders import Folders
from roost.model.tour import Tour
from roost.ui.widgets.layout import column, holding
from roost.ui.window import MainWindow

if TYPE_CHECKING:
    from roost.model.operations import Runtime
    from roost.model.operations.system import Show
    from roost.ui.tour.guide import Guide
    from roost.ui.tray.presence import Life

_BLOCKING = (QEvent.Type.WindowBlocked, QEvent.Type.WindowUnblocked)


class TourWindow(MainWindow):
    guide: Guide | None = None

    def __init__(self, folders: Folders, tour: Tour) -> None:
        super().__init__(folders)
        self.tour = tour
        # Qt's file dialog would keep its history in the user's own configuration.
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, os.devnull)
        self._rows = column(self.takeCentralWidget(), spacing=0)
        self._rows.setStretchFactor(self.body, 1)
        self.setCentralWidget(holding(self._rows))
        self.sidebar.open_project.hide()

    @asynccontextmanager
    async def attached(self, runtime: Runtime, target: Show | None, life: Life) -> AsyncIterator[None]:
        from roost.ui.tour.guide import Guide

        async with super().attached(runtime, target, replace(life, has_tray=False)):
            assert self.shell
            self.guide = Guide(self.shell, self.tour)
            self._rows.insertWidget(0, self.guide)
            yield

    async def confirm_interrupting(
        self, title: str, chats: Sequence[str], action: str, opening: str = ""
    ) -> bool:
        return True  # nothing here is meant to be kept

    def setWindowTitle(self, title: str) -> None:
        """It may stand beside a real Roost's window."""
        super().setWindowTitle(f"{title.removesuffix('Roost')}Tour - Roost")

    def event(self, event: QEvent) -> bool:
        if self.guide and event.type() in _BLOCKING:
            self.guide.stand_back(event.type() == QEvent.Type.WindowBlocked)
        return super().event(event)
