"""A key combination that reaches Roost from any program."""

from dataclasses import dataclass
from string import ascii_uppercase, digits
from typing import Protocol

from roost.model.errors import RoostError

_KEYS = (*ascii_uppercase, *digits, "Space", "Return", *(f"F{number}" for number in range(1, 13)))
_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control"), "Ctrl"),
    **dict.fromkeys(("alt", "option"), "Alt"),
    "shift": "Shift",
    **dict.fromkeys(("super", "meta", "win", "cmd", "command"), "Super"),
}


@dataclass(frozen=True)
class Chord:
    modifiers: tuple[str, ...]
    key: str

    @classmethod
    def parse(cls, text: str) -> "Chord":
        *held, last = (word.strip().lower() for word in text.split("+"))
        key = {"enter": "Return"}.get(last, last.capitalize())
        if key not in _KEYS or not all(word in _MODIFIERS for word in held):
            raise RoostError(
                f"“{text}” is not a hotkey. Join Ctrl, Alt, Shift or Super (Cmd) by + to a letter, a digit, "
                "Space, Return or F1 to F12."
            )
        modifiers = tuple(dict.fromkeys(_MODIFIERS[word] for word in held))
        if modifiers in ((), ("Shift",)) and not key[1:].isdecimal():
            raise RoostError(f"The hotkey {text} would get in the way of typing. Add Ctrl, Alt or Super.")
        return cls(modifiers, key)

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))


class Taken(RoostError):
    def __init__(self, chord: Chord) -> None:
        super().__init__(f"Another program has the hotkey {chord}. Choose a different one in Settings.")


class Grab(Protocol):
    def release(self) -> None: ...
