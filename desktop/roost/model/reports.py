"""What an adapter tells the runtime. Keys are the adapter's own, and unique within a turn."""

from dataclasses import dataclass
from enum import StrEnum

from roost.model.agents import Probe, Standing
from roost.model.chats import Bookmark, ContextUse, Tokens, TurnStatus
from roost.model.decisions import Request
from roost.model.errors import Problem
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus, PlanStep
from roost.model.usage import Usage


@dataclass(frozen=True)
class SessionSaved:
    """The agent now keeps this conversation under this id, so it can be resumed."""

    session: str


class Restoration(StrEnum):
    LOADED = "loaded"  # the agent replayed its history
    RESUMED = "resumed"  # it says that it has the history, and replayed none
    NONE = "none"  # it begins with nothing, so the runtime gives it a summary


@dataclass(frozen=True)
class Reopened:
    """What became of the bookmark, said before `open` returns by an agent whose ways of resuming differ."""

    restoration: Restoration


@dataclass(frozen=True)
class Described:
    """The agent's catalog as this session knows it. It may come at any time."""

    probe: Probe


@dataclass(frozen=True)
class SignedIn:
    """Who this session bills, said before `open` returns by an agent that can have a subscription."""

    standing: Standing


@dataclass(frozen=True)
class Titled:
    title: str


@dataclass(frozen=True)
class BackgroundWork:
    """Whether something that outlives a turn is running, which closing the session would end."""

    is_running: bool


@dataclass(frozen=True)
class SessionLost:
    """The session is unusable. A turn that was open fails with this problem, in place of TurnEnded."""

    problem: Problem


@dataclass(frozen=True)
class TurnBegan:
    """The agent began a turn that nobody sent, for example when a background command finished."""


@dataclass(frozen=True)
class TurnEnded:
    """The runtime closes whatever items and requests are still open."""

    status: TurnStatus
    problem: Problem | None = None
    bookmark: Bookmark | None = None  # keeps the conversation up to and including this turn


@dataclass(frozen=True)
class ItemReported:
    """Creates an item, or updates the one with this key. None leaves a field as it was."""

    key: str
    kind: ItemKind
    status: ItemStatus
    text: str | None = None
    parent: str | None = None
    action: ActionKind | None = None
    paths: tuple[str, ...] | None = None
    steps: tuple[PlanStep, ...] | None = None
    detail: Detail | None = None  # its empty fields also stay as they were


@dataclass(frozen=True)
class Streamed:
    """More text of a reported message or reasoning, or more output of a reported action."""

    key: str
    text: str


@dataclass(frozen=True)
class Asked:
    key: str
    request: Request
    item: str | None = None  # the key of the action that waits for the answer


@dataclass(frozen=True)
class Withdrawn:
    key: str


@dataclass(frozen=True)
class Taken:
    """The agent has taken up a prompt with this text. A steered one is otherwise held if the turn is cut."""

    text: str


@dataclass(frozen=True)
class ModelReported:
    model: str


@dataclass(frozen=True)
class UsageReported:
    tokens: Tokens | None = None  # of this turn so far
    context: ContextUse | None = None
    cost: float | None = None  # of this turn so far, in US dollars


@dataclass(frozen=True)
class WindowsReported:
    """Of the agent's account. It may come at any time."""

    usage: Usage


@dataclass(frozen=True)
class Reconnecting:
    """The agent cannot reach its model and is trying again. Any progress clears this."""

    reason: str


@dataclass(frozen=True)
class Heard:
    """The agent said something of no other interest, which still breaks its silence."""


Report = (
    SessionSaved
    | Reopened
    | Described
    | SignedIn
    | Titled
    | BackgroundWork
    | SessionLost
    | TurnBegan
    | TurnEnded
    | ItemReported
    | Streamed
    | Asked
    | Withdrawn
    | Taken
    | ModelReported
    | UsageReported
    | WindowsReported
    | Reconnecting
    | Heard
)
