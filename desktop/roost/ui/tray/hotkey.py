"""The global hotkey, kept as the settings say."""

import shlex
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from roost.host.autostart import desktop_command
from roost.host.hotkeys import Chord, Grab
from roost.host.hotkeys.mac import MacGrab
from roost.host.hotkeys.x11 import X11Grab
from roost.model.errors import Problem, RoostError

_GRABS: dict[str, Callable[[Chord, Callable[[], object]], Grab]] = {"xcb": X11Grab, "cocoa": MacGrab}


class Hotkey(QObject):
    pressed = Signal()
    changed = Signal()
    mended = Signal(object)  # the Problem that it had

    def __init__(self, program: Sequence[str], environment: Mapping[str, str]) -> None:
        super().__init__()
        self.command = shlex.join(desktop_command(program, environment, "quick"))  # for the desktop to bind
        # Through XWayland a grab succeeds, and then hears only the keys that go to other X programs.
        is_wayland = environment.get("WAYLAND_DISPLAY") or environment.get("XDG_SESSION_TYPE") == "wayland"
        self._make_grab = None if is_wayland else _GRABS.get(QGuiApplication.platformName())
        self._grab: Grab | None = None
        self._keys = ""
        self.problem: Problem | None = None

    @property
    def is_possible(self) -> bool:
        return self._make_grab is not None

    def bind(self, keys: str) -> None:
        if keys != self._keys:
            self._keys = keys
            self.grab()

    def grab(self) -> None:
        if self.problem:
            self.mended.emit(self.problem)
        self.problem = None
        self.release()
        try:
            if self._make_grab and self._keys.strip():
                self._grab = self._make_grab(Chord.parse(self._keys), self.pressed.emit)
        except RoostError as error:
            self.problem = error.problem
        self.changed.emit()

    def release(self) -> None:
        if self._grab:
            self._grab.release()
            self._grab = None
