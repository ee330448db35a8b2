"""Committing a chat's work, and bringing its worktree up to date."""

from roost.runtime.intake import Intake
from roost.runtime.parts import Parts


class Committing:
    def __init__(self, parts: Parts, intake: Intake) -> None:
        self._parts = parts
