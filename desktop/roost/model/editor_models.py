"""The language models of a connected editor. vscode-bridge/src/protocol.ts is the other side of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from roost.model.errors import RoostError

ENABLE = "Run “Roost: Enable Model” in VS Code."


@dataclass(frozen=True)
class EditorModel:
    id: str  # VENDOR/ID
    name: str = ""
    context_size: int = 0
    takes_images: bool = False


@dataclass(frozen=True)
class ModelPart:
    """Of a message or a reply. Its type says which of the other fields count."""

    type: str  # text, image, call or result; a reply may have any other, which is only named
    text: str = ""  # of a call, its arguments as JSON
    call: str = ""
    tool: str = ""
    media_type: str = ""
    data: bytes = b""


@dataclass(frozen=True)
class ModelMessage:
    role: Literal["user", "assistant"]
    parts: tuple[ModelPart, ...]


@dataclass(frozen=True)
class ModelTool:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class AskModel:
    """The editor keeps nothing between two of these, so each has the whole conversation."""

    model: str
    messages: tuple[ModelMessage, ...]
    tools: tuple[ModelTool, ...]
    options: dict[str, float]
    is_attended: bool = False  # the user is enabling this model, so the editor may ask for consent


class EditorGone(RoostError):
    """Nothing is wrong with the work itself, which can go on once an editor is there."""


class ProviderFailed(RoostError):
    """The message is the provider's own."""


class EditorModels(Protocol):
    """Both raise EditorGone, and RoostError where the editors that are there cannot help."""

    async def offered(self, seconds: float) -> list[EditorModel]:
        """Those that some window would take a request for, without asking the user anything."""

    async def ask(self, request: AskModel, folder: str, on_part: Callable[[ModelPart], None]) -> None:
        """Returns only once the reply is whole. Cancelling this cancels it in the editor."""
