"""Shows one notification at a time: through the desktop's service, or else through the tray."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from roost.host.session_bus import SessionBus
from roost.model.operations.system import Show
from roost.ui.tray.drawing import Mood, drawn
from roost.ui.tray.icon import TrayIcon
from roost.ui.tray.news import Message

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_CLICK_AWAITED_MILLISECONDS = 60_000  # some services keep a notification for good


class Notifier(QObject):
    changed = Signal()

    def __init__(self, shell: Shell, bus: SessionBus, tray: TrayIcon) -> None:
        super().__init__(shell.window)
        self._shell, self._bus, self._tray = shell, bus, tray
        self._target = Show()
        self._awaiting = QTimer(self, singleShot=True, interval=_CLICK_AWAITED_MILLISECONDS)
        self._awaiting.timeout.connect(self.changed)
        bus.on_click, bus.on_closed = self._on_click, self._stop_awaiting
        tray.message_clicked.connect(self._on_click)

    @property
    def awaits_a_click(self) -> bool:
        return self._awaiting.isActive()

    def show(self, message: Message) -> None:
        self._shell.link.do(self._show(message))

    def withdraw(self) -> None:
        self._shell.link.do(self._bus.withdraw())
        self._stop_awaiting()

    async def _show(self, message: Message) -> None:
        self._target = message.target
        if not await self._bus.notify(message.title, message.body, str(self._picture(message.mood))):
            self._tray.show_message(message.title, message.body, message.mood)
        elif not self._tray.is_shown:
            self._awaiting.start()
            self.changed.emit()

    def _picture(self, mood: Mood) -> Path:
        file = self._shell.window.folders.data / f"{mood.name.lower()}.png"
        if not file.exists():
            drawn(mood, 48).save(str(file))
        return file

    def _on_click(self) -> None:
        link = self._shell.link
        link.do(
            self._shell.window.present(self._target if self._target.chat in (None, *link.chats) else Show())
        )

    def _stop_awaiting(self) -> None:
        self._awaiting.stop()
        self.changed.emit()
