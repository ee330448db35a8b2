"""Why a turn may not start yet."""

from collections.abc import Iterable

import psutil

from roost.model import limits
from roost.model.chats import Access, Turn, Wait, WaitReason
from roost.runtime.parts import Parts


def want_of_room(parts: Parts, turn: Turn, running: Iterable[Turn]) -> Wait | None:
    if turn.access is Access.WRITE and (obstacle := parts.writers.obstacle(turn.chat, may_borrow=True)):
        return Wait(WaitReason.CHECKOUT, obstacle)
    if not turn.is_task:
        return None
    places, floor = parts.preferences.current.tasks_at_once, parts.preferences.current.free_memory_mib
    if _places_taken(parts, turn, list(running)) >= places:
        return Wait(WaitReason.SLOT, f"Waits for a free place: the queue runs {places} at once.")
    if psutil.virtual_memory().available < floor * limits.MIB:
        said = f"Waits for memory: less than {floor} MiB is available. The limit is in Settings."
        return Wait(WaitReason.MEMORY, said)
    return None


def _places_taken(parts: Parts, turn: Turn, running: list[Turn]) -> int:
    """A parent lends its place to its workers, or a full queue could wait for itself for ever."""
    workers = (parts.chats[each.chat].worker for each in (turn, *running) if each.is_task)
    lenders = {worker.parent for worker in workers if worker}
    return sum(other.is_task and other.chat not in lenders for other in running)
