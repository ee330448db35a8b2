"""The hotkey under X11: a passive grab on the root window."""

from collections.abc import Callable
from contextlib import suppress

from roost.host.hotkeys import Chord, Taken
from roost.host.x11 import KEY_PRESS, KEY_RELEASE, MAPPING_CHANGE, Display, Event
from roost.model.errors import RoostError

_MASKS = {"Shift": 1, "Ctrl": 4, "Alt": 8, "Super": 64}
_LOCKS = (0, 2, 16, 18)  # X counts Caps Lock and Num Lock as modifiers
_ANY_KEY, _ANY_MODIFIER, _ASYNCHRONOUS = 0, 1 << 15, 1


class X11Grab:
    def __init__(self, chord: Chord, on_press: Callable[[], object]) -> None:
        self._chord, self._on_press = chord, on_press
        self._code = 0
        self._is_down = False
        self._display = Display(self._on_event)
        self._display.xlib.XkbSetDetectableAutoRepeat(self._display.handle, True, None)
        try:
            self._grab()
        except RoostError:
            self.release()
            raise

    def release(self) -> None:
        self._display.close()

    def _grab(self) -> None:
        xlib, handle, root = self._display.xlib, self._display.handle, self._display.root
        name = "space" if self._chord.key == "Space" else self._chord.key
        if not (code := xlib.XKeysymToKeycode(handle, xlib.XStringToKeysym(name.encode()))):
            raise RoostError(f"The hotkey {self._chord} needs a key that this keyboard layout lacks.")
        if code == self._code:
            return
        self._code, mask = code, sum(_MASKS[each] for each in self._chord.modifiers)
        with self._display.catching_errors() as errors:
            xlib.XUngrabKey(handle, _ANY_KEY, _ANY_MODIFIER, root)
            for locks in _LOCKS:
                xlib.XGrabKey(handle, code, mask | locks, root, False, _ASYNCHRONOUS, _ASYNCHRONOUS)
        if errors:
            raise Taken(self._chord)

    def _on_event(self, event: Event) -> None:
        if event.kind in (KEY_PRESS, KEY_RELEASE) and event.key == self._code:
            was_down, self._is_down = self._is_down, event.kind == KEY_PRESS
            if self._is_down and not was_down:  # a key that is held repeats
                self._on_press()
        elif event.kind == MAPPING_CHANGE:
            with suppress(RoostError):  # the next layout may have the key again
                self._grab()
