"""The Git state that the canvas shows."""

from roost.runtime.parts import Parts


class Repositories:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
