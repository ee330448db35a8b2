"""Leases: an owner that lets one end has its leased workers cancelled."""

import asyncio
import time
from dataclasses import replace

from roost.host.tasks import Tasks
from roost.model.chats import Chat
from roost.model.errors import Code, Problem
from roost.model.events import Event
from roost.runtime.parts import Parts
from roost.runtime.scheduler import Scheduler

_EXPIRED = Problem("Its owner did not renew its lease, so this worker was cancelled.", code=Code.CANCELLED)


class Leases:
    """On the loop's clock, which stands still while the computer, and so the owner, sleeps."""

    def __init__(self, parts: Parts, scheduler: Scheduler) -> None:
        self._chats = parts.chats
        self._scheduler = scheduler
        self._timers: dict[str, asyncio.TimerHandle] = {}  # by worker
        self._tasks = Tasks()
        self._unsubscribe = parts.journal.subscribe(self._on_event)

    def renew(self, project: str, owner: str, seconds: int | None = None) -> tuple[str, ...]:
        """Gives the workers that it covers. Without `seconds`, each gets as long as it had."""
        covered = self._leased(project, owner)
        for chat in covered:
            assert chat.worker
            lasts = seconds or chat.worker.lease_seconds
            worker = replace(chat.worker, lease_seconds=lasts, lease_ends_at=time.time() + lasts)
            self._chats.update(chat.id, worker=worker)
            self._drop(chat.id)
            self._timers[chat.id] = asyncio.get_running_loop().call_later(lasts, self._expire, project, owner)
        return tuple(chat.id for chat in covered)

    async def close(self) -> None:
        self._unsubscribe()
        for worker in tuple(self._timers):
            self._drop(worker)
        await self._tasks.close()

    def _leased(self, project: str, owner: str) -> list[Chat]:
        return [
            chat for chat in self._chats.busy_workers(project, owner) if chat.worker and chat.worker.is_leased
        ]

    def _expire(self, project: str, owner: str) -> None:
        group = [chat.id for chat in self._leased(project, owner) if chat.id in self._timers]
        for worker in group:
            self._drop(worker)
        self._tasks.start(self._scheduler.stop_all(group, _EXPIRED))

    def _on_event(self, event: Event) -> None:
        # What the user later sends a stopped worker is no longer its owner's to answer for.
        if isinstance(event, Chat) and not (event.id in self._chats and self._chats[event.id].status.is_open):
            self._drop(event.id)

    def _drop(self, worker: str) -> None:
        if timer := self._timers.pop(worker, None):
            timer.cancel()
