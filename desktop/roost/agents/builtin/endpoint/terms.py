"""What goes to an endpoint and comes back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from roost.agents.builtin.entries import Message, Replied, ToolSpec
from roost.model.chats import Tokens
from roost.model.errors import Code, Failure, RoostError
from roost.model.settings import Api, ModelOptions


@dataclass(frozen=True)
class Address:
    name: str
    api: Api
    url: str
    key: str | None = field(repr=False)
    environment: Mapping[str, str] = field(repr=False)  # the user's, for its proxies and certificates

    @property
    def base(self) -> str:
        """Two of the clients add the version themselves, and people paste addresses that have it."""
        version = {Api.ANTHROPIC: "/v1", Api.GEMINI: "/v1beta"}.get(self.api, "")
        return self.url.rstrip("/").removesuffix(version)


@dataclass(frozen=True)
class Listed:
    id: str
    name: str = ""
    context_size: int | None = None
    takes_images: bool = True


@dataclass(frozen=True)
class ModelRequest:
    model: str
    options: ModelOptions
    instructions: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()


@dataclass(frozen=True)
class Piece:
    """More of a reply."""

    part: int
    model: str
    text: str = ""  # none in a part of a tool call
    is_reasoning: bool = False


@dataclass(frozen=True)
class Reply:
    replied: Replied
    model: str
    tokens: Tokens | None
    is_too_long: bool = False  # it stopped at the limit of its length


class Refusal(RoostError):
    def __init__(
        self, message: str, diagnostic: str, failure: Failure, retry_after: float | None = None
    ) -> None:
        super().__init__(message, diagnostic, failure)
        self.retry_after = retry_after

    @property
    def may_pass(self) -> bool:
        return self.problem.failure in (Failure.RATE, Failure.SERVER)


class Interruption(Refusal):
    """The way to the model has closed, so the turn is interrupted and has not failed."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "", Failure.OTHER)
        self.problem = replace(self.problem, code=Code.UNAVAILABLE)


class Backend(Protocol):
    async def list_models(self, seconds: float) -> list[Listed]: ...

    async def context_size(self, model: str) -> int | None:
        """Of a model that the last list did not give one for."""

    async def complete(self, request: ModelRequest, on_piece: Callable[[Piece], None]) -> Reply:
        """One try. Raises Refusal, also for a stream that ends before the model has."""
