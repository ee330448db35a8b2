"""What an owner is told of its workers."""

from dataclasses import dataclass

from roost.model.chats import Billing
from roost.model.workers import ParentPolicy, Permission, WorkerState


@dataclass(frozen=True)
class WorkerLine:
    id: str
    title: str
    state: WorkerState
    model: str | None  # ID or ID/MODEL; None until Auto has chosen
    permission: Permission
    owner_id: str | None
    workspace_root: str
    revision: int


@dataclass(frozen=True)
class TurnLine:
    """One message, as its latest attempt left it."""

    id: str
    state: WorkerState
    attempts: int
    is_compaction: bool
    error: str | None


@dataclass(frozen=True)
class Archive:
    """The messages from before a compaction. They can be read for as long as the worker is kept."""

    id: str
    messages: int
    created_at: float


@dataclass(frozen=True)
class TurnChanges:
    turn_id: str
    attempt: int
    files: int
    added: int
    removed: int
    paths: tuple[str, ...]  # those that the worker's own actions explain


@dataclass(frozen=True)
class WorkerMessage:
    offset: int
    role: str  # user, assistant, tool or notice
    status: str
    text: str
    is_cut: bool


@dataclass(frozen=True)
class WorkerView(WorkerLine):
    owner_label: str
    parent_policy: ParentPolicy
    busy: bool
    activity: str
    waiting_for: str | None  # in words: a place in the queue, the checkout, or the user's answer
    folder: str
    branch: str | None
    created_at: float
    updated_at: float
    turns: tuple[TurnLine, ...]
    output_turn_id: str | None
    output_attempt: int | None
    output: str
    output_offset: int
    next_output_offset: int | None  # None at the end of what there is so far
    message_count: int
    messages: tuple[WorkerMessage, ...]
    next_message: int | None
    archives: tuple[Archive, ...]
    changes: tuple[TurnChanges, ...]


@dataclass(frozen=True)
class WorkerPage:
    workers: tuple[WorkerLine, ...]
    total: int
    next_offset: int | None


@dataclass(frozen=True)
class Waited:
    workers: tuple[WorkerView, ...]
    timed_out: bool


@dataclass(frozen=True)
class GroupState:
    owner_id: str
    action: str
    workers: tuple[str, ...]  # those whose lease was renewed, or that were cancelled


@dataclass(frozen=True)
class Deleted:
    deleted: str


@dataclass(frozen=True)
class WorkerModel:
    id: str
    name: str
    billing: Billing
    is_default: bool


@dataclass(frozen=True)
class WorkerModels:
    models: tuple[WorkerModel, ...]


@dataclass(frozen=True)
class Health:
    ready: bool  # some agent can take a worker
    workspace_root: str
    tools: tuple[str, ...]  # what a worker with the most access that may be had can do
    permissions: tuple[Permission, ...]
    owner_id: str | None  # where Roost sets it
    models: tuple[WorkerModel, ...]
    version: str
