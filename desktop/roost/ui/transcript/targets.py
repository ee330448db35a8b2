"""What a click can do."""

from dataclasses import dataclass
from typing import Literal

Key = tuple[int, ...]  # a row's place in the chat: rows sort by it, and it begins with the turn's number
Fold = tuple[Literal["activity", "reasoning", "item", "whole", "problem"], int]


@dataclass(frozen=True)
class WebLink:
    url: str


@dataclass(frozen=True)
class FileLink:
    path: str
    line: int = 0


@dataclass(frozen=True)
class Toggle:
    number: int
    fold: Fold


@dataclass(frozen=True)
class ShowAction:
    number: int
    index: int


@dataclass(frozen=True)
class CopyCode:
    key: Key


@dataclass(frozen=True)
class ShowTrace:
    turn: str


@dataclass(frozen=True)
class ReviewTurn:
    number: int


@dataclass(frozen=True)
class UndoTurn:
    number: int


@dataclass(frozen=True)
class RedoTurn:
    undo: str


Link = WebLink | FileLink
TurnDeed = ReviewTurn | UndoTurn | RedoTurn
Target = Link | Toggle | ShowAction | CopyCode | ShowTrace | TurnDeed
