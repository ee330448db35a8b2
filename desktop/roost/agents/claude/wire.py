"""The parts of the stream-json protocol that Roost reads. Other fields are ignored."""

from typing import Any

from msgspec import Struct, field


class Block(Struct):
    """Every type of content block. Each uses a few of these fields."""

    type: str
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] = field(default_factory=dict)
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = None


class Usage(Struct):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def all_input(self) -> int:
        parts = (self.input_tokens, self.cache_creation_input_tokens, self.cache_read_input_tokens)
        return sum(part or 0 for part in parts)


class Todo(Struct):
    content: str
    status: str = ""


class Hunk(Struct, rename="camel"):
    old_start: int
    old_lines: int
    new_start: int
    new_lines: int
    lines: list[str]


class Option(Struct):
    label: str
    description: str = ""


class Question(Struct, rename="camel"):
    question: str
    header: str = ""
    options: list[Option] = field(default_factory=list)
    multi_select: bool = False


class Permission(Struct):
    tool_name: str
    input: dict[str, Any]
    tool_use_id: str | None = None


class Model(Struct, rename="camel"):
    value: str
    resolved_model: str = ""
    display_name: str = ""
    description: str = ""
    supported_effort_levels: list[str] = field(default_factory=list)


class Command(Struct):
    name: str
    description: str = ""
