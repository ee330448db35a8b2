"""The `run` commands of worktrees."""

from roost.runtime.parts import Parts


class Runs:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def close(self) -> None:
        pass

    async def stop(self, chat: str) -> None:
        pass
