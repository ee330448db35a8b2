"""Keeps the computer awake while agents work."""

from roost.runtime.parts import Parts


class Awake:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def close(self) -> None:
        pass
