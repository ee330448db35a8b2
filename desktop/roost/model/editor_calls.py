"""What Roost asks of an editor. vscode-bridge/src/protocol.ts is the other side of it."""

from dataclasses import dataclass
from typing import Protocol

PROTOCOL = 1  # raised by any change that an older bridge or an older Roost would misread


@dataclass(frozen=True)
class ShowFile:
    path: str
    line: int


@dataclass(frozen=True)
class ShowDiff:
    path: str
    before: str
    after: str


@dataclass(frozen=True)
class ShowFolder:
    path: str


@dataclass(frozen=True)
class RunScript:
    """In the integrated terminal. Roost wrote the script, from lists of arguments."""

    path: str


@dataclass(frozen=True)
class ReadText:
    path: str


@dataclass(frozen=True)
class ReplaceText:
    """Gives false, and changes nothing, if the text is not `before`."""

    path: str
    before: str
    after: str


@dataclass(frozen=True)
class ShowStatus:
    running: tuple[str, ...] = ()  # the titles of chats
    waiting: tuple[str, ...] = ()


@dataclass(frozen=True)
class ShowWarning:
    text: str


EditorCall = ShowFile | ShowDiff | ShowFolder | RunScript | ReadText | ReplaceText
EditorNote = ShowStatus | ShowWarning


class EditorLine(Protocol):
    """The way back to one editor window."""

    async def call(self, call: EditorCall) -> object:
        """Raises RoostError if the editor refuses, has gone or misses the deadline."""

    def tell(self, note: EditorNote) -> None: ...
