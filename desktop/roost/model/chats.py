"""Projects, chats and their turns."""

import os
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import PurePath

from roost.model.changes import Step, Undo
from roost.model.editors import EditorContext
from roost.model.errors import Problem
from roost.model.items import Attachment, Item
from roost.model.landing import Landing, LandingStage, PullRequest, PullRequestState
from roost.model.memory import DEFAULT_SWITCHES, MemoryDecision, Switches
from roost.model.permissions import Level, Rule
from roost.model.plans import ChatTask, Claim
from roost.model.workers import Worker, WorkerState
from roost.model.worktrees import ProjectCommand, Worktree

COMPACT = "/compact"


class Access(StrEnum):
    READ_ONLY = "read-only"
    WRITE = "write"


class Approve(StrEnum):
    """How one turn's approvals are answered."""

    ASK = "ask"
    ALL = "all"
    NONE = "none"


class Billing(StrEnum):
    SUBSCRIPTION = "subscription"
    KEY = "key"
    NONE = "none"  # it is scripted, and calls no model
    UNKNOWN = "unknown"


class TurnStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    INTERRUPTED = "interrupted"

    @property
    def is_open(self) -> bool:
        return self in (TurnStatus.QUEUED, TurnStatus.RUNNING)


class Activity(StrEnum):
    """What a chat is doing at this moment."""

    IDLE = "idle"
    QUEUED = "queued"
    STARTING = "starting"
    THINKING = "thinking"
    RUNNING = "running"
    NEEDS_APPROVAL = "needs-approval"
    NEEDS_ANSWER = "needs-answer"
    RECONNECTING = "reconnecting"
    STOPPING = "stopping"


class WaitReason(StrEnum):
    CHECKOUT = "checkout"  # another chat is writing there
    PARENTS = "parents"  # the chats that it waits for are still at work
    SLOT = "slot"
    MEMORY = "memory"
    QUOTA = "quota"  # what is left of it is kept for interactive work
    BLOCKED = "blocked"  # it goes no further until somebody acts


@dataclass(frozen=True)
class Wait:
    """Why a chat's next turn has not started."""

    reason: WaitReason
    text: str  # one sentence for the user
    diagnostic: str = ""


class StallReason(StrEnum):
    LIMIT = "limit"
    UNKNOWN_CAPACITY = "unknown-capacity"
    SIGN_IN = "sign-in"


@dataclass(frozen=True)
class Stall:
    """A chat's last turn failed for want of quota or a sign-in. It can go on once the user says how."""

    reason: StallReason
    agent: str
    resets_at: float | None = None
    would_pay: bool = False  # the same agent could go on at once, on paid extra usage
    is_resuming: bool = False  # by itself, at `resets_at`

    def is_shared_with(self, other: "Stall | None") -> bool:
        return other is not None and (self.reason, self.agent) == (other.reason, other.agent)


class RequestClass(StrEnum):
    SHORT = "short"
    REGULAR = "regular"
    COMPLEX = "complex"


@dataclass(frozen=True)
class Choice:
    """Who should answer. None leaves the agent to Roost, and the rest to the agent."""

    agent: str | None = None
    model: str | None = None
    effort: str | None = None
    mode: str | None = None
    options: dict[str, str] = field(default_factory=dict, hash=False)  # the agent's own controls, by id


AUTOMATIC = Choice()


@dataclass(frozen=True)
class Card:
    """A result of Roost's own, which the user sees folded and the agent gets in full."""

    title: str
    text: str
    has_failed: bool = False
    instruction: str = ""  # what the agent is to do with it


@dataclass(frozen=True)
class Prompt:
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    is_command: bool = False  # one of the agent's own commands; otherwise a leading slash is only text
    editor: EditorContext | None = None
    card: Card | None = None

    @property
    def with_card(self) -> "Prompt":
        """As an agent gets it."""
        parts = (self.text, self.card.text, self.card.instruction) if self.card else (self.text,)
        return replace(self, text="\n\n".join(filter(None, parts)), card=None)

    @property
    def is_compaction(self) -> bool:
        return self.is_command and self.text.lower().split()[:1] == [COMPACT]


