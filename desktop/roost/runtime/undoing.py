"""Taking back changes to files."""

from roost.runtime.parts import Parts


class Undoing:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
