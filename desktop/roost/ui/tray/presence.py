"""Roost's life beyond its window: when it may hide, when it must show itself, and when it may end."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from roost.host.session_bus import SessionBus
from roost.host.x11 import TrayWatch
from roost.model.errors import RoostError
from roost.model.operations.system import Show
from roost.model.settings import Settings
from roost.ui.navigator import CHAT, INBOX, SETTINGS, WELCOME
from roost.ui.tray.hotkey import Hotkey
from roost.ui.tray.icon import TrayIcon
from roost.ui.tray.login import LoginEntry
from roost.ui.tray.news import Message, News
from roost.ui.tray.notifier import Notifier
from roost.ui.tray.overview import Overview
from roost.ui.widgets.fact import Fact

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_TRAY_AWAITED_MILLISECONDS = 8000  # a panel may start after Roost at login, or be restarting
_SECOND_LOOK_MILLISECONDS = 1000
_STILL_RUNNING = Message(
    "Roost is still running",
    "Agents go on working. To end them, choose Quit in the tray icon's menu.",
    Show(),
)
_NO_TRAY = Fact("This desktop shows no tray, so Roost keeps its window open.", icon="info", tone="dim")


@dataclass(frozen=True)
class Life:
    """How this process was started, and how it is told to end."""

    environment: Mapping[str, str]
    program: Sequence[str]
    is_for_a_verb: bool
    end_when_idle: Callable[[bool], None]
    has_tray: bool = True


class Presence(QObject):
    def __init__(self, shell: Shell, life: Life) -> None:
        super().__init__(shell.window)
        self._shell, self._window, self._link, self.life = shell, shell.window, shell.link, life
        self._has_shown_itself = False  # only for want of a tray
        self._was_opened = shell.window.isVisible()
        self._closers = ExitStack()
        self.overview = overview = Overview(shell.link)
        self._bus = SessionBus(life.environment)
        self._login = LoginEntry(shell.link, life.program, life.environment)
        self._awaiting_tray = QTimer(self, singleShot=True, interval=_TRAY_AWAITED_MILLISECONDS)
        self._awaiting_tray.timeout.connect(self._show_for_want_of_a_tray)
        self._second_look = QTimer(self, singleShot=True, interval=_SECOND_LOOK_MILLISECONDS)
        self._second_look.timeout.connect(self._follow_tray)
        self.tray = TrayIcon(shell, overview, lambda: self._link.do(self._window.present(Show())))
        self.tray.is_wanted = life.has_tray
        self.hotkey = Hotkey(life.program, life.environment)
        self.news = News(shell.link, overview, self._is_in_view)
        self.notifier = Notifier(shell, self._bus, self.tray)

    def start(self) -> None:
        self.news.arrived.connect(self.notifier.show)
        self.news.outdated.connect(self.notifier.withdraw)
        self.notifier.changed.connect(self._reconsider)
        self.hotkey.pressed.connect(self._toggle_quick_ask)
        self.hotkey.changed.connect(self._report_hotkey)
        self.hotkey.mended.connect(self._link.mended)
        self._link.settings_changed.connect(self._follow_settings)
        self._window.visibility_changed.connect(self._reconsider)
        self._bus.on_tray_change = self._on_tray_change
        self._link.do(self._bus.listen())
        if QGuiApplication.platformName() == "xcb":
            with suppress(RoostError):
                self._closers.callback(TrayWatch(self._on_tray_change).close)
        self._follow_tray()
        self._watch_quick_ask()
        self._follow_settings(self._link.settings)

    def close(self) -> None:
        self._window.visibility_changed.disconnect(self._reconsider)
        self._link.settings_changed.disconnect(self._follow_settings)
        self._bus.on_tray_change = None
        self.notifier.changed.disconnect(self._reconsider)
        self._awaiting_tray.stop()
        self._second_look.stop()
        self._closers.close()
        self.hotkey.release()
        self.news.close()
        self.overview.close()
        self.tray.remove()

    def summon(self, target: Show) -> None:
        self._shell.quick_ask.summon(target)
        self._watch_quick_ask()

    def takes_the_window(self) -> bool:
        """As it is closed. False where nothing could bring it back."""
        self.tray.follow_tray()
        said = self._window.folders.data / "told-of-tray"
        if self.tray.is_shown and not said.exists():
            self.notifier.show(_STILL_RUNNING)
            with suppress(OSError):
                said.touch()
        return self.tray.is_shown

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QWidget) and event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._decide_on_ending()
        return False

    @property
    def _is_kept(self) -> bool:
        return self._was_opened or not self.life.is_for_a_verb

    def _toggle_quick_ask(self) -> None:
        self._shell.quick_ask.toggle()
        self._watch_quick_ask()

    def _watch_quick_ask(self) -> None:
        if popup := self._shell.quick_ask.window:
            popup.installEventFilter(self)
            self._decide_on_ending()

    def _on_tray_change(self) -> None:
        self._follow_tray()
        self._second_look.start()  # Qt hears of it on a connection of its own, and maybe later

    def _follow_tray(self) -> None:
        self.tray.follow_tray()
        if self.tray.is_shown and self._has_shown_itself:
            self._has_shown_itself = False
            self._link.told.emit(None)
        self._reconsider()

    def _reconsider(self) -> None:
        if self._window.isVisible() and not self._was_opened:
            self._was_opened = True
            if self._shell.navigator.page == WELCOME:  # chosen at the start, and chats may have come since
                self._shell.navigator.start()
        if not self._is_kept or self.tray.is_shown or self._window.isVisible():
            self._awaiting_tray.stop()
        elif not self._awaiting_tray.isActive():
            self._awaiting_tray.start()
        if self.tray.is_shown and not self._window.isVisible():
            self._shell.quick_ask.prepare()  # now the way in, so even the first hotkey must be quick
        self._decide_on_ending()

    def _decide_on_ending(self) -> None:
        popup = self._shell.quick_ask.window
        is_seen = self.tray.is_shown or self.notifier.awaits_a_click or bool(popup and popup.isVisible())
        self.life.end_when_idle(not (self._is_kept or is_seen))

    def _show_for_want_of_a_tray(self) -> None:
        self._follow_tray()
        if not self.tray.is_shown:
            self._has_shown_itself = True
            self._window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self._window.show()
            self._window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
            self._link.told.emit(_NO_TRAY)

    def _is_in_view(self, chat: str) -> bool:
        shell, page = self._shell, self._shell.navigator.page
        is_open = page == INBOX or (page == CHAT and shell.current.id == chat)
        is_looked_at = self._window.isVisible() and self._window.isActiveWindow()
        return (is_open and is_looked_at) or shell.quick_ask.chat_in_view == chat

    def _follow_settings(self, settings: Settings) -> None:
        self.hotkey.bind(settings.hotkey)

    def _report_hotkey(self) -> None:
        if not (problem := self.hotkey.problem):
            return
        if self._shell.navigator.page != SETTINGS:  # which says so under the field
            self._link.trouble.emit(problem)
        if self._is_kept and not self._window.isVisible():
            self.notifier.show(Message("The hotkey does not work", problem.message, Show()))