@dataclass(frozen=True)
class Bookmark:
    """A place in an agent's own record of a conversation."""

    session: str
    point: str | None = None  # None is its end; anything else is opened as a fork from there


@dataclass(frozen=True)
class Tokens:
    input: int = 0  # includes the cached ones
    cached: int = 0
    output: int = 0


@dataclass(frozen=True)
class ContextUse:
    used: int
    size: int


@dataclass(frozen=True)
class Project:
    """A folder that the user has trusted."""

    folder: str
    opened_at: float
    choice: Choice = AUTOMATIC
    approved: tuple[ProjectCommand, ...] = ()
    level: Level = Level.ASK
    rules: tuple[Rule, ...] = ()
    memory: Switches = DEFAULT_SWITCHES  # of its new chats
    claims: tuple[Claim, ...] = ()  # on its plan's tasks, lapsed ones too

    @property
    def name(self) -> str:
        return folder_name(self.folder)


@dataclass(frozen=True)
class Chat:
    id: str
    title: str
    project: str
    folder: str
    created_at: float
    updated_at: float
    access: Access = Access.WRITE
    choice: Choice = AUTOMATIC
    branch: str | None = None
    status: TurnStatus = TurnStatus.COMPLETED  # of its last turn
    activity: Activity = Activity.IDLE
    always_allow: bool = False
    turn_count: int = 0  # of the turns that started
    agent: str | None = None  # who has the conversation now, whether by `choice` or by Auto
    bookmark: Bookmark | None = None  # that agent's
    parked: dict[str, Bookmark] = field(default_factory=dict, hash=False)  # those of its earlier agents
    parked_models: dict[str, str] = field(default_factory=dict, hash=False)  # as they last reported
    billing: Billing = Billing.UNKNOWN  # of the last turn that was sent
    request_class: RequestClass | None = None  # of the last one that Auto routed
    stall: Stall | None = None
    context: ContextUse | None = None
    is_renamed: bool = False  # by the user, so an agent's title no longer applies
    unread: bool = False
    pinned: bool = False
    archived: bool = False
    worktree: Worktree | None = None  # `folder` is in it
    is_task: bool = False  # it began as one
    waits_for: tuple[str, ...] = ()  # chats; they stay listed once it has started
    heard_from: tuple[str, ...] = ()  # those of them whose results it has had
    wait: Wait | None = None
    action: str = ""  # the one in flight, or the request that waits
    model: str | None = None  # as last reported
    started_at: float | None = None  # of its last turn, which ended at `updated_at`
    prompt_key: str = ""  # the same for chats that began with the same prompt
    title_suffix: str = ""  # what was added to its title, to tell it from those
    undos: tuple[Undo, ...] = ()  # the last ones that have not been taken back, oldest first
    put_back: tuple[str, ...] = ()  # the first files that an undo or a redo changed since the last prompt
    landing: Landing | None = None
    pull_request: PullRequest | None = None
    is_private: bool = False  # it lives in memory alone, and ends with Roost
    memory: Switches = DEFAULT_SWITCHES
    worker: Worker | None = None
    task: ChatTask | None = None  # of the project's plan

    @property
    def subject(self) -> str:
        """What its work is called in Git's history."""
        return self.title.removesuffix(self.title_suffix)

    @property
    def state(self) -> WorkerState:
        """Of its task, as an owner sees it."""
        stopped_as = self.worker.stopped_as if self.worker and not self.status.is_open else None
        return stopped_as or WorkerState(self.status)

    @property
    def is_unqualified(self) -> bool:
        """It has stopped, and still holds a task that is not done."""
        return bool(self.task and self.task.is_claimed and not self.status.is_open)

    @property
    def is_held(self) -> bool:
        """A worker's queue goes on only by a resume."""
        return bool(self.worker and (self.worker.stopped_as or self.state).is_resumable)

    @property
    def revision(self) -> int:
        """It grows whenever a turn starts or ends."""
        return 2 * self.turn_count - (self.status is TurnStatus.RUNNING)

    @property
    def is_resuming(self) -> bool:
        return bool(self.stall and self.stall.is_resuming)

    @property
    def next_agent(self) -> str | None:
        """Who answers next, unless Auto finds a reason to move."""
        return self.choice.agent or self.agent

    @property
    def is_landing(self) -> bool:
        return bool(self.landing and self.landing.stage.is_open)

    @property
    def is_merged(self) -> bool:
        return bool(self.pull_request and self.pull_request.state is PullRequestState.MERGED)

    @property
    def is_landed(self) -> bool:
        return self.is_merged or bool(self.landing and self.landing.stage is LandingStage.LANDED)

    @property
    def awaited(self) -> tuple[str, ...]:
        return tuple(parent for parent in self.waits_for if parent not in self.heard_from)

    @property
    def is_blocked(self) -> bool:
        return bool(self.wait and self.wait.reason is WaitReason.BLOCKED)

    @property
    def can_retry(self) -> bool:
        return self.is_blocked or self.status in (TurnStatus.FAILED, TurnStatus.INTERRUPTED)

    @property
    def home(self) -> str:
        """Its folder's counterpart in the user's own checkout."""
        return self.worktree.original(self.folder) if self.worktree else self.folder


