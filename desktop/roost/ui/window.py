"""The main window's frame. It paints before the runtime is loaded, so it imports as little as it can."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QIcon, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from roost.host.folders import Folders
from roost.model.errors import Problem
from roost.ui.sidebar import Sidebar
from roost.ui.theme import look
from roost.ui.theme.icons import icon_pixmap
from roost.ui.widgets.layout import column, holding, row

if TYPE_CHECKING:
    from roost.model.operations import Runtime
    from roost.model.operations.system import Greeting, Show
    from roost.ui.pages.failure import Damage, Remedy
    from roost.ui.shell import Shell
    from roost.ui.tray.presence import Life, Presence

_FIRST_PAINT_SECONDS = 1  # a window that opens minimised, or on a locked screen, is never painted
_INTERRUPTING = "This interrupts the chats below. What they have done so far is kept."
ENDING_PRIVATE = "This ends the chats below. A private one is gone for good, unless you export it first."


class MainWindow(QMainWindow):
    resized = Signal()
    activated = Signal()
    state_changed = Signal()  # minimised, for one
    visibility_changed = Signal()
    presence: Presence  # there once `shell` is

    def __init__(self, folders: Folders) -> None:
        super().__init__()
        self.folders = folders
        self.quitting = asyncio.Event()
        self.shell: Shell | None = None
        self.sidebar = Sidebar()
        self.pages = QStackedWidget()
        self.banners = column()
        self.menus = {
            name: self.menuBar().addMenu(f"&{name}")
            for name in ("File", "Edit", "View", "Chat", "Work", "Help")
        }
        self._painted = asyncio.Event()
        self._has_shell = asyncio.Event()
        self._place_file, self._chat_file = folders.data / "window", folders.data / "open-chat"
        self.body = holding(row(self.sidebar, column(self.banners, self.pages, spacing=0), spacing=0))
        self.setCentralWidget(self.body)
        self.setWindowTitle("Roost")
        self.setWindowIcon(QIcon(icon_pixmap("bird", look.colors["link"], 64, 1)))
        self.setMinimumSize(720, 480)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() * 0.92))
        with suppress(OSError):
            self.restoreGeometry(QByteArray(self._place_file.read_bytes()))

    async def appear(self) -> None:
        self.show()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._painted.wait(), _FIRST_PAINT_SECONDS)

    async def present(self, target: Show) -> None:
        await self._has_shell.wait()
        assert self.shell
        if target.quick:
            self.presence.summon(target)
        else:
            self.shell.navigator.go_to(target)
            if not target.quietly:
                self.come_forward()

    def come_forward(self) -> None:
        from roost.ui.widgets.focus import show_afresh

        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        show_afresh(self)
        self.raise_()
        self.activateWindow()

    @asynccontextmanager
    async def attached(self, runtime: Runtime, target: Show | None, life: Life) -> AsyncIterator[None]:
        from roost.ui.shell import Shell
        from roost.ui.tray.presence import Presence

        last_chat = ""
        with suppress(OSError, UnicodeError):
            last_chat = self._chat_file.read_text()
        self.shell = await Shell.start(self, runtime, target, last_chat)
        self._remember_chat()
        self.shell.current.switched.connect(self._remember_chat)  # not at the end, which a crash skips
        self.presence = Presence(self.shell, life)
        self.presence.start()
        self._has_shell.set()
        try:
            yield
        finally:
            self.presence.close()
            self._remember_place()
            self.hide()
            await self.shell.close()

    async def confirm_takeover(self, owner: Greeting) -> bool:
        if not owner.working:
            return True
        kind = f"An older Roost ({owner.version})" if owner.has_window else "A Roost without a window"
        opening = ENDING_PRIVATE if owner.has_private else _INTERRUPTING
        return await self.confirm_interrupting(f"{kind} is at work", owner.working, "Take over", opening)

    async def confirm_interrupting(
        self, title: str, chats: Sequence[str], action: str, opening: str = _INTERRUPTING
    ) -> bool:
        from roost.ui.widgets.dialogs import confirm

        listed = [f"•  {chat}" for chat in chats[:8]] + [f"and {len(chats) - 8} more"] * (len(chats) > 8)
        self.come_forward()  # the question may come from the tray
        return await confirm(self, title, opening, "\n".join(listed), action=action)

    async def show_failure(self, problem: Problem, damage: Damage | None) -> Remedy | None:
        """Until the user picks a remedy, or quits."""
        from roost.ui.pages.failure import FailurePage

        page = FailurePage(problem, damage, self.folders, self.quitting)
        quitting = asyncio.ensure_future(self.quitting.wait())
        self._show_only(page)
        self.show()
        either: list[asyncio.Future[Any]] = [page.chosen, quitting]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            quitting.cancel()
        self._show_only(None)
        self.pages.removeWidget(page)
        page.deleteLater()
        return None if self.quitting.is_set() else page.chosen.result()

    def ask_to_quit(self) -> None:
        if self.shell:
            self.shell.quit()
        else:
            self.quitting.set()

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # the runtime must stop its agents before the loop ends
        if self.shell and self.presence.takes_the_window():
            self._remember_place()
            self.hide()
        else:
            self.ask_to_quit()

    def showEvent(self, event: QShowEvent) -> None:
        self.visibility_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.visibility_changed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()
        elif event.type() == QEvent.Type.WindowStateChange:
            self.state_changed.emit()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted.set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sidebar.setFixedWidth(244 if self.width() >= 900 else 200)
        self.resized.emit()

    def _show_only(self, page: QWidget | None) -> None:
        self.sidebar.setVisible(not page)
        self.menuBar().setVisible(not page)
        if page:
            self.pages.setCurrentIndex(self.pages.addWidget(page))

    def _remember_chat(self) -> None:
        assert self.shell
        current = self.shell.current
        with suppress(OSError):
            self._chat_file.write_text("" if current.is_private else current.id or "")

    def _remember_place(self) -> None:
        with suppress(OSError):
            if self.isVisible() and self.shell:
                self._place_file.write_bytes(self.saveGeometry().data())
