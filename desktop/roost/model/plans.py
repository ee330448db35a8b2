"""A project's plan, who works on which of its tasks, and the board that shows both."""

import posixpath
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property

from roost.model.kvx import Finding
from roost.model.worktrees import ProjectCommand

USER = "the user"  # as the holder of a claim


class TaskStatus(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    IMPLEMENTED = "implemented"
    DONE = "done"

    @property
    def words(self) -> str:
        return "awaiting qualification" if self is TaskStatus.IMPLEMENTED else self.replace("_", " ")


class Mode(StrEnum):
    STANDARD = "standard"
    PROD = "prod"
    PARALLEL = "parallel"


@dataclass(frozen=True)
class PlanTask:
    id: str
    title: str
    line: int
    status: TaskStatus = TaskStatus.PENDING
    wave: int | None = None  # without one, it is only a heading
    requires: tuple[str, ...] = ()
    reqs: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    touches: tuple[str, ...] = ()
    verify_cmd: str = ""
    steps: tuple[str, ...] = ()
    section: str = ""
    note: str = ""

    @property
    def name(self) -> str:
        return f"{self.id} {self.title}"


@dataclass(frozen=True)
class Criterion:
    id: str  # "3.2" is the second of requirement 3
    requirement: str  # its title
    text: str


@dataclass(frozen=True)
class Plan:
    feature: str
    path: str  # of its spec, from the project's folder
    intro: str = ""
    mode: Mode = Mode.STANDARD
    max_in_progress: int = 1
    tasks: tuple[PlanTask, ...] = ()  # by id, headings included
    criteria: tuple[Criterion, ...] = ()
    rules: tuple[str, ...] = ()  # the workflow's principles and hard rules
    findings: tuple[Finding, ...] = ()

    @property
    def work(self) -> list[PlanTask]:
        """In the order in which it is taken."""
        return sorted((each for each in self.tasks if each.wave is not None), key=lambda each: each.wave or 0)

    @property
    def errors(self) -> list[Finding]:
        return [each for each in self.findings if each.is_error]

    def task(self, task_id: str) -> PlanTask | None:
        return self._by_id.get(task_id)

    @cached_property
    def _by_id(self) -> dict[str, PlanTask]:
        return {each.id: each for each in reversed(self.tasks)}


@dataclass(frozen=True)
class Claim:
    feature: str
    task: str
    holder: str  # a name; for a chat, its title
    folder: str  # where the work is done: the project's own, or its counterpart in a worktree
    renewed_at: float
    chat: str | None = None
    checks: str = ""  # a digest of what the task had to pass when it was claimed


@dataclass(frozen=True)
class ChatTask:
    """The task that a chat works on, as the plan last read."""

    feature: str
    id: str
    title: str
    status: TaskStatus
    touches: tuple[str, ...] = ()
    strays: tuple[str, ...] = ()  # what the chat has changed outside them, from the project's folder
    is_claimed: bool = True  # by this chat
    was_handed_off: bool = False

    @property
    def tag(self) -> str:
        return commit_tag(self.feature, self.id)


@dataclass(frozen=True)
class PlanRun:
    """Run plan. It lasts only while Roost does."""

    is_running: bool
    text: str  # one sentence on how it stands, or how it ended
    troubles: dict[str, str] = field(default_factory=dict, hash=False)  # by task: why it needs the user
    is_at_work: bool = False  # otherwise it has ended, or can only wait for the user


@dataclass(frozen=True)
class Board:
    project: str
    plan: Plan | None  # None if the project has none
    claims: dict[str, Claim] = field(default_factory=dict, hash=False)  # those that hold, by task
    chats: dict[str, str] = field(default_factory=dict, hash=False)  # the latest of each task
    eligible: tuple[str, ...] = ()  # the next one first
    obstacles: dict[str, str] = field(default_factory=dict, hash=False)  # by task: why it cannot start
    unapproved: tuple[ProjectCommand, ...] = ()  # of those that its unfinished tasks need to qualify and land
    run: PlanRun | None = None


def commit_tag(feature: str, task: str) -> str:
    return f"[spec:{feature}/{task}]"


def covers(pattern: str, path: str) -> bool:
    """An entry of `touches` is a path, a folder, or a glob whose `*` crosses `/`."""
    pattern, path = posixpath.normpath(pattern), posixpath.normpath(path)
    return pattern in (".", path) or path.startswith(f"{pattern}/") or fnmatchcase(path, pattern)


def in_scope(touches: tuple[str, ...], path: str) -> bool:
    return not touches or any(covers(pattern, path) for pattern in touches)
