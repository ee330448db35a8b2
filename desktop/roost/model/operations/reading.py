"""Queries on chats."""

from dataclasses import dataclass
from typing import Annotated

from roost.model.chats import Chat, Exchange, Prompt, Turn
from roost.model.items import Detail
from roost.model.operations import Operation
from roost.model.trace import Trace

ChatId = Annotated[str, "A chat's id."]
TurnId = Annotated[str, "A turn's id."]


@dataclass(frozen=True)
class Match:
    chat: str
    number: int  # of the turn
    index: int  # of the item
    excerpt: str
    count: int = 1  # how often the item has the text that was looked for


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
    traces: tuple[Trace, ...] = ()  # of the turns that started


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


class ListPrompts(Operation[list[Match]], method="chats.prompts"):
    """List a chat's prompts, oldest first, each by its beginning."""

    chat: ChatId


class RecallPrompt(Operation[Prompt | None], method="chats.recall"):
    """Give an earlier prompt in full, or null when there is none that far back."""

    project: Annotated[str, "A project's folder."]
    chat: Annotated[str | None, "Look only in this chat."] = None
    back: Annotated[int, "How many prompts to go back; 1 is the latest."] = 1


class FindInChat(Operation[list[Match]], method="chats.find"):
    """Find the items of one chat that contain some text, in any letter case, oldest first."""

    chat: ChatId
    text: Annotated[str, "The text to find."]


class SearchChats(Operation[list[Match]], method="chats.search", verb="search"):
    """Search the prompts and replies of every chat, newest first."""

    words: Annotated[str, "Words that must all occur; the last may be unfinished."]
