"""Handing work to workers. Each of these is also a tool of `roost mcp`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from roost.model import limits
from roost.model.operations import Operation, ToolCall
from roost.model.worker_views import Deleted, GroupState, Health, Waited, WorkerModels, WorkerPage, WorkerView
from roost.model.workers import Isolation, ParentPolicy, Permission

_NAME = range(1, 201)
_TASK = range(1, limits.TASK_CHARACTERS + 1)

WorkerId = Annotated[str, "A worker's id."]
RequestId = Annotated[str, "New for each piece of work. Repeat it with the same arguments to retry.", _NAME]
OwnerId = Annotated[str | None, "The owner id that the worker was spawned with.", _NAME]
Model = Annotated[str | None, "An agent (ID) or one of its models (ID/MODEL), as listed.", range(1, 501)]
Lease = Annotated[int, "How long the lease lasts without a heartbeat.", range(30, 3601)]


class GroupAction(StrEnum):
    HEARTBEAT = "heartbeat"
    STOP = "stop"


@dataclass(frozen=True, eq=False, repr=False)
class _OnWorker(ToolCall):
    id: WorkerId


class CheckHealth(Operation[Health], ToolCall, method="workers.health", tool="subagent_health", reads=True):
    """Say whether workers can run here, in which root, and with which tools."""


class ListModels(
    Operation[WorkerModels], ToolCall, method="workers.models", tool="subagent_models", reads=True
):
    """List the agents and models that a worker can run on."""


class SpawnWorker(Operation[WorkerView], ToolCall, method="workers.spawn", tool="subagent_spawn"):
    """Give a task to a new worker, and return at once. It sees nothing of your conversation."""

    request_id: RequestId
    task: Annotated[str, "The whole task, with all the context that it needs.", _TASK]
    owner_id: Annotated[str | None, "Unique to your conversation. Changing the worker needs it.", _NAME] = (
        None
    )
    owner_label: Annotated[str, "What the user sees the owner as.", range(201)] = ""
    model: Model = None
    title: Annotated[str, "What the user sees the worker as.", range(201)] = ""
    instructions: Annotated[str, "Rules for all of its turns.", range(30_001)] = ""
    permission: Annotated[Permission, "Writing needs the user's setting."] = Permission.READ_ONLY
    parent_policy: Annotated[ParentPolicy, "What a lease that ends does to it."] = ParentPolicy.KEEP
    lease_seconds: Lease = 120
    isolation: Annotated[Isolation, "With worktree, it works on a branch of its own."] = Isolation.NONE


class SendToWorker(Operation[WorkerView], _OnWorker, method="workers.send", tool="subagent_send"):
    """Queue a follow-up behind the worker's active turn. If its queue is held, so is this, until a resume."""

    request_id: RequestId
    message: Annotated[str, "The follow-up.", _TASK]
    owner_id: OwnerId = None


class ReadWorker(
    Operation[WorkerView], _OnWorker, method="workers.status", tool="subagent_status", reads=True
):
    """Give a worker's state, a page of one turn's output and, if asked, a page of its whole history."""

    turn_id: Annotated[str | None, "The turn whose output is wanted. Default: the last that started."] = None
    attempt: Annotated[int | None, "Of that turn, from 1. Default: the last.", range(1, 2**31)] = None
    after_message: Annotated[int, "How many messages of the history to pass over.", range(2**31)] = 0
    message_limit: Annotated[int, "How many to give.", range(21)] = 0
    output_offset: Annotated[int, "In characters.", range(2**31)] = 0
    output_limit: Annotated[int, "In characters.", range(1, 50_001)] = 12_000


class WaitForWorkers(Operation[Waited], ToolCall, method="workers.wait", tool="subagent_wait", reads=True):
    """Wait until any of the workers has stopped, and give them all with their output. Repeat on a timeout."""

    ids: Annotated[tuple[str, ...], "Workers' ids.", range(1, 21)]
    timeout_ms: Annotated[int, "A timeout cancels nothing.", range(25_001)] = 20_000


class ListWorkers(Operation[WorkerPage], ToolCall, method="workers.list", tool="subagent_list", reads=True):
    """List the project's workers, newest first."""

    owner_id: Annotated[str | None, "Only this owner's.", _NAME] = None
    offset: Annotated[int, "How many to pass over.", range(2**31)] = 0
    limit: Annotated[int, "How many to give.", range(1, 101)] = 50


class CancelWorker(Operation[WorkerView], _OnWorker, method="workers.cancel", tool="subagent_cancel"):
    """Stop a worker's turn and hold its queue. Returns once its edits and commands have settled."""

    owner_id: OwnerId = None


class ResumeWorker(Operation[WorkerView], _OnWorker, method="workers.resume", tool="subagent_resume"):
    """Have a failed, cancelled or interrupted worker go on, and then take up its held messages."""

    request_id: RequestId
    owner_id: OwnerId = None
    model: Model = None
    message: Annotated[str | None, "Further directions.", _TASK] = None
    by_user: Annotated[bool, "The user wrote the message. No tool has this argument."] = False


class CompactWorker(Operation[WorkerView], _OnWorker, method="workers.compact", tool="subagent_compact"):
    """Shorten a stopped worker's context, in the background. Its full history stays readable."""

    revision: Annotated[int, "The worker's current revision.", range(2**31)]
    owner_id: OwnerId = None
    summary: Annotated[str | None, "To stand for its history. Default: it writes one.", range(1, 100_001)] = (
        None
    )


class DiscardQueued(
    Operation[WorkerView], _OnWorker, method="workers.discard_queued", tool="subagent_discard_queued"
):
    """Keep a worker's queued and held messages from ever running. Its active turn goes on."""

    owner_id: OwnerId = None


class TendGroup(Operation[GroupState], ToolCall, method="workers.parent", tool="subagent_parent"):
    """Renew an owner's lease, or cancel all of its workers."""

    owner_id: Annotated[str, "The owner.", _NAME]
    action: Annotated[GroupAction, "What to do."]
    lease_seconds: Lease = 120


class DeleteWorker(Operation[Deleted], _OnWorker, method="workers.delete", tool="subagent_delete"):
    """Delete a stopped worker for good, with its history and request ids. Its changes to files stay."""

    owner_id: OwnerId = None
