"""Reading what a chat has changed."""

from typing import Annotated

from roost.model.changes import Changes
from roost.model.operations import Operation
from roost.model.operations.reading import ChatId


class ReadChanges(Operation[Changes], method="changes.read"):
    """Give the files that a turn, or the whole chat, has changed."""

    chat: ChatId
    number: Annotated[int | None, "The turn's number, from 0. Default: the whole chat."] = None
