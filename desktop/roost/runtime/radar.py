"""Conflicts among worktrees."""

from roost.runtime.parts import Parts


class Radar:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def close(self) -> None:
        pass
