"""A worker is a chat with an owner. This is what such a chat has besides."""

from dataclasses import dataclass
from enum import StrEnum

CHAT_OWNER = "chat:"  # begins the owner id that Roost gives one of its own chats


class Permission(StrEnum):
    READ_ONLY = "read-only"
    WRITE = "workspace-write"


class ParentPolicy(StrEnum):
    KEEP = "keep"
    CANCEL_ON_EXPIRY = "cancel-on-expiry"


class Isolation(StrEnum):
    NONE = "none"
    WORKTREE = "worktree"


class WorkerState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"  # by its owner, the user or its lease
    INTERRUPTED = "interrupted"  # by anything else, such as the end of Roost
    HELD = "held"  # only a message is ever held or discarded
    DISCARDED = "discarded"

    @property
    def is_resumable(self) -> bool:
        return self in (WorkerState.FAILED, WorkerState.CANCELLED, WorkerState.INTERRUPTED)


@dataclass(frozen=True)
class Worker:
    root: str  # the folder that it was asked for, which with isolation is not the one that it works in
    owner: str = ""
    owner_label: str = ""
    depth: int = 1  # one more than its parent's
    instructions: str = ""
    policy: ParentPolicy = ParentPolicy.KEEP
    lease_seconds: int = 0
    lease_ends_at: float = 0  # with cancel-on-expiry
    told: str = ""  # the agent that last had its terms, and the access that they named
    stopped_as: WorkerState | None = None  # where its last turn does not tell: after a cancel or a compaction

    @property
    def is_leased(self) -> bool:
        return self.policy is ParentPolicy.CANCEL_ON_EXPIRY

    @property
    def parent(self) -> str | None:
        """The chat that owns it, which may since have been deleted."""
        return self.owner.removeprefix(CHAT_OWNER) if self.owner.startswith(CHAT_OWNER) else None
