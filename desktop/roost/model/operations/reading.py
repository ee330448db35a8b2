"""Queries on chats."""

from dataclasses import dataclass
from typing import Annotated

from roost.model.chats import Chat, Exchange, Turn
from roost.model.items import Detail
from roost.model.operations import Operation

ChatId = Annotated[str, "A chat's id."]
TurnId = Annotated[str, "A turn's id."]


@dataclass(frozen=True)
class Match:
    chat: str
    number: int  # of the turn
    index: int  # of the item
    excerpt: str


@dataclass(frozen=True)
class ItemDetail:
    turn: str
    index: int
    detail: Detail


@dataclass(frozen=True)
class Transcript:
    chat: Chat
    exchanges: tuple[Exchange, ...]
    details: tuple[ItemDetail, ...]
    markdown: str


class ListChats(Operation[list[Chat]], method="chats.list", verb="chats"):
    """List the chats, newest first."""


class ReadTurns(Operation[list[Exchange]], method="turns.read"):
    """Read a page of a chat: the turns that started, with their items as they stand now."""

    chat: ChatId
    start: Annotated[int, "The number of the first turn, from 0."]
    stop: Annotated[int, "The number after the last turn."]


class ReadTurn(Operation[Exchange], method="turns.get"):
    """Read one turn with its items."""

    turn: TurnId


class ListUnsent(Operation[list[Turn]], method="turns.unsent"):
    """List a chat's queued and held messages, oldest first."""

    chat: ChatId


class ReadDetail(Operation[Detail], method="items.detail"):
    """Read an item's input, output, diff and images."""

    turn: TurnId
    index: Annotated[int, "The item's place in its turn."]


class ExportChat(Operation[Transcript], method="chats.export", verb="export"):
    """Give a chat's transcript as Markdown."""

    chat: ChatId
