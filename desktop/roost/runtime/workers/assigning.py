"""Giving workers work: a spawn, a follow-up, a resume or a compaction."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import replace

import msgspec

from roost.model import limits
from roost.model.chats import COMPACT, Access, Chat, Choice, Prompt
from roost.model.errors import Code, RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.delegating import CompactWorker, ResumeWorker, SendToWorker, SpawnWorker
from roost.model.worker_views import WorkerView
from roost.model.workers import CHAT_OWNER, Isolation, ParentPolicy, Permission, Worker
from roost.model.worktrees import NewWorktree
from roost.runtime.handlers import handles
from roost.runtime.intake import Assignment, Intake
from roost.runtime.parts import Parts
from roost.runtime.workers.attempts import left_to_do
from roost.runtime.workers.catalog import Catalog
from roost.runtime.workers.leases import Leases
from roost.runtime.workers.scope import Scope, Scopes, check_depth
from roost.runtime.workers.views import Views
from roost.store import histories, queries

Keyed = SpawnWorker | SendToWorker | ResumeWorker


class Assigning:
    def __init__(
        self, parts: Parts, intake: Intake, scopes: Scopes, catalog: Catalog, leases: Leases, views: Views
    ) -> None:
        self._parts = parts
        self._intake = intake
        self._scopes = scopes
        self._catalog = catalog
        self._leases = leases
        self._views = views
        # Or two calls could both find a request id unused, or the last place free.
        self._in_turn = asyncio.Lock()

    @handles
    async def _spawn(self, call: SpawnWorker) -> WorkerView:
        scope = await self._scopes.of(call)
        return await self._once(call, scope, lambda: self._spawning(call, scope))

    @handles
    async def _send(self, call: SendToWorker) -> WorkerView:
        scope = await self._scopes.of(call)
        return await self._once(call, scope, lambda: self._sending(call, scope))

    @handles
    async def _resume(self, call: ResumeWorker) -> WorkerView:
        scope = await self._scopes.of(call)
        return await self._once(call, scope, lambda: self._resuming(call, scope))

    @handles
    async def _compact(self, call: CompactWorker) -> WorkerView:
        scope = await self._scopes.of(call)
        async with self._in_turn:
            chat = require_stopped(self._scopes.own_worker(scope, call.id, call.owner_id))
            if call.revision != chat.revision:
                said = f"This worker is at revision {chat.revision}, not {call.revision}. Read it again."
                raise RoostError(said, code=Code.STALE_REVISION)
            if not chat.agent:
                raise RoostError("This worker has no history to compact yet.", code=Code.INVALID_STATE)
            prompt = Prompt(f"{COMPACT} {call.summary or ''}".strip(), is_command=True)
            await self._intake.accept(Ask(prompt, chat.id, read_only=True))
        return await self._views.of(chat.id)

    async def _once(
        self, call: Keyed, scope: Scope, plan: Callable[[], Awaitable[list[Assignment]]]
    ) -> WorkerView:
        """A retry gets the first call's worker, whatever has changed since."""
        owner = scope.owner(call.owner_id)
        key = _digest(scope.project, owner, call.request_id)
        # Only a spawn's root is part of what it asks for.
        root = scope.root if isinstance(call, SpawnWorker) else ""
        digest = _digest(call.method, replace(call, workspace_root=root, caller=None, owner_id=None))
        async with self._in_turn:
            if not (turn := await self._parts.store.run(queries.turn_of_request, key)):
                first, *others = await plan()
                first = replace(first, ask=replace(first.ask, request_id=key), digest=digest)
                turn, *_ = await self._intake.assign(first, *others)
            elif turn.request_digest != digest:
                said = "That requestId was used with other arguments. New work needs a new one."
                raise RoostError(said, code=Code.REQUEST_CONFLICT)
            self._leases.renew(scope.project, owner)
        return await self._views.of(turn.chat)

    async def _spawning(self, call: SpawnWorker, scope: Scope) -> list[Assignment]:
        owner, is_isolated = scope.owner(call.owner_id), call.isolation is Isolation.WORKTREE
        if owner.startswith(CHAT_OWNER) and not scope.parent:
            said = f"An ownerId that begins with {CHAT_OWNER} is kept for Roost's own chats."
            raise RoostError(said, code=Code.INVALID_ARGUMENTS)
        if call.parent_policy is ParentPolicy.CANCEL_ON_EXPIRY and not owner:
            raise RoostError("A lease needs an ownerId to renew it.", code=Code.INVALID_ARGUMENTS)
        if call.permission is Permission.WRITE:
            scope.require_writing(None if is_isolated else scope.root)
        check_depth(scope)
        self._check_room(scope, owner)
        if len(self._parts.chats.workers.of(scope.project)) >= limits.STORED_WORKERS:
            said = f"This project keeps {limits.STORED_WORKERS:,} workers already. Delete some."
            raise RoostError(said, code=Code.LIMIT)
        ask = Ask(
            Prompt(call.task),
            folder=scope.root,
            choice=await self._catalog.choice(call.model or scope.settings.worker_model),
            read_only=call.permission is Permission.READ_ONLY,
            approve=scope.approve,
            worktree=NewWorktree() if is_isolated else None,
            as_task=True,
        )
        label = scope.parent.title if scope.parent else call.owner_label.strip()
        worker = Worker(
            scope.root, owner, label, scope.depth, call.instructions, call.parent_policy, call.lease_seconds
        )
        return [Assignment(ask, worker, call.title, is_from_owner=True)]

    async def _sending(self, call: SendToWorker, scope: Scope) -> list[Assignment]:
        chat = self._to_go_on(call, scope)
        if len(await self._parts.store.read(queries.unsent, chat.id)) >= limits.QUEUED_MESSAGES:
            said = f"{limits.QUEUED_MESSAGES} messages already wait for this worker."
            raise RoostError(said, code=Code.LIMIT if chat.is_held else Code.BUSY)
        return [Assignment(_ask(scope, chat, Prompt(call.message)), yields_to_hold=True, is_from_owner=True)]

    async def _resuming(self, call: ResumeWorker, scope: Scope) -> list[Assignment]:
        choice = await self._catalog.choice(call.model) if call.model else None
        chat = require_stopped(self._to_go_on(call, scope))
        await self._parts.journal.settled()
        assignments = [
            Assignment(_ask(scope, chat, prompt, choice), takes_up=turn)
            for turn, prompt in left_to_do(await self._parts.store.read(histories.turns, chat.id))
        ]
        if not assignments and call.message and chat.state.is_resumable:  # all that it had was discarded
            return [
                Assignment(_ask(scope, chat, Prompt(call.message), choice), is_from_owner=not call.by_user)
            ]
        if not assignments:
            advice = "Give a message." if chat.state.is_resumable else "Use subagent_send for a follow-up."
            raise RoostError(f"This worker has nothing to resume. {advice}", code=Code.INVALID_STATE)
        if call.message:
            ask = assignments[0].ask
            prompt = replace(ask.prompt, text=f"{ask.prompt.text}\n\nFurther directions:\n\n{call.message}")
            assignments[0] = replace(assignments[0], ask=replace(ask, prompt=prompt))
        return assignments

    def _to_go_on(self, call: SendToWorker | ResumeWorker, scope: Scope) -> Chat:
        chat = self._scopes.own_worker(scope, call.id, call.owner_id)
        if chat.access is Access.WRITE:
            scope.require_writing(None)
        if not chat.status.is_open:
            self._check_room(scope, scope.owner(call.owner_id))
        return chat

    def _check_room(self, scope: Scope, owner: str) -> None:
        if len(self._parts.chats.busy_workers(scope.project, owner)) >= limits.BUSY_WORKERS:
            said = f"This owner has {limits.BUSY_WORKERS} busy workers already. Wait for one to stop."
            raise RoostError(said, code=Code.BUSY)


def require_stopped(chat: Chat) -> Chat:
    if chat.status.is_open:
        raise RoostError("This worker is busy. Wait for it, or cancel it, first.", code=Code.BUSY)
    return chat


def _ask(scope: Scope, chat: Chat, prompt: Prompt, choice: Choice | None = None) -> Ask:
    return Ask(prompt, chat.id, choice=choice, approve=scope.approve, as_task=True)


def _digest(*values: object) -> str:
    """Defaults are left out, so that an argument added by an update spoils no retry."""
    plain = [_given(each) if isinstance(each, Keyed) else each for each in values]
    return hashlib.sha256(msgspec.json.encode(plain, order="sorted")).hexdigest()


def _given(call: Keyed) -> dict[str, object]:
    return {name: value for name, value in vars(call).items() if value != getattr(type(call), name, ...)}
