"""Making a scorecard, and putting one in use."""

from dataclasses import dataclass
from typing import Annotated

from roost.model.chats import Approve, Billing, RequestClass, Tokens
from roost.model.operations import Operation
from roost.model.operations.chatting import Folder
from roost.model.scorecard import ScorecardRun, ScorecardState
from roost.model.usage import Usage

TasksFile = Annotated[str, "The full path of a TOML file of tasks."]
Models = Annotated[tuple[str, ...], "Each as `AGENT/MODEL`, in place of the file's."]
Trials = Annotated[int | None, "How often each model tries each task, in place of the file's number."]
Approvals = Annotated[Approve, "How the trials' approvals are answered."]


@dataclass(frozen=True)
class TrialTask:
    name: str
    prompt: str
    request_class: RequestClass
    check: str
    attachment: str | None = None  # a full path


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    cached: float
    output: float

    def of(self, tokens: Tokens) -> float:
        fresh = max(0, tokens.input - tokens.cached)
        return (fresh * self.input + tokens.cached * self.cached + tokens.output * self.output) / 1e6


@dataclass(frozen=True)
class Entrant:
    """A model that is to be measured."""

    agent: str
    model: str
    billing: Billing
    usage: Usage  # only the windows that count this model now
    tasks: tuple[int, ...]  # by their places in the plan: those that it can be given
    price: Price | None = None

    @property
    def name(self) -> str:
        return f"{self.agent}/{self.model}"


@dataclass(frozen=True)
class ScorecardPlan:
    file: str
    folder: str
    commit: str  # that every trial starts from
    tasks: tuple[TrialTask, ...]
    entrants: tuple[Entrant, ...]
    trials: int
    approve: Approve
    check_seconds: float
    warnings: tuple[str, ...]
    key: str  # stands for what would run, and for who would be billed how

    @property
    def turns(self) -> int:
        return self.trials * sum(len(entrant.tasks) for entrant in self.entrants)


class ReadScorecard(Operation[ScorecardState], method="scorecard.read"):
    """Show the scorecard that Auto routes by, or why it is refused, and the latest run."""


class PlanScorecard(Operation[ScorecardPlan], method="scorecard.plan"):
    """Give what a run would spend, or the reason why it would be refused. No model is called."""

    file: TasksFile
    folder: Folder
    models: Models = ()
    trials: Trials = None
    approve: Approvals = Approve.ASK


class RunScorecard(Operation[ScorecardRun], method="scorecard.run"):
    """Start trying models on your tasks, in throwaway worktrees. A valid result is put in use."""

    file: TasksFile
    folder: Folder
    key: Annotated[str, "That of the plan that the user confirmed. If the plan has changed, nothing runs."]
    models: Models = ()
    trials: Trials = None
    approve: Approvals = Approve.ASK


class CancelScorecard(Operation[None], method="scorecard.cancel"):
    """End the run, and remove its trial chats. What it has measured stays saved."""


class UseScorecard(Operation[ScorecardState], method="scorecard.use"):
    """Have Auto route by a scorecard. An invalid one is refused with the reason."""

    file: Annotated[str, "The full path of a scorecard, which is copied."]


class DropScorecard(Operation[ScorecardState], method="scorecard.off"):
    """Have Auto use the provisional rules again. Saved results stay."""
