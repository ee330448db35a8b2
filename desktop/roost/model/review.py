"""What a reviewer reads of a chat's work, and what they leave on it."""

from dataclasses import dataclass

from roost.model.chats import Tokens


@dataclass(frozen=True)
class WritingTurn:
    id: str
    number: int
    title: str  # its prompt's first line
    files: int
    is_running: bool


@dataclass(frozen=True)
class FileDiff:
    hunks: str = ""  # unified, without the file header. A byte that is not UTF-8 is spelled out
    sizes: tuple[int, int] | None = None  # bytes before and after, where there are no lines to show


@dataclass(frozen=True)
class Viewed:
    chat: str
    path: str
    version: str  # a ChangedFile's
    is_viewed: bool


@dataclass(frozen=True)
class Comment:
    id: str
    chat: str
    path: str
    first: int  # lines, from 1
    last: int
    quote: str  # those lines, or their beginning
    text: str = ""
    is_on_old: bool = False  # the lines are those from before the change

    @property
    def place(self) -> str:
        lines = self.first if self.first == self.last else f"{self.first}-{self.last}"
        return f"{self.path}:{lines}" + " (before the change)" * self.is_on_old


@dataclass(frozen=True)
class Outcome:
    agent_name: str
    seconds: float | None  # that its turns took; None until one has ended
    tokens: Tokens | None
    reply: str  # the last one
