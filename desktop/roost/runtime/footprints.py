"""The memory of chats' processes."""

from roost.runtime.parts import Parts
from roost.runtime.scheduler import Scheduler


class Footprints:
    def __init__(self, parts: Parts, scheduler: Scheduler) -> None:
        self._parts = parts
