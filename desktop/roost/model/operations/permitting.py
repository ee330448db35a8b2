"""Operations on what a project lets agents do unasked."""

from typing import Annotated

from roost.model.operations import Operation
from roost.model.permissions import Level, Rule

ProjectFolder = Annotated[str, "A trusted project's folder."]


class SetLevel(Operation[None], method="projects.set_level"):
    """Set how much a project accepts unasked. What waits and is now covered is allowed."""

    folder: ProjectFolder
    level: Annotated[Level, "`ask`, `edits` or `sandboxed`."]


class AddRule(Operation[Rule], method="rules.add"):
    """Always allow a command in a project, for every agent and worktree. That covers what waits."""

    folder: ProjectFolder
    command: Annotated[str, "One simple command. Ending it with `...` is the same as `prefix`."]
    prefix: Annotated[bool, "Also allow it with any further words."] = False


class RevokeRule(Operation[None], method="rules.revoke"):
    """Remove a rule."""

    folder: ProjectFolder
    rule: Annotated[Rule, "One of the project's `rules`."]
