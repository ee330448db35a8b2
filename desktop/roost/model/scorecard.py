"""Evidence about models, from the user's own tasks."""

from dataclasses import dataclass
from enum import StrEnum

from roost.model.chats import RequestClass
from roost.model.text import moment

FORMAT = 1
HEADINGS = ("Model", "Class", "Passed", "Time", "Tokens", "Cost", "Inputs")


class InputType(StrEnum):
    TEXT = "text"
    IMAGE = "image"
    FILE = "file"


@dataclass(frozen=True)
class Score:
    """How one model did on one class of task. Time, tokens and cost are means of a trial."""

    agent: str
    model: str
    request_class: RequestClass
    trials: int
    passes: int
    seconds: float
    tokens: int | None = None  # None where the agent reported none
    cost: float | None = None  # US dollars
    inputs: tuple[InputType, ...] = ()  # those that a passed trial had

    @property
    def name(self) -> str:
        return f"{self.agent}/{self.model}"

    @property
    def figures(self) -> tuple[str, ...]:
        """In words, under HEADINGS."""
        return (
            *(self.name, self.request_class, f"{self.passes} of {self.trials}", f"{self.seconds:,.1f} s"),
            "unknown" if self.tokens is None else f"{self.tokens:,}",
            "unknown" if self.cost is None else f"${self.cost:,.4f}",
            ", ".join(self.inputs) or "none",
        )


@dataclass(frozen=True)
class Scorecard:
    format: int
    made_at: float
    expires_at: float
    scores: tuple[Score, ...]
    unfinished: str = ""  # why its run lacks some trials


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNCOUNTED = "uncounted"  # it says nothing about the model, as when quota ran out


@dataclass(frozen=True)
class Trial:
    """One model's one try at one task."""

    model: str  # as AGENT/MODEL
    task: str
    verdict: Verdict
    why: str = ""  # it did not pass
    output: str = ""  # the end of a failed check's
    seconds: float = 0
    tokens: int | None = None
    cost: float | None = None
    stops_model: bool = False


@dataclass(frozen=True)
class ScorecardRun:
    file: str  # where its result is saved, from the first trial that counts
    total: int
    done: int = 0
    counted: int = 0
    is_running: bool = True
    chats: tuple[str, ...] = ()  # of the trials under way
    last: Trial | None = None
    notes: tuple[str, ...] = ()  # on models that were stopped, and trial chats that stay
    fault: str | None = None  # why its result was not put in use

    @property
    def outcome(self) -> str:
        if not self.fault:
            return f"The latest result was put in use, and is saved as {self.file}"
        kept = f"It is saved as {self.file}" if self.counted else "No trial counted, so nothing is saved."
        return f"The latest result is not used. {self.fault} {kept}"


@dataclass(frozen=True)
class ScorecardState:
    card: Scorecard | None = None
    fault: str | None = None  # why it is refused, or cannot be read
    good: tuple[Score, ...] = ()  # those of its scores that are good enough for text
    run: ScorecardRun | None = None  # the latest

    @property
    def is_in_use(self) -> bool:
        return bool(self.card and not self.fault)

    def summary(self, now: float) -> str:
        if self.fault:
            return f"The scorecard is refused, so Auto uses the provisional rules. {self.fault}"
        if not self.card:
            return "Auto uses the provisional rules, which are not measured."
        said = f"Auto routes by this scorecard. It expires at {moment(self.card.expires_at, now)}."
        if gaps := [each for each in RequestClass if all(each != good.request_class for good in self.good)]:
            return f"{said} No model is good enough for {' or '.join(gaps)} requests, so Auto refuses those."
        return said
