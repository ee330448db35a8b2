"""Quick-ask's window: a composer, the answer, and whatever waits for the user in any chat."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QHideEvent, QKeySequence, QResizeEvent, QShortcut

from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import UpdateChat
from roost.model.operations.system import Show
from roost.ui.banners import Banners
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.consulted import Consulted
from roost.ui.chat.decisions import TO_THE_REQUEST, WaitingDecisions
from roost.ui.chat.reading import ChatTranscript
from roost.ui.chat.stall import StallNotice
from roost.ui.chat.standing import StandingNotices
from roost.ui.chat.unsent import UnsentMessages
from roost.ui.open_chat import OpenChat
from roost.ui.places import find_place, latest_project
from roost.ui.quick.composer import QuickComposer
from roost.ui.quick.frame import Floating
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import GLOW
from roost.ui.widgets.keys import key_name
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.picker import Picker

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_FOLLOW_UP_SECONDS = 300  # summoned again within these, it still has its chat
_MOVE, _NEW = "Ctrl+O", "Ctrl+N"
_SIDE = 20


class _Answer(ChatTranscript):
    def sizeHint(self) -> QSize:
        """The same however long the answer is, so that the cards below stay still while it streams."""
        return QSize(200, 300)


class QuickWindow(Floating):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._link = shell, shell.link
        self._hidden_at = 0.0
        self.current = current = OpenChat(self._link, is_quick=True)
        self.picker = Picker(self, self._link.latest())
        actions = ChatActions(self, current, shell.navigator, self.picker)
        self.composer = composer = QuickComposer(current, actions, self)
        self.transcript = _Answer(current, actions)
        self.decisions = WaitingDecisions(current, composer, of_all_chats=True)
        self._banners = Banners(self._link, refusals := column(), lambda: shell.quick_ask.is_in_front)
        self._footer = holding(
            row(
                Button(f"New question  {key_name(_NEW)}", self._start_afresh, style="quiet"),
                STRETCH,
                Button(f"Open in Roost  {key_name(_MOVE)}", self._move_to_the_window, style="quiet"),
            )
        )
        consulted = Consulted(current, composer.sending.consultations)
        waiting = StandingNotices(current, actions), StallNotice(current), consulted
        unsent = UnsentMessages(current, actions.workers, composer.take_back)
        layout = column(
            row(composer, margins=(_SIDE - GLOW - 1, 0, _SIDE - GLOW - 1, 0)),
            row(refusals, margins=(7, 0, 7, 0)),
            self.transcript,
            column(*waiting, unsent, self._footer, self.decisions, margins=(_SIDE - 1, 0, _SIDE - 1, 0)),
            STRETCH,
            spacing=6,
            margins=(1, 16, 1, 16),
        )
        self.setLayout(layout)
        self.setWindowTitle("Quick ask - Roost")
        self.make_room_for(self.picker, composer.completion)
        self._bind(_MOVE, self._move_to_the_window)
        self._bind(_NEW, self._start_afresh)
        self._bind(TO_THE_REQUEST, self.decisions.take_focus)
        self._bind("Ctrl+L", composer.setFocus)
        self._bind("Ctrl+.", lambda: actions.stop() if current.is_working else None)
        current.changed.connect(self._follow_chat)
        composer.sending.sent.connect(self.transcript.jump_to_latest)
        composer.sending.accepted.connect(partial(self._banners.show, None))
        shell.navigator.changes_wanted.connect(self._make_way)
        self._link.projects_changed.connect(self._leave_a_closed_project)
        self.decisions.refresh()

    def summon(self, target: Show) -> None:
        if target.chat:
            if target.chat not in self._link.chats:
                raise RoostError(f"There is no chat {target.chat}.")
            self.current.show(self._link.chats[target.chat])
        elif not self._is_in_use():
            self._turn_to_the_last_project()
        self.composer.setFocus()
        self.appear(quietly=target.quietly)
        self._mark_as_read()
        self._link.do(self._take(target))

    async def dispose(self) -> None:
        self.hide()
        await self.composer.draft.save_now()
        await self.transcript.dispose()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self._mark_as_read()

    def hideEvent(self, event: QHideEvent) -> None:
        self._hidden_at = time.time()
        self._banners.show(None)
        self.picker.dismiss()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.picker.setGeometry(self.rect())

    def _is_in_use(self) -> bool:
        chat = self.current.chat
        if self.isVisible() or (chat and (chat.status.is_open or chat.unread)):
            return True
        is_begun = bool(chat) or self.composer.draft.prompt != Prompt()
        return is_begun and time.time() - self._hidden_at < _FOLLOW_UP_SECONDS

    async def _take(self, target: Show) -> None:
        if target.folder:
            if not (place := await find_place(self, self._link, target.folder)):
                return
            if target.send or not place.is_home_of(self.current, self._link):
                self.current.show_new(place.project, place.folder)
        if target.prompt and target.send:
            self._start_afresh(self.current.folder)
        if target.prompt:
            self.composer.sending.take(target.prompt, target.send)

    def _bind(self, key: str, act: Callable[[], object]) -> None:
        QShortcut(QKeySequence(key), self, lambda: act()).setAutoRepeat(False)

    def _start_afresh(self, folder: str | None = None) -> None:
        self.current.show_new(self.current.project, folder)
        self.current.set_read_only(True)
        self._banners.show(None)
        self.composer.setFocus()

    def _turn_to_the_last_project(self) -> None:
        latest = latest_project(self._link)
        self.current.show_new(latest.folder if latest else "")
        self.current.set_read_only(True)

    def _leave_a_closed_project(self) -> None:
        if self.current.project not in self._link.projects:
            self._turn_to_the_last_project()

    def _follow_chat(self) -> None:
        chat = self.current.chat
        self.transcript.setVisible(bool(chat and chat.turn_count))
        self._footer.setVisible(bool(chat))
        self._mark_as_read()

    def _mark_as_read(self) -> None:
        if (chat := self.current.chat) and chat.unread and self.isVisible() and self.isActiveWindow():
            self._link.do(UpdateChat(chat.id, unread=False))

    def _move_to_the_window(self) -> None:
        current, draft = self.current, self.composer.draft
        self.hide()
        if not current.project:  # so the window has nowhere to put the draft
            self._link.do(self._shell.window.present(Show()))
            return
        if not current.id:
            self._shell.navigator.new_chat(current.project, current.folder)
            self._shell.current.set_read_only(current.is_read_only)
            if current.is_private:
                self._shell.current.set_private(True)
        else:
            self._shell.navigator.open_chat(current.id)
        self._shell.chat_page.composer.draft.take_over(draft)
        self._link.do(self._shell.window.present(Show()))
        self._start_afresh()

    def _make_way(self) -> None:
        if self.isVisible() and self.isActiveWindow():
            self.hide()
            self._link.do(self._shell.window.present(Show()))
