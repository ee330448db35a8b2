"""What the plan's operations find out. Each has `text`, for the command line, a card and an agent."""

from dataclasses import dataclass

from roost.model.kvx import Finding
from roost.model.memory import Memory
from roost.model.plans import Claim, Criterion, PlanTask, TaskStatus


@dataclass(frozen=True)
class Report:
    text: str


@dataclass(frozen=True)
class Linted(Report):
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class NextTask(Report):
    task: PlanTask | None


@dataclass(frozen=True)
class Moved(Report):
    id: str
    status: TaskStatus


@dataclass(frozen=True)
class Check:
    name: str  # such as "verify_cmd", "symbol save_note" or "touches notes/*.py"
    passed: bool
    said: str  # one line
    output: str = ""  # the end of the command's


@dataclass(frozen=True)
class Qualification(Moved):
    """If it has not `passed`, the status is as it was."""

    passed: bool
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class SymbolTrace:
    name: str
    kind: str = ""  # empty, like the rest, where it has no definition
    path: str = ""
    line: int = 0
    references: int = 0


@dataclass(frozen=True)
class TouchTrace:
    pattern: str
    changed: tuple[str, ...]


@dataclass(frozen=True)
class CommitLine:
    id: str
    subject: str
    at: float


@dataclass(frozen=True)
class TaskTrace(Report):
    task: PlanTask
    folder: str  # where its symbols and paths were looked for
    claim: Claim | None
    criteria: tuple[Criterion, ...]
    symbols: tuple[SymbolTrace, ...]
    touches: tuple[TouchTrace, ...]
    commits: tuple[CommitLine, ...]
    memories: tuple[Memory, ...]


@dataclass(frozen=True)
class Strays(Report):
    tasks: tuple[str, ...]  # those in progress in this folder
    touches: tuple[str, ...]  # of them all; none allows everything
    paths: tuple[str, ...]  # changed, and outside those
