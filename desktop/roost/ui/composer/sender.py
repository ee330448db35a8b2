"""Sends a prompt: what was typed, or one that came from outside the window."""

import asyncio
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from roost.model.chats import Prompt, Turn
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.parallel import FindRival
from roost.model.operations.planning import Consult, Topic
from roost.ui.composer.consultations import Consultation, Consultations
from roost.ui.composer.draft import Draft
from roost.ui.composer.editor_context import EditorContextBar
from roost.ui.composer.slash import Slash, as_typed
from roost.ui.open_chat import OpenChat


class Sender(QObject):
    accepted = Signal()
    sent = Signal()

    def __init__(
        self, composer: QWidget, current: OpenChat, draft: Draft, slash: Slash, ambient: EditorContextBar
    ) -> None:
        super().__init__(composer)
        self._composer, self._current, self._link = composer, current, current.link
        self._draft, self._slash, self._ambient = draft, slash, ambient
        self._sending: asyncio.Task[None] | None = None
        self._one_at_a_time = asyncio.Lock()  # or a message and a card could each start the new chat
        self.consultations = Consultations(composer, current, draft, self._send_card, self._one_at_a_time)

    @property
    def is_sending(self) -> bool:
        return bool(self._sending and not self._sending.done())

    def submit(self) -> None:
        if not self.is_sending:
            self._sending = self._link.do(self._send_draft())

    def consult(self, topic: Topic) -> None:
        """From a click, so the draft stays as it is."""

        async def start(consultation: Consultation) -> None:
            self.consultations.start(consultation)
            self.accepted.emit()

        ask = self._asking(Prompt())
        self._link.do(start(Consultation(Consult(topic), ask, None, self._current.wants_worktree)))

    def take(self, prompt: Prompt, at_once: bool) -> None:
        """The draft keeps what was typed, and gains this prompt unless it was sent."""
        self._link.do(self._send_given(self._asking(prompt)) if at_once else self._add(prompt))

    async def _add(self, prompt: Prompt) -> None:
        await self._draft.settled()
        self._draft.put_last(replace(prompt, text=as_typed(prompt)))

    async def _send_given(self, ask: Ask) -> None:
        turn = None
        try:
            turn = await self._ask(ask)
        finally:
            if not turn:
                await self._add(ask.prompt)
        if turn:
            self._current.show(self._link.chats[turn.chat])
            self.accepted.emit()
            self.sent.emit()

    async def _send_card(self, prompt: Prompt) -> Turn | None:
        ask, key = self._asking(prompt), self._current.key
        if turn := await self._ask(ask):
            self._enter(ask, turn, key)
            if turn.chat == self._current.id:
                self.sent.emit()
            if not ask.chat and key != self._current.key:
                await self._draft.forget_sent(key)
        return turn

    def _enter(self, ask: Ask, turn: Turn, key: str) -> None:
        """Shows the chat if this turn began it, unless the user has gone elsewhere."""
        if ask.chat:
            return
        self.consultations.move_into(turn.chat, ask.folder)
        if key == self._current.key:
            following = self._draft.prompt  # typed while the new chat took to appear
            self._draft.clear()
            self._current.show_started(self._link.chats[turn.chat])
            self._draft.put_first(following)

    async def _send_draft(self) -> None:
        async with self._one_at_a_time:
            await self._send_typed()

    async def _send_typed(self) -> None:
        draft, current = self._draft, self._current
        await draft.settled()
        typed, key = draft.prompt, current.key
        if not typed.text.strip() and not typed.attachments:
            return
        ask, wants_worktree = self._asking(typed), current.wants_worktree
        draft.set_aside()
        try:
            resolved = await self._slash.resolve(replace(typed, text=typed.text.strip("\n").rstrip()))
            if isinstance(resolved, Consult):
                self.consultations.start(Consultation(resolved, ask, key, wants_worktree))
            if isinstance(resolved, Prompt):
                resolved = replace(resolved, editor=self._ambient.context)
            turn = await self._ask(replace(ask, prompt=resolved)) if isinstance(resolved, Prompt) else None
        except RoostError:
            if key == current.key:
                draft.put_first(typed)
            raise
        if not turn and isinstance(resolved, Prompt):  # the proposal was cancelled
            if key == current.key:
                draft.put_first(typed)
            return
        if not turn:
            draft.put_first(Prompt(attachments=typed.attachments))
        else:
            self._enter(ask, turn, key)
        self.accepted.emit()
        if turn:
            self._ambient.offer_again(key)
            self.sent.emit()
        await draft.forget_sent(key)
        if callable(resolved):
            self._link.do(resolved())

    def _asking(self, prompt: Prompt) -> Ask:
        current = self._current
        ask = Ask(prompt, current.id, current.folder, current.choice, current.is_read_only)
        # A worker's follow-up gets a turn of its own, so that its owner's turn answers only its owner.
        return replace(ask, steer=not current.is_worker, private=current.is_private)

    async def _ask(self, ask: Ask) -> Turn | None:
        if not ask.folder:
            raise RoostError("Choose a project first.")
        project, is_wanted = self._current.project, self._current.wants_worktree
        may_collide = not (ask.chat or ask.read_only or ask.private or is_wanted)
        rival = await self._link.run(FindRival(ask.folder)) if may_collide else None
        if not is_wanted and not rival:
            return await self._link.run(ask)
        from roost.ui.parallel.proposal import propose_worktree

        return await propose_worktree(self._composer, self._link, project, ask.folder, ask, rival)
