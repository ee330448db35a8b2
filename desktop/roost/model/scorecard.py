"""Evidence about models, from the user's own tasks."""

from dataclasses import dataclass
from enum import StrEnum

from roost.model.chats import RequestClass

FORMAT = 1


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


@dataclass(frozen=True)
class Scorecard:
    format: int
    made_at: float
    expires_at: float
    scores: tuple[Score, ...]
    unfinished: str = ""  # why its run lacks some trials