@dataclass(frozen=True)
class Turn:
    id: str
    chat: str
    prompt: Prompt  # empty when the agent began the turn by itself
    choice: Choice
    created_at: float
    access: Access = Access.WRITE
    approve: Approve = Approve.ASK
    status: TurnStatus = TurnStatus.QUEUED
    number: int | None = None  # its place in the chat, from 0; None while the prompt is unsent
    agent_name: str = ""
    reason: str = ""  # why this agent was chosen
    request_class: RequestClass | None = None  # where Auto chose
    anyway: str | None = None  # an agent that the user let Auto use, whatever its capacity
    may_pay: bool = False  # with `anyway`: also on paid extra usage
    only_subscription: bool = False  # it was accepted for one, so no key may take it
    resumes_with: str | None = None  # its chat was to resume at this agent's reset, and still is
    was_sent: bool = False  # to its agent
    has_begun: bool = False  # the agent has replied or acted, so the prompt is never sent again unasked
    billing: Billing = Billing.UNKNOWN
    is_task: bool = False  # it takes its place in the queue, and keeps it over a restart
    skips_setup: bool = False
    step: Step | None = None  # of a turn that could write, in a Git checkout
    model: str | None = None  # only ever what the agent reported
    tokens: Tokens | None = None
    cost: float | None = None  # in US dollars, where the agent reports it
    problem: Problem | None = None
    bookmark: Bookmark | None = None
    started_at: float | None = None
    ended_at: float | None = None
    memory: tuple[MemoryDecision, ...] = ()
    memory_held: tuple[str, ...] = ()  # the versions of the records that its agent's session has been given
    request_digest: str = ""  # of an owner's arguments, to tell a retry from another use of its request id
    is_from_owner: bool = False  # a worker's owner wrote it, and not the user
    attempt_of: str | None = None  # the turn that first had this message
    is_set_aside: bool = False  # unsent, and discarded or taken up by a later attempt
    summary: str = ""  # from here on, it stands for all that came before

    @property
    def origin(self) -> str:
        return self.attempt_of or self.id

    @property
    def is_held(self) -> bool:
        return self.number is None and not self.status.is_open and not self.is_set_aside


@dataclass(frozen=True)
class Exchange:
    """A turn with its items, in order."""

    turn: Turn
    items: tuple[Item, ...]


def new_id(digits: int = 12) -> str:
    return os.urandom(digits // 2).hex()


def folder_name(folder: str) -> str:
    return PurePath(folder).name or folder


def first_line(text: str, length: int) -> str:
    """The first line that says something, cut to fit."""
    line = " ".join(text.lstrip()[: length * 4].partition("\n")[0].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
