"""The landing queue."""

from roost.runtime.intake import Intake
from roost.runtime.parts import Parts


class Landings:
    def __init__(self, parts: Parts, intake: Intake) -> None:
        self._parts = parts

    async def start(self) -> None:
        pass

    async def close(self) -> None:
        pass
