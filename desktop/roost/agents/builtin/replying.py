"""Getting one reply: shown as it streams, and asked for again only while none of it has come."""

import asyncio
import math

from roost.agents.builtin.endpoint.terms import ModelRequest, Piece, Refusal, Reply
from roost.agents.builtin.turn import TurnState
from roost.model import limits
from roost.model.errors import Failure, RoostError
from roost.model.items import ItemKind, ItemStatus
from roost.model.reports import Heard, ItemReported, Reconnecting, Streamed

FIRST_PAUSE_SECONDS = 1.0  # it doubles


class Replying:
    def __init__(self, turn: TurnState, parent: str | None = None, *, is_shown: bool = True) -> None:
        self.said: list[str] = []  # so far
        self._turn = turn
        self._parent = parent
        self._is_shown = is_shown
        self._has_begun = False
        self._open: dict[int, tuple[str, ItemKind]] = {}  # by part

    async def to(self, request: ModelRequest) -> Reply:
        try:
            reply = await self._with_retries(request)
        except RoostError:
            # A turn may outlive its sub-agent and complete, which would mark what is open as done.
            self._close_items(ItemStatus.INTERRUPTED)
            raise
        self._close_items(ItemStatus.DONE)
        self._turn.name_model(reply.model)
        self._turn.count(reply.tokens)
        return reply

    async def _with_retries(self, request: ModelRequest) -> Reply:
        tries = 0
        while True:
            try:
                return await self._turn.place.endpoint.complete(request, self._take)
            except Refusal as refusal:
                await asyncio.sleep(self._pause_after(refusal, tries := tries + 1))

    def _pause_after(self, refusal: Refusal, tries: int) -> float:
        """Raises where there is to be no further try."""
        problem, name = refusal.problem, self._turn.place.endpoint.name
        if self._has_begun and refusal.may_pass:
            message = f"The reply of {name} was cut off. Nothing in it was carried out."
            raise Refusal(message, problem.diagnostic, Failure.SERVER) from None
        if not refusal.may_pass or tries >= limits.MODEL_TRIES:
            raise refusal
        pause = (
            FIRST_PAUSE_SECONDS * 2.0 ** (tries - 1) if refusal.retry_after is None else refusal.retry_after
        )
        if pause > limits.RETRY_SECONDS:
            message = f"{name} takes no more requests for {math.ceil(pause / 60)} minutes. Try again then."
            raise Refusal(message, problem.diagnostic, problem.failure) from None
        self._turn.report(Reconnecting(problem.message))
        return pause

    def _take(self, piece: Piece) -> None:
        turn = self._turn
        self._has_begun = True
        turn.name_model(piece.model)
        if not self._is_shown or (piece.part not in self._open and not piece.text.strip()):
            turn.report(Heard())
            return
        if piece.part not in self._open:
            key, kind = turn.new_key(), ItemKind.REASONING if piece.is_reasoning else ItemKind.MESSAGE
            self._close_items(ItemStatus.DONE, ItemKind.REASONING)
            self._open[piece.part] = key, kind
            turn.report(ItemReported(key, kind, ItemStatus.RUNNING, "", self._parent))
        turn.report(Streamed(self._open[piece.part][0], piece.text))
        if not piece.is_reasoning:
            self.said.append(piece.text)

    def _close_items(self, status: ItemStatus, only: ItemKind | None = None) -> None:
        for part, (key, kind) in list(self._open.items()):
            if only in (None, kind):
                del self._open[part]
                self._turn.report(ItemReported(key, kind, status))
