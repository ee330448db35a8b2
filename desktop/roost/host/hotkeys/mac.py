"""The hotkey on macOS, through Carbon, which needs no accessibility permission."""

import asyncio
import ctypes
from collections.abc import Callable
from ctypes import byref, c_int32, c_uint32, c_ulong, c_void_p

from roost.host.hotkeys import Chord, Taken
from roost.model.errors import RoostError

_MASKS = {"Super": 1 << 8, "Shift": 1 << 9, "Alt": 1 << 11, "Ctrl": 1 << 12}
# A key's code is its place on the US keyboard. A dot stands for a key that no hotkey has.
_CODES = {key: code for code, key in enumerate("ASDFHGZXCV.BQWERYT123465.97.80.OU.IP.LJ.K....NM")}
_CODES |= {"Return": 36, "Space": 49}
_CODES |= {
    f"F{n}": code for n, code in enumerate((122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111), 1)
}
_KEYBOARD, _ROOST = int.from_bytes(b"keyb"), int.from_bytes(b"Rost")
_HOTKEY_PRESSED, _EXCLUSIVE, _ALREADY_EXISTS = 5, 1, -9878

_Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)


class _Name(ctypes.Structure):
    """Both EventTypeSpec and EventHotKeyID."""

    _fields_ = (("family", c_uint32), ("number", c_uint32))


class MacGrab:
    def __init__(self, chord: Chord, on_press: Callable[[], object]) -> None:
        loop = asyncio.get_event_loop()

        def handle(*_: int) -> int:
            loop.call_soon(on_press)
            return 0

        self._carbon = carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
        carbon.GetApplicationEventTarget.restype = c_void_p
        target = c_void_p(carbon.GetApplicationEventTarget())
        self._callback, self._handler, self._hotkey = _Handler(handle), c_void_p(), c_void_p()
        wanted, mask = _Name(_KEYBOARD, _HOTKEY_PRESSED), sum(_MASKS[each] for each in chord.modifiers)
        status = carbon.InstallEventHandler(
            target, self._callback, c_ulong(1), byref(wanted), None, byref(self._handler)
        ) or carbon.RegisterEventHotKey(
            _CODES[chord.key], mask, _Name(_ROOST, 1), target, _EXCLUSIVE, byref(self._hotkey)
        )
        if status:
            self.release()
            if status == _ALREADY_EXISTS:
                raise Taken(chord)
            raise RoostError(f"macOS refused the hotkey {chord}.", f"Status {status}")

    def release(self) -> None:
        if self._hotkey:
            self._carbon.UnregisterEventHotKey(self._hotkey)
        if self._handler:
            self._carbon.RemoveEventHandler(self._handler)
