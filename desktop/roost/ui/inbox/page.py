"""The inbox page, and its keys."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from roost.model.chats import Chat
from roost.model.operations.chatting import UpdateChat
from roost.ui.chat.approval import ApprovalCard
from roost.ui.chat.arming import Arming
from roost.ui.inbox import letters
from roost.ui.inbox.pane import InboxPane
from roost.ui.inbox.rows import InboxRows
from roost.ui.open_chat import OpenChat
from roost.ui.pages.frame import Header
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.keys import letter_of
from roost.ui.widgets.layout import STRETCH, column, holding, order_tabs, row, tab_stops
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.widgets.soon import Soon
from roost.ui.widgets.text import Label
from roost.ui.wording import Sign

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_SIDE_BY_SIDE = 880
_LIST_WIDTH = 360
_EMPTY = "Approvals and questions from every chat come here, and so do chats that end while you are away."


class InboxPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._link, self._navigator = shell.link, shell.navigator
        self._marked: str | None = None  # as read, from here
        self._arming = Arming(self)
        self.rows = InboxRows()
        self.pane = InboxPane(OpenChat(self._link), shell.actions, self.rows)
        self._read_all = Button("Mark all as read", self._mark_all, icon="check", tone="dim")
        self._open = Button("Open chat", self._open_chat, icon="message-square", tone="dim")
        self._hints = Label(font=text_font(12), tone="dim")
        self._list = holding(column(self.rows, margins=(12, 6, 8, 0)))
        self._edge, footer = QFrame(), QFrame()
        self._edge.setObjectName("edge")
        self._edge.setMinimumSize(1, 1)
        footer.setObjectName("footer")
        footer.setLayout(row(self._hints, STRETCH, margins=(20, 8, 16, 8)))
        self._halves = row(self._list, self._edge, self.pane, spacing=0)
        self._full, self._empty = holding(column(self._halves, footer, spacing=0)), Placeholder()
        self._empty.say(Sign("Nothing needs you", "inbox"), _EMPTY)
        header = Header(Label("Inbox", title_font()), STRETCH, self._read_all, self._open)
        self.setLayout(column(header, self._full, self._empty, spacing=0))
        self._full.hide()
        self.clock = QTimer(self, interval=1000)
        self.clock.timeout.connect(self._refresh)
        self._refresh_soon = Soon(self, self._refresh)
        for changed in (self._link.decisions_changed, self._link.chat_changed, self._link.projects_changed):
            changed.connect(self._on_change)
        self.rows.moved.connect(self._show_selected)
        self.rows.doubleClicked.connect(lambda: self._open_chat())
        shell.closers.push_async_callback(self.pane.transcript.dispose)

    def showEvent(self, event: QShowEvent) -> None:
        self._arming.restart()
        self._refresh()
        self.rows.select(self.rows.selected or next(iter(self.rows.keys), None))
        self._show_selected()

    def hideEvent(self, event: QHideEvent) -> None:
        self.clock.stop()
        self._refresh_soon.stop()
        if not event.spontaneous():
            self.rows.select(None)  # it opens at the oldest, and follows no chat meanwhile

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._arming.restart()
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.rows.isVisible():
            self.rows.setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        cards = tab_stops(layout) if (layout := self.pane.deck.layout()) else ()
        order_tabs([self.rows, *cards, self.pane.transcript, self._read_all, self._open])
        return super().focusNextPrevChild(forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        letter = "" if event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier else letter_of(event)
        if event.key() == Qt.Key.Key_Escape:
            self.rows.setFocus()
        elif is_enter(event) and self.rows.hasFocus():
            self._open_chat()
        elif letter in ("a", "d", "r") and not event.isAutoRepeat() and self._arming.admits():
            self._act(letter)
        elif letter:
            self._arming.restart()  # a held key, or typing that was meant for something else

    def _act(self, letter: str) -> None:
        card, chat = self.pane.deck.card, self._selected_chat()
        if isinstance(card, ApprovalCard) and letter != "r":
            (card.allow if letter == "a" else card.deny).click()
        elif card and letter == "a":
            card.take_focus()
        elif chat and not card and letter == "r":
            self._marked = chat.id
            self._link.do(UpdateChat(chat.id, unread=False))
            return  # a run of these may be as fast as it likes
        self._arming.restart()

    def _selected_chat(self) -> Chat | None:
        key = self.rows.selected or ""
        return self._link.chats.get(self._link.decisions[key].chat if key in self._link.decisions else key)

    def _open_chat(self) -> None:
        if chat := self._selected_chat():
            self._navigator.open_chat(chat.id)

    def _mark_all(self) -> None:
        for chat in letters.unread_chats(self._link):
            self._link.do(UpdateChat(chat.id, unread=False))

    def _on_change(self) -> None:
        if self.isVisible():
            self._refresh_soon.ask()

    def _refresh(self) -> None:
        rows, before, was_empty = self.rows, self.rows.selected, not self.rows.entries
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        rows.fill(letters.entries(self._link, time.time()))
        # A request is never selected by arriving, or by another hand: a key may be on its way to it.
        was_ours = before and before in (self.pane.deck.last_answered, self._marked)
        if not rows.selected and (was_ours or (was_empty and not self._link.decisions)):
            rows.select_next()
        if was_empty and not rows.selected:
            self.pane.await_choice()
        if had_focus and not rows.entries:
            self.setFocus()
        self._full.setVisible(bool(rows.entries))
        self._empty.setVisible(not rows.entries)
        if had_focus and was_empty and rows.entries:
            rows.setFocus()
        self._read_all.setVisible(bool(letters.unread_chats(self._link)))
        if not self._link.decisions:
            self.clock.stop()
        elif not self.clock.isActive():
            self.clock.start()

    def _show_selected(self) -> None:
        chat, decision = self._selected_chat(), self._link.decisions.get(self.rows.selected or "")
        self.pane.present(chat, decision)
        if decision:
            self._arming.restart()
        self._open.setVisible(bool(chat))
        own = "R marks as read"
        if decision:
            own = "A answers" if decision.request.questions else "A allows · D denies · Tab for more"
        self._hints.setText(" · ".join(["↑ ↓ choose", *[own, "Enter opens the chat"] * bool(chat)]))
        self._arrange()

    def _arrange(self) -> None:
        is_wide, direction = self.width() >= _SIDE_BY_SIDE, QBoxLayout.Direction
        self._halves.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._list.setMinimumWidth(_LIST_WIDTH * is_wide)
        self._list.setMaximumWidth(_LIST_WIDTH if is_wide else self.maximumWidth())
        longest = self.maximumWidth()
        self._edge.setMaximumSize(QSize(1, longest) if is_wide else QSize(longest, 1))
        self._halves.setStretchFactor(self._list, int(not is_wide))
        self._halves.setStretchFactor(self.pane, int(is_wide or not self.pane.deck.shown))
        self.pane.set_roomy(is_wide)
