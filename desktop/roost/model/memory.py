"""Long-term memory: its records, a chat's switches, and what was decided about it in a turn."""

from dataclasses import dataclass
from enum import StrEnum


class MemoryKind(StrEnum):
    PREFERENCE = "preference"
    FACT = "fact"
    CONVENTION = "convention"
    CONSTRAINT = "constraint"
    DECISION = "decision"
    OUTCOME = "outcome"  # work that landed, or what became of a plan's task
    ARCHIVE = "archive"  # the summary of a deleted chat


# Roost alone writes the other two.
WRITTEN_KINDS = tuple(kind for kind in MemoryKind if kind not in (MemoryKind.OUTCOME, MemoryKind.ARCHIVE))


def is_standing(kind: MemoryKind, path: str | None) -> bool:
    """Such a record bears on every prompt, whatever its words."""
    return kind in (MemoryKind.PREFERENCE, MemoryKind.CONSTRAINT) and not path


class Scope(StrEnum):
    """Which chats may read a record."""

    CHAT = "chat"
    PROJECT = "project"
    EVERYWHERE = "everywhere"


class Source(StrEnum):
    USER = "user"
    AGENT = "agent"
    DETECTED = "detected"
    LANDING = "landing"
    CHAT = "chat"
    PLAN = "plan"
    HANDOFF = "handoff"


@dataclass(frozen=True)
class Proposal:
    """An agent's wish to have a record deleted."""

    author: str
    reason: str


@dataclass(frozen=True)
class Memory:
    id: str
    kind: MemoryKind
    text: str
    scope: Scope
    source: Source
    updated_at: float
    project: str | None = None  # None where it holds everywhere
    chat: str | None = None  # the one that it came from
    path: str | None = None  # a file that it is about, from the project's folder
    author: str = ""  # the agent's name, if one wrote it
    proposal: Proposal | None = None
    task: str | None = None  # the tag of the plan's task that it was written under

    @property
    def is_standing(self) -> bool:
        return is_standing(self.kind, self.path)

    @property
    def version(self) -> str:
        return f"{self.id}@{self.updated_at}"

    @property
    def origin(self) -> str:
        return {
            Source.USER: "from the user",
            Source.AGENT: f"from {self.author or 'an agent'}",
            Source.DETECTED: "detected",
            Source.LANDING: "from a landing",
            Source.CHAT: "from a deleted chat",
            Source.PLAN: "from the plan",
            Source.HANDOFF: "from a handoff",
        }[self.source]


@dataclass(frozen=True)
class Switches:
    is_isolated: bool = False  # it reads nothing that another chat left, and leaves nothing for them
    reads_memory: bool = True


DEFAULT_SWITCHES = Switches()


class Verdict(StrEnum):
    SENT = "sent"  # with the prompt
    RECALLED = "recalled"  # on an agent's request
    STORED = "stored"
    PROPOSED = "proposed"  # for deletion
    SKIPPED = "skipped"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class MemoryDecision:
    verdict: Verdict
    subject: str  # a record's beginning, or what was tried; never a text that was refused
    reason: str = ""
    memory: str | None = None
