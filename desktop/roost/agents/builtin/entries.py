"""What a conversation with a model is made of, in no provider's words. These are stored in the diary."""

from typing import Any

from msgspec import Struct

from roost.model.items import ItemStatus

_IMAGE_TOKENS = 1600
BYTES_A_TOKEN = 3  # on the cautious side, for code


class Image(Struct, frozen=True):
    media_type: str
    data: bytes


class Said(Struct, frozen=True, tag="said"):
    text: str
    images: tuple[Image, ...] = ()
    readable: tuple[str, ...] = ()  # its attachments and its skills' folders


class Call(Struct, frozen=True):
    id: str
    tool: str
    arguments: str  # as the model wrote them, which may not be JSON


class Replied(Struct, frozen=True, tag="replied"):
    text: str
    calls: tuple[Call, ...] = ()
    native: str = ""  # with what its provider wants back, such as signed reasoning
    context_tokens: int = 0  # up to and including this, as the provider counted


class Started(Struct, frozen=True, tag="started"):
    """The call before it that has no result yet is about to have its effect."""


class Result(Struct, frozen=True, tag="result"):
    call: str
    tool: str
    status: ItemStatus
    text: str
    images: tuple[Image, ...] = ()
    versions: dict[str, str] = {}  # of the files that the model now knows, by path

    @property
    def told(self) -> str:
        return self.text if self.status is ItemStatus.DONE else f"[{self.status}] {self.text}"


class Summary(Struct, frozen=True, tag="summary"):
    text: str
    keeps_from: int  # the first entry that the model still gets whole


class ToolSpec(Struct, frozen=True):
    name: str
    description: str
    schema: dict[str, Any]


Message = Said | Replied | Result
Entry = Message | Started | Summary


def tokens_in(message: Message) -> int:
    """An estimate."""
    if isinstance(message, Replied):
        return estimate(message.text + "".join(call.arguments for call in message.calls))
    return estimate(message.text) + _IMAGE_TOKENS * len(message.images)


def estimate(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_A_TOKEN + 4
