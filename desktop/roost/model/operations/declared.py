"""Every operation. Importing the modules that declare them is what fills the two tables."""

from roost.model.operations import (
    METHODS,
    TOOLS,
    accounts,
    chatting,
    delegating,
    editing,
    explaining,
    exploring,
    landing,
    parallel,
    permitting,
    planning,
    reading,
    registering,
    remembering,
    reviewing,
    scoring,
    system,
    undoing,
    writing,
)

__all__ = ["METHODS", "MODULES", "TOOLS"]

MODULES = (
    system,
    accounts,
    chatting,
    delegating,
    registering,
    parallel,
    planning,
    explaining,
    permitting,
    reviewing,
    undoing,
    landing,
    reading,
    writing,
    remembering,
    scoring,
    editing,
    exploring,
)
