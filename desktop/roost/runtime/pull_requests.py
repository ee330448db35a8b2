"""Pull requests, through `gh`."""

from roost.runtime.parts import Parts


class PullRequests:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def close(self) -> None:
        pass
