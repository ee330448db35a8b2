"""A reviewer's comments on lines, which wait until they go to the agent together."""

import hashlib
from dataclasses import replace

from roost.model import limits
from roost.model.chats import Prompt, Turn
from roost.model.errors import RoostError
from roost.model.events import CommentsChanged
from roost.model.operations.chatting import Ask
from roost.model.operations.reviewing import ListComments, RemoveComment, SaveComment, SendComments
from roost.model.review import Comment
from roost.model.text import fenced
from roost.runtime.handlers import handles
from roost.runtime.intake import Intake
from roost.runtime.parts import Parts
from roost.store import queries
from roost.store.changes import CommentRemoved

_OPENING = "I have reviewed your changes. Please address each comment. Paths are from the repository's top."


class Comments:
    def __init__(self, parts: Parts, intake: Intake) -> None:
        self._parts = parts
        self._intake = intake

    @handles
    async def _list(self, listing: ListComments) -> list[Comment]:
        await self._parts.journal.settled()
        return await self._parts.store.read(queries.comments, self._parts.chats[listing.chat].id)

    @handles
    async def _save(self, save: SaveComment) -> None:
        comment = replace(save.comment, quote=save.comment.quote[: limits.QUOTE_CHARACTERS])
        if not comment.text.strip():
            raise RoostError("A comment cannot be empty.")
        if not 1 <= comment.first <= comment.last:
            raise RoostError(f"{comment.first}-{comment.last} is not a range of lines.")
        await self._change(comment.chat, comment)

    @handles
    async def _remove(self, remove: RemoveComment) -> None:
        await self._change(remove.chat, CommentRemoved(remove.chat, remove.comment))

    @handles
    async def _send(self, send: SendComments) -> Turn:
        if not (comments := await self._list(ListComments(send.chat))):
            raise RoostError("There are no comments to send.")
        # The same comments are the same request, so neither a double click nor a crash sends them twice.
        request = hashlib.sha256(repr(comments).encode()).hexdigest()
        prompt = Prompt("\n\n".join([_OPENING, *map(_paragraph, comments)]))
        (turn,) = await self._intake.accept(Ask(prompt, send.chat, request_id=f"comments-{request}"))
        await self._change(send.chat, *(CommentRemoved(send.chat, comment.id) for comment in comments))
        return turn

    async def _change(self, chat: str, *rows: Comment | CommentRemoved) -> None:
        changed = CommentsChanged(self._parts.chats[chat].id)
        await self._parts.journal.commit(*rows)
        self._parts.journal.announce(changed)


def _paragraph(comment: Comment) -> str:
    return f"{comment.place}\n{fenced(comment.quote)}\n{comment.text.strip()}"
