"""What Roost asks of an editor. vscode-bridge/src/protocol.ts is the other side of it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from roost.model.editor_models import AskModel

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
class ListModels:
    """Gives an EditorModel for each that is enabled and needs no consent."""


@dataclass(frozen=True)
class CancelCall:
    call: int


@dataclass(frozen=True)
class ShowStatus:
    running: tuple[str, ...] = ()  # the titles of chats
    waiting: tuple[str, ...] = ()


@dataclass(frozen=True)
class ShowWarning:
    text: str


EditorCall = ShowFile | ShowDiff | ShowFolder | RunScript | ReadText | ReplaceText | ListModels
EditorNote = ShowStatus | ShowWarning | CancelCall


@dataclass(frozen=True)
class EditorAnswer:
    value: object
    is_last: bool  # the call's result; before it come its parts


class EditorAnswers(Protocol):
    async def next(self) -> EditorAnswer:
        """Raises EditorGone, or RoostError if the editor refuses."""


class EditorLine(Protocol):
    """The way back to one editor window."""

    async def call(self, call: EditorCall, seconds: float | None = None) -> object:
        """Raises RoostError if the editor refuses, has gone or misses the deadline."""

    def stream(self, call: AskModel) -> AbstractContextManager[EditorAnswers]:
        """Leaving before the last answer cancels the call."""

    def tell(self, note: EditorNote) -> None: ...
