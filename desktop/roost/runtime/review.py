"""Reading what a chat has changed."""

from roost.runtime.intake import Intake
from roost.runtime.parts import Parts


class Review:
    def __init__(self, parts: Parts, intake: Intake) -> None:
        self._parts = parts

    async def close(self) -> None:
        pass
