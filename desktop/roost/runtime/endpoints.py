"""Setting up the built-in agent: its endpoints, their keys and their models."""

from roost.runtime.parts import Parts


class Endpoints:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
