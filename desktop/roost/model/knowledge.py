"""What the runtime hands an agent that has no program of its own to keep or find it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol


class Role(StrEnum):
    """Who a model is within the built-in agent."""

    ROOT = "root"
    GUIDE = "guide"
    CODER = "coder"
    PLAN_REVIEWER = "plan-reviewer"
    CODE_REVIEWER = "code-reviewer"


@dataclass(frozen=True)
class Document:
    """A file of project instructions, or a skill."""

    name: str
    path: str
    text: str


@dataclass(frozen=True)
class Guidance:
    instructions: tuple[Document, ...] = ()
    skills: tuple[Document, ...] = ()
    problems: tuple[str, ...] = ()  # why a file was left out or cut


class Guide(Protocol):
    async def guidance(self, task: str, role: Role) -> Guidance:
        """The instructions of a chat's folder, and the skills that bear on a task."""

    def editor_context(self) -> str:
        """What the user's editor shows of that folder, or why there is nothing to tell."""


class Diary(Protocol):
    """One chat's record of what an agent and its model said to each other. Entries are the agent's own."""

    async def read(self, session: str) -> list[str]: ...

    async def append(self, session: str, entries: Sequence[str]) -> None:
        """During a turn. On return these are stored, and so is everything reported before them."""


class Memories(Protocol):
    """Long-term memory as one chat may use it. Each answer is fit to give to a model."""

    async def recall(self, query: str, reader: str) -> str:
        """The relevant records with their ids, within the budget. Empty if there are none, or it may not."""

    async def remember(self, kind: str, text: str, path: str | None) -> str:
        """Only after the user has agreed. Raises RoostError if it is blocked."""

    async def propose_deletion(self, memory: str, reason: str) -> str:
        """It deletes nothing. Raises RoostError for a record that this chat cannot read."""
