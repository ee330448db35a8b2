"""Stopping workers, and clearing away what they had."""

from roost.model.operations.chatting import DeleteChat
from roost.model.operations.delegating import (
    CancelWorker,
    DeleteWorker,
    DiscardQueued,
    GroupAction,
    TendGroup,
)
from roost.model.worker_views import Deleted, GroupState, WorkerView
from roost.runtime.deletion import Deletion
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.scheduler import Scheduler
from roost.runtime.workers.assigning import require_stopped
from roost.runtime.workers.leases import Leases
from roost.runtime.workers.scope import Scopes
from roost.runtime.workers.views import Views


class Tending:
    def __init__(
        self,
        parts: Parts,
        scheduler: Scheduler,
        deletion: Deletion,
        scopes: Scopes,
        leases: Leases,
        views: Views,
    ) -> None:
        self._parts = parts
        self._scheduler = scheduler
        self._deletion = deletion
        self._scopes = scopes
        self._leases = leases
        self._views = views

    @handles
    async def _cancel(self, call: CancelWorker) -> WorkerView:
        chat = self._scopes.own_worker(await self._scopes.of(call), call.id, call.owner_id)
        await self._scheduler.stop_all([chat.id])
        return await self._views.of(chat.id)

    @handles
    async def _discard(self, call: DiscardQueued) -> WorkerView:
        chat = self._scopes.own_worker(await self._scopes.of(call), call.id, call.owner_id)
        await self._scheduler.discard_all(chat.id)
        return await self._views.of(chat.id)

    @handles
    async def _tend(self, call: TendGroup) -> GroupState:
        scope = await self._scopes.of(call)
        owner = scope.owner(call.owner_id)
        if call.action is GroupAction.HEARTBEAT:
            return GroupState(
                owner, call.action, self._leases.renew(scope.project, owner, call.lease_seconds)
            )
        chats = self._parts.chats
        group = (chats[each] for each in chats.workers.of(scope.project, owner))
        # One that is due to resume at a limit's reset would otherwise go on after its group was stopped.
        busy = tuple(chat.id for chat in group if chat.status.is_open or chat.is_resuming)
        await self._scheduler.stop_all(busy)
        return GroupState(owner, call.action, busy)

    @handles
    async def _delete(self, call: DeleteWorker) -> Deleted:
        chat = require_stopped(self._scopes.own_worker(await self._scopes.of(call), call.id, call.owner_id))
        await self._deletion.delete(DeleteChat(chat.id))
        return Deleted(chat.id)
