"""The parts of ACP that Roost reads.

The library's own models drop the `models` that agents still send, and log an error for an update newer
than they are. These take what fits, at a fraction of the cost.
"""

from typing import Any

import msgspec

from roost.agents.shapes import value_at


class Shape(msgspec.Struct, rename="camel", frozen=True):
    pass


class Named(Shape, frozen=True):
    """A sign-in method, a command, a mode, a model, an option's value, or a group of values."""

    name: str = ""
    description: str | None = None
    id: str | None = None
    model_id: str | None = None
    value: str | None = None
    options: Any = None
    available: bool | None = None


class ConfigOption(Shape, frozen=True):
    id: str
    current_value: str | bool
    name: str = ""
    category: str | None = None
    options: Any = None


class Greeting(Shape, frozen=True):
    protocol_version: int
    agent_capabilities: dict[str, Any] | None = None
    agent_info: Any = None
    auth_methods: Any = None

    def offers(self, *keys: str) -> bool:
        """A capability is `true` or an object, which may be empty."""
        value = value_at(self.agent_capabilities, *keys)
        return value is True or isinstance(value, dict)


class NewSession(Shape, frozen=True):
    session_id: str


class ListedSession(Shape, frozen=True):
    session_id: str
    cwd: str
    title: str | None = None
    updated_at: str | None = None


class ToolPatch(Shape, frozen=True):
    tool_call_id: str
    title: str | None = None
    kind: str | None = None
    status: str | None = None
    content: Any = None
    locations: Any = None
    raw_input: Any = None
    raw_output: Any = None


class Diff(Shape, frozen=True):
    path: str
    new_text: str
    old_text: str | None = None


class PlanEntry(Shape, frozen=True):
    content: str
    status: str = ""


class PermissionOption(Shape, frozen=True):
    option_id: str
    kind: str


class ContextUsage(Shape, frozen=True):
    used: int
    size: int


class Usage(Shape, frozen=True):
    input_tokens: int
    output_tokens: int
    total_tokens: int = 0
    cached_read_tokens: int | None = None
    cached_write_tokens: int | None = None


class Stopped(Shape, frozen=True):
    stop_reason: str
    usage: Any = None


class FileRequest(Shape, frozen=True):
    path: str
    content: str | None = None
    line: int | None = None
    limit: int | None = None
