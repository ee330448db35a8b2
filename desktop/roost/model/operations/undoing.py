"""Taking back changes to files."""

from typing import Annotated

from roost.model.changes import Hunk, Undo, UndoPlan
from roost.model.operations import Operation
from roost.model.operations.reading import ChatId

Number = Annotated[int | None, "The turn's number, from 0. Default: the last one that could write."]
Onwards = Annotated[bool, "Also every later turn."]
OnePath = Annotated[str | None, "Only this file, from the checkout's top."]
OneHunk = Annotated[Hunk | None, "Only this hunk of that file."]


class PlanUndo(Operation[UndoPlan], method="undo.plan"):
    """Give what an undo would change, or the reason why it would be refused."""

    chat: ChatId
    number: Number = None
    onwards: Onwards = False
    path: OnePath = None
    hunk: OneHunk = None


class UndoChanges(Operation[Undo], method="undo.apply"):
    """Take back a turn's changes to files, all or nothing. No later edit is overwritten."""

    chat: ChatId
    number: Number = None
    onwards: Onwards = False
    path: OnePath = None
    hunk: OneHunk = None
    confirmed: Annotated[tuple[str, ...], "The possibly-yours paths that may be undone."] = ()
    kept: Annotated[tuple[str, ...], "Paths to leave as they are."] = ()


class Redo(Operation[UndoPlan], method="undo.redo"):
    """Take back an undo, by the same rules."""

    chat: ChatId
    undo: Annotated[str | None, "One of the chat's `undos`. Default: the last."] = None
