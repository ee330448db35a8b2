"""`roost mcp` as an entry in another program's list of MCP servers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Protocol, runtime_checkable

from roost.model.agents import OWN_SERVER
from roost.model.errors import Problem

TEST_PROMPT = (
    f"List the tools of the `{OWN_SERVER}` MCP server, then call `subagent_health` through MCP and show its "
    "answer. Do not use a shell command in its place."
)


@dataclass(frozen=True)
class ServerEntry:
    """Two are equal if they start the same Roost, whatever options they have besides."""

    command: tuple[str, ...]  # empty for one that has none, as with an address
    place: Mapping[str, str] = field(default_factory=dict)  # variables that say where Roost's folders are
    other_variables: Mapping[str, str] = field(default_factory=dict, compare=False)
    is_enabled: bool = field(default=True, compare=False)


class RegistrationState(StrEnum):
    ABSENT = "absent"
    CURRENT = "current"
    DISABLED = "disabled"  # current, but the user has switched it off there
    OUTDATED = "outdated"  # as this Roost wrote it before it moved
    FOREIGN = "foreign"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Registration:
    agent: str
    state: RegistrationState
    file: str = ""
    problem: Problem | None = None  # why it is unreadable


@dataclass(frozen=True)
class Registrations:
    command: tuple[str, ...]  # for any other client
    clients: tuple[Registration, ...]


@dataclass(frozen=True)
class Handshake:
    tools: tuple[str, ...]
    is_ready: bool  # some agent can take a worker
    root: str = ""  # empty where the folder is in no trusted project
    test_prompt: str = TEST_PROMPT


class ServerList(Protocol):
    """A program's configuration, as far as the entry named OWN_SERVER goes. It blocks."""

    file: Path

    def read(self) -> ServerEntry | None: ...

    def change(self, old: ServerEntry | None, new: ServerEntry | None) -> None:
        """Add, repair or remove the entry. Raises RoostError unless it still is `old`."""


@runtime_checkable
class McpClient(Protocol):
    """An agent whose program can also use MCP servers when Roost does not run it."""

    def server_list(self, environment: Mapping[str, str]) -> ServerList:
        """The user's own, for a program that starts with these variables. It blocks."""
