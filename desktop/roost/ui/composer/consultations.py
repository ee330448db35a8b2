"""Runs the commands of the plan and the graph, and sends each card to the chat that it was typed in."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from roost.model.chats import Card, Prompt, Turn
from roost.model.errors import Problem, RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.planning import Consult, ReadBoard, Topic
from roost.model.plans import TaskStatus
from roost.ui.composer.draft import Draft
from roost.ui.composer.topics import RUN_THE_CHECKS
from roost.ui.open_chat import OpenChat


@dataclass(eq=False)
class Consultation:
    """It lasts until its card is in the chat. The user may be elsewhere by then."""

    call: Consult
    ask: Ask  # as it would have been sent when it was typed
    draft: str | None  # the key of the draft that it was typed in; None for a click
    wants_worktree: bool
    card: Card | None = None
    problem: Problem | None = None  # why no agent has the card

    @property
    def text(self) -> str:
        return f"/{self.call.topic} {self.call.argument}".strip()

    @property
    def place(self) -> str | None:
        return self.ask.chat or self.ask.folder


class Consultations(QObject):
    changed = Signal()

    def __init__(
        self,
        composer: QWidget,
        current: OpenChat,
        draft: Draft,
        send_here: Callable[[Prompt], Awaitable[Turn | None]],
        sending: asyncio.Lock,
    ) -> None:
        super().__init__(composer)
        self._composer, self._current, self._link, self._draft = composer, current, current.link, draft
        self._send_here, self._sending = send_here, sending
        self._all: list[Consultation] = []
        current.switched.connect(self.changed)

    @property
    def in_view(self) -> list[Consultation]:
        return [each for each in self._all if each.place == (self._current.id or self._current.folder)]

    def start(self, new: Consultation) -> None:
        if not new.ask.folder:
            raise RoostError("Choose a project first.")
        twins = [each for each in self._all if (each.place, each.text) == (new.place, new.text)]
        if any(not each.problem for each in twins):
            raise RoostError(f"/{new.call.topic} is still running.")
        self._all = [*(each for each in self._all if each not in twins), new]
        self.changed.emit()
        self._link.do(self._see_through(new))

    def move_into(self, chat: str, folder: str | None) -> None:
        """The new chat that some were typed in has begun."""
        for each in self._all:
            if each.place == folder:
                each.ask = replace(each.ask, chat=chat)
        self.changed.emit()

    def send_again(self, kept: Consultation) -> None:
        if kept.problem:
            kept.problem = None
            self.changed.emit()
            self._link.do(self._deliver(kept))

    def drop(self, consultation: Consultation) -> None:
        self._all = [each for each in self._all if each is not consultation]
        self.changed.emit()

    async def _see_through(self, one: Consultation) -> None:
        call = replace(one.call, chat=one.ask.chat, folder=one.ask.folder, private=one.ask.private)
        try:
            if call.topic not in RUN_THE_CHECKS or await self._is_approved(call):
                one.card = await self._link.run(call)
        except RoostError:
            await self._give_back(one)
            raise
        await (self._deliver(one) if one.card else self._give_back(one))

    async def _is_approved(self, call: Consult) -> bool:
        from roost.ui.board.actions import approve_check

        chat = self._link.chats.get(call.chat or "")
        board = await self._link.run(ReadBoard(chat.project if chat else call.folder or ""))
        if not board.plan:
            return True  # the command itself says so
        named = call.argument or (chat.task.id if chat and chat.task else "")
        # Without a name, /done means the task in progress, and /check runs no command.
        running = (each for each in board.plan.work if each.status is TaskStatus.IN_PROGRESS)
        meant = [board.plan.task(named)] if named else list(running) * (call.topic is Topic.DONE)
        if len(meant) != 1 or not meant[0]:
            return True
        return await approve_check(self._composer, self._link, board, meant[0])

    async def _give_back(self, one: Consultation) -> None:
        self.drop(one)
        if not one.draft or (one.ask.chat and one.ask.chat not in self._link.chats):
            return
        async with self._sending:  # until the sender has forgotten the text
            key = one.draft if self._current.is_quick else one.ask.chat or one.draft
            await self._draft.give_back(key, one.text)

    async def _deliver(self, one: Consultation) -> None:
        """The command has had its effect, so a card that cannot be sent stays in view."""
        try:
            async with self._sending:
                turn = await self._send(one, Prompt(one.text, card=one.card))
        except RoostError as error:
            one.problem = error.problem
        else:
            one.problem = None if turn else Problem("This chat has not started.")
        if one.problem:
            self.changed.emit()
        else:
            self.drop(one)

    async def _send(self, one: Consultation, prompt: Prompt) -> Turn | None:
        if one in self.in_view:
            return await self._send_here(prompt)
        if one.ask.chat:
            return await self._link.run(Ask(prompt, one.ask.chat, steer=one.ask.steer))
        if one.wants_worktree:  # which takes a dialog
            return None
        turn = await self._link.run(replace(one.ask, prompt=prompt))
        self.move_into(turn.chat, one.ask.folder)
        return turn
