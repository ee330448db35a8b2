"""The icon in the desktop's tray, for as long as there is a tray."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from roost.ui.tray.drawing import Mood, tray_icon
from roost.ui.tray.menu import TrayMenu
from roost.ui.tray.overview import Overview
from roost.ui.widgets.soon import Soon

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_BALLOON_MILLISECONDS = 10_000


class TrayIcon(QObject):
    message_clicked = Signal()
    is_wanted = True

    def __init__(self, shell: Shell, overview: Overview, on_click: Callable[[], object]) -> None:
        super().__init__(shell.window)
        self._overview, self._on_click = overview, on_click
        self._icon: QSystemTrayIcon | None = None
        self._mood: Mood | None = None
        self.menu = TrayMenu(shell, overview)
        self._refresh_soon = Soon(self, self._refresh, 100)
        link = shell.link
        for changed in (
            link.chat_changed,
            link.decisions_changed,
            link.agents_changed,
            self.menu.aboutToHide,
        ):
            changed.connect(self._on_change)

    @property
    def is_shown(self) -> bool:
        return self._icon is not None

    def follow_tray(self) -> None:
        """Qt settles on a kind of tray as it makes an icon, so none is made before there is a tray."""
        if not (self.is_wanted and QSystemTrayIcon.isSystemTrayAvailable()):
            self.remove()
        elif not self._icon:
            self._icon, self._mood = QSystemTrayIcon(self), None
            self._refresh()
            self._icon.setContextMenu(self.menu)
            self._icon.activated.connect(self._on_activated)
            self._icon.messageClicked.connect(self._on_message_click)
            self._icon.show()

    def remove(self) -> None:
        if self._icon:
            self._icon.hide()
            self._icon.deleteLater()
            self._icon = None

    def show_message(self, title: str, body: str, mood: Mood) -> None:
        if self._icon:
            self._icon.showMessage(title, body, tray_icon(mood), _BALLOON_MILLISECONDS)

    def _on_change(self) -> None:
        if self._icon:
            self._refresh_soon.ask()

    def _refresh(self) -> None:
        if not self._icon:
            return
        if (mood := self._overview.mood) is not self._mood:
            self._mood = mood
            self._icon.setIcon(tray_icon(mood))
        self._icon.setToolTip(f"Roost: {self._overview.summary}")
        self.menu.refresh()

    def _on_message_click(self) -> None:
        if not self.menu.isVisible():  # Qt takes any click on the icon for one on its balloon
            self.message_clicked.emit()

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":  # there: the menu
            self._on_click()
