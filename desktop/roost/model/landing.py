"""Getting a chat's work into its target branch."""

from dataclasses import dataclass
from enum import StrEnum

from roost.model.errors import Problem
from roost.model.items import ChangeKind


class LandingStage(StrEnum):
    QUEUED = "queued"
    COMMITTING = "committing"
    REPLAYING = "replaying"
    SETTING_UP = "setting-up"
    CHECKING = "checking"
    MOVING = "moving"  # the target
    LANDED = "landed"
    CONFLICT = "conflict"
    CHECK_FAILED = "check-failed"
    REFUSED = "refused"  # for any other cause
    CANCELLED = "cancelled"

    @property
    def is_open(self) -> bool:
        stages = list(LandingStage)
        return stages.index(self) < stages.index(LandingStage.LANDED)

    @property
    def can_be_mended(self) -> bool:
        return self in (LandingStage.CONFLICT, LandingStage.CHECK_FAILED)


@dataclass(frozen=True)
class Landing:
    """A chat's last one. It is dropped once the chat changes files again."""

    stage: LandingStage
    target: str
    squash: bool = False
    problem: Problem | None = None
    conflicts: tuple[str, ...] = ()
    commit: str | None = None  # the target's new tip
    onto: str | None = None  # and its old one


class PullRequestState(StrEnum):
    DRAFT = "draft"
    OPEN = "open"
    MERGED = "merged"
    CLOSED = "closed"


class ReviewState(StrEnum):
    REQUIRED = "required"
    APPROVED = "approved"
    CHANGES_REQUESTED = "changes-requested"


@dataclass(frozen=True)
class PullRequest:
    number: int
    url: str
    state: PullRequestState
    head: str  # the commit
    review: ReviewState | None = None
    checks_passed: int = 0
    checks_failed: int = 0
    checks_pending: int = 0


@dataclass(frozen=True)
class Conflict:
    """Between two chats' worktrees, or between one and its target."""

    chats: tuple[str, ...]
    paths: tuple[str, ...]
    target: str | None = None


@dataclass(frozen=True)
class UncommittedFile:
    path: str  # from the checkout's top
    kind: ChangeKind
    is_this_chats: bool  # one of its turns changed it, and nothing else did


@dataclass(frozen=True)
class CommitPlan:
    branch: str | None
    message: str  # a suggestion
    files: tuple[UncommittedFile, ...]


@dataclass(frozen=True)
class Cleanup:
    """A worktree on the disk, and what removing it would mean."""

    chat: str
    size: int  # bytes
    is_landed: bool  # all of its work
    ignored: tuple[str, ...] = ()  # of a landed one
    refusal: Problem | None = None  # why a landed one cannot go
