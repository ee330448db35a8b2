"""A connection of our own to the X server, for what Qt does not tell: grabbed keys, and the tray's fate."""

import asyncio
import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_long, c_ubyte, c_uint, c_ulong, c_void_p

from roost.model.errors import RoostError

KEY_PRESS, KEY_RELEASE, MAPPING_CHANGE = 2, 3, 34
_DESTROYED, _CLIENT_MESSAGE = 17, 33
_STRUCTURE_EVENTS = 1 << 17

_ErrorHandler = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)
_SIGNATURES = {  # the result, then the arguments
    "XOpenDisplay": (c_void_p, c_char_p),
    "XCloseDisplay": (c_int, c_void_p),
    "XConnectionNumber": (c_int, c_void_p),
    "XDefaultRootWindow": (c_ulong, c_void_p),
    "XDefaultScreen": (c_int, c_void_p),
    "XGetSelectionOwner": (c_ulong, c_void_p, c_ulong),
    "XGrabKey": (c_int, c_void_p, c_int, c_uint, c_ulong, c_int, c_int, c_int),
    "XInternAtom": (c_ulong, c_void_p, c_char_p, c_int),
    "XKeysymToKeycode": (c_ubyte, c_void_p, c_ulong),
    "XNextEvent": (c_int, c_void_p, c_void_p),
    "XPending": (c_int, c_void_p),
    "XRefreshKeyboardMapping": (c_int, c_void_p),
    "XSelectInput": (c_int, c_void_p, c_ulong, c_long),
    "XSetErrorHandler": (c_void_p, c_void_p),
    "XStringToKeysym": (c_ulong, c_char_p),
    "XSync": (c_int, c_void_p, c_int),
    "XUngrabKey": (c_int, c_void_p, c_int, c_uint, c_ulong),
    "XkbSetDetectableAutoRepeat": (c_int, c_void_p, c_int, c_void_p),
}


class Event(ctypes.Structure):
    """XEvent, as far as a key's code."""

    _fields_ = (
        ("kind", c_int),
        ("serial", c_ulong),
        ("is_sent", c_int),
        ("display_windows_and_time", c_ulong * 5),
        ("places_and_state", c_int * 5),
        ("key", c_uint),
        ("rest", c_long * 24),
    )


class Display:
    def __init__(self, on_event: Callable[[Event], object]) -> None:
        try:
            self.xlib = ctypes.CDLL("libX11.so.6")
        except OSError as error:
            raise RoostError("The library libX11 is not installed.", str(error)) from error
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(self.xlib, name)
            function.restype, function.argtypes = result, arguments
        self.handle = self.xlib.XOpenDisplay(None)
        if not self.handle:
            raise RoostError("The X server refused a connection.")
        self.root = self.xlib.XDefaultRootWindow(self.handle)
        self._on_event = on_event
        self._loop = asyncio.get_event_loop()
        self._loop.add_reader(self.xlib.XConnectionNumber(self.handle), self._read)

    @contextmanager
    def catching_errors(self) -> Iterator[list[int]]:
        """The list is filled on leaving. Xlib's own handler would end the process."""
        errors: list[int] = []

        def note(_: int, error: int) -> int:
            errors.append(error)
            return 0

        handler = _ErrorHandler(note)
        usual = self.xlib.XSetErrorHandler(handler)
        try:
            yield errors
        finally:
            self.xlib.XSync(self.handle, False)
            self.xlib.XSetErrorHandler(usual)
            self._loop.call_soon(self._read)  # events that came meanwhile are no longer in the socket

    def close(self) -> None:
        self._loop.remove_reader(self.xlib.XConnectionNumber(self.handle))
        self.xlib.XCloseDisplay(self.handle)
        self.handle = None

    def _read(self) -> None:
        event = Event()
        while self.handle and self.xlib.XPending(self.handle):
            self.xlib.XNextEvent(self.handle, ctypes.byref(event))
            if event.kind == MAPPING_CHANGE:
                self.xlib.XRefreshKeyboardMapping(ctypes.byref(event))
            self._on_event(event)


class TrayWatch:
    """Tells when an XEmbed tray may have appeared or ended."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._display = display = Display(self._on_event)
        name = f"_NET_SYSTEM_TRAY_S{display.xlib.XDefaultScreen(display.handle)}"
        self._selection = display.xlib.XInternAtom(display.handle, name.encode(), False)
        display.xlib.XSelectInput(display.handle, display.root, _STRUCTURE_EVENTS)  # a new tray says so there
        self._follow_owner()

    def close(self) -> None:
        self._display.close()

    def _on_event(self, event: Event) -> None:
        if event.kind in (_DESTROYED, _CLIENT_MESSAGE):
            self._follow_owner()
            self._on_change()

    def _follow_owner(self) -> None:
        display = self._display
        with display.catching_errors():  # it may end between the two calls
            if owner := display.xlib.XGetSelectionOwner(display.handle, self._selection):
                display.xlib.XSelectInput(display.handle, owner, _STRUCTURE_EVENTS)
