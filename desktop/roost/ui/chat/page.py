"""The chat page: a header, the transcript, whatever waits for the user, and the composer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from roost.model.operations.reading import ListPrompts, Match
from roost.ui.board.watch import PlanWatch
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.consulted import Consulted
from roost.ui.chat.decisions import WaitingDecisions
from roost.ui.chat.empty import EmptyChat
from roost.ui.chat.find import FindBar
from roost.ui.chat.header import ChatHeader
from roost.ui.chat.plan_bar import PlanBar
from roost.ui.chat.reading import ChatTranscript
from roost.ui.chat.stall import StallNotice
from roost.ui.chat.standing import StandingNotices
from roost.ui.chat.unsent import UnsentMessages
from roost.ui.composer.composer import Composer
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.card import GLOW
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import Growing, TabbedInOrder, centred, column, holding
from roost.ui.workers.bars import OwnerBar, WorkersBar


class ChatPage(TabbedInOrder):
    def __init__(self, current: OpenChat, actions: ChatActions, plans: PlanWatch) -> None:
        super().__init__()
        self._current, self._link, self._picker = current, current.link, actions.picker
        bars = (OwnerBar(current, actions), WorkersBar(current, actions))
        self.transcript = ChatTranscript(current, actions)
        self.composer = Composer(current, actions, self)
        commands = PlanBar(
            current, plans, self.composer.sending.consultations, self.composer.slash.choose_topic
        )
        self.find_bar = FindBar(current, self.transcript, self.composer)
        self.decisions = WaitingDecisions(current, self.composer)
        self._empty = EmptyChat(current, self.composer.take_back, actions.picker)
        self._middle = QStackedWidget()
        self._middle.addWidget(self.transcript)
        self._middle.addWidget(self._empty)
        self._header = ChatHeader(current, actions, self.show_prompts, self.find_bar.open)
        waiting = (
            StandingNotices(current, actions),
            StallNotice(current),
            UnsentMessages(current, actions.workers, self.composer.take_back),
            Consulted(current, self.composer.sending.consultations),
            self.decisions,
        )
        above = column(*waiting, spacing=6, margins=(GLOW, 0, GLOW, 0))
        bottom = centred(holding(column(above, self.composer, spacing=6, margins=(0, 4, 0, 15))), GLOW)
        self.setLayout(
            column(self._header, commands, *bars, self.find_bar, Growing(self._middle), bottom, spacing=0)
        )
        current.changed.connect(self._show_middle)
        self.composer.sending.sent.connect(self.transcript.jump_to_latest)
        actions.navigator.prompt_given.connect(self.composer.sending.take)
        actions.took_back.connect(self.composer.take_back)

    def show_prompts(self) -> None:
        async def show() -> None:
            prompts = await self._link.run(ListPrompts(self._current.require().id))
            entries = [
                Entry(
                    each.excerpt or "(attachments)",
                    partial(self.transcript.jump_to, each.number, each.index),
                    str(place),
                )
                for place, each in enumerate(prompts, 1)
            ]
            self._picker.pick("Jump to a prompt", entries[::-1])

        self._link.do(show())

    def show_match(self, match: Match, words: str) -> None:
        self.find_bar.open_at(match, words)

    async def dispose(self) -> None:
        self._header.tools.watch.close()
        await self.composer.draft.save_now()
        await self.transcript.dispose()

    def setFocus(self, reason: Qt.FocusReason = Qt.FocusReason.OtherFocusReason, /) -> None:
        self.composer.setFocus(reason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing that nothing else wants, as after a click in the transcript, goes to the composer."""
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if is_plain and event.text().strip() and event.text().isprintable():
            self.composer.setFocus()
            self.composer.editor.insertPlainText(event.text())
        else:
            event.ignore()

    def _show_middle(self) -> None:
        chat = self._current.chat
        self._middle.setCurrentWidget(self.transcript if chat and chat.turn_count else self._empty)
