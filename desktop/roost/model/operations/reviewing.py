"""Reading what a chat has changed, and commenting on it."""

from typing import Annotated

from roost.model.changes import ChangedFile, Changes
from roost.model.chats import Turn
from roost.model.operations import Operation
from roost.model.operations.reading import ChatId
from roost.model.review import Comment, FileDiff, Outcome, WritingTurn

OneFile = Annotated[ChangedFile, "One of the files that `changes.read` gave."]


class ReadChanges(Operation[Changes], method="changes.read"):
    """Give the files that a turn, or the whole chat, has changed."""

    chat: ChatId
    number: Annotated[int | None, "The turn's number, from 0. Default: the whole chat."] = None
    is_counted: Annotated[bool, "Count each file's lines, which is what takes the time."] = True


class ListWritingTurns(Operation[list[WritingTurn]], method="changes.turns"):
    """List the turns that changed files, or still may, oldest first."""

    chat: ChatId


class ReadDiff(Operation[FileDiff], method="changes.diff"):
    """Give the changed lines of one file."""

    chat: ChatId
    file: OneFile
    is_whole: Annotated[bool, "Also give every line that did not change."] = False


class MarkViewed(Operation[None], method="changes.mark"):
    """Mark a file as viewed. The mark lapses when the file changes again."""

    chat: ChatId
    file: OneFile
    is_viewed: Annotated[bool, "False takes the mark away."] = True


class ListComments(Operation[list[Comment]], method="comments.list"):
    """List the comments that have not been sent, by file and line."""

    chat: ChatId


class SaveComment(Operation[None], method="comments.save"):
    """Add a comment on some lines, or replace the one with the same id."""

    comment: Annotated[Comment, "The comment."]


class RemoveComment(Operation[None], method="comments.remove"):
    """Remove a comment."""

    chat: ChatId
    comment: Annotated[str, "A comment's id."]


class SendComments(Operation[Turn], method="comments.send"):
    """Send a chat's comments to its agent as one message, and clear them."""

    chat: ChatId


class ReadOutcome(Operation[Outcome], method="chats.outcome"):
    """Give who did a chat's work, its time and tokens, and the final reply."""

    chat: ChatId
