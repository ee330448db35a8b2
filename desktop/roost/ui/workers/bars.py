"""The strips under a chat's header: whose worker it is, and which workers it has."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from roost.model.chats import Access
from roost.model.text import counted
from roost.ui.attention import needs_you
from roost.ui.chat.actions import ChatActions
from roost.ui.chat_list import chat_entry, chat_sign
from roost.ui.checkouts import can_undo_all
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.chip import Chip
from roost.ui.widgets.entry_list import ShortList
from roost.ui.widgets.layout import STRETCH, column, keep_whole, row
from roost.ui.widgets.soon import Soon
from roost.ui.widgets.text import Icon, Label, plain_tip
from roost.ui.wording import chevron
from roost.ui.workers.actions import can_compact
from roost.ui.workers.groups import with_their_own, workers_of
from roost.ui.workers.words import lease, owner_name, short, summary, whose

_ROOMY = 700
_ACCESS = {
    Access.READ_ONLY: ("Read-only", "lock", "Every request of this worker to write is denied."),
    Access.WRITE: ("May write", "file-pen", "This worker may change files in its folder."),
}


class OwnerBar(QFrame):
    def __init__(self, current: OpenChat, actions: ChatActions) -> None:
        super().__init__()
        self._current, self._link, self._navigator = current, current.link, actions.navigator
        do, chat = current.link.do, current.require
        self._whose = Label(font=text_font(12), tone="dim")
        self._parent = Button(on_click=self._open_parent, style="quiet", tone="link")
        self._access, self._lease = Chip(), Chip()
        self._compact = Button(
            on_click=lambda: do(actions.workers.compact(chat())),
            style="quiet",
            icon="archive",
            tip="Compact…",
        )
        self._revert = Button(
            on_click=lambda: do(actions.work.undo_all(chat())),
            style="quiet",
            icon="undo-2",
            tip="Undo all turns…",
        )
        owner = row(self._whose, self._parent, spacing=0)
        parts = (Icon("bot"), owner, self._access, self._lease, STRETCH, self._revert, self._compact)
        self.setObjectName("header")
        self.setLayout(row(*parts, margins=(20, 5, 16, 6)))
        self.hide()
        current.changed.connect(self._refresh)
        self._link.chat_changed.connect(self._refresh)  # its parent may be renamed or deleted

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        chat, chats = self._current.chat, self._link.chats
        self.setVisible(bool(chat and chat.worker))
        if not chat or not (worker := chat.worker):
            return
        parent = chats.get(worker.parent or "")
        self._whose.setText("Worker of" if parent else whose(chat, chats))
        self._whose.setToolTip(
            plain_tip(f"Owner id: {short(worker.owner)}" * bool(worker.owner and not parent))
        )
        self._whose.setMinimumWidth(self._whose.sizeHint().width() if parent else 0)
        self._parent.setText(short(parent.title) if parent else "")
        self._parent.setAccessibleName(f"Open its owner, {owner_name(worker, chats)}")
        self._parent.setVisible(bool(parent))
        self._access.show_as(*_ACCESS[chat.access])
        brief, meaning = lease(chat)
        self._lease.show_as(brief, "hourglass", meaning)
        keep_whole(self._access, self._lease)  # so that the owner's name gives way first
        for button, applies in ((self._revert, can_undo_all), (self._compact, can_compact)):
            button.setText(button.accessibleName() * (self.width() >= _ROOMY))
            keep_whole(button)
            button.setVisible(applies(chat))

    def _open_parent(self) -> None:
        if (worker := self._current.require().worker) and worker.parent:
            self._navigator.open_chat(worker.parent)


class WorkersBar(QFrame):
    def __init__(self, current: OpenChat, actions: ChatActions) -> None:
        super().__init__()
        self._current, self._link, self._actions = current, current.link, actions
        self._is_open = False
        do, chat, workers = current.link.do, current.require, actions.workers
        self._fold = Button(on_click=self._toggle, style="quiet", tone="text")
        self._icon, self._summary = Icon("circle", size=14), Label(font=text_font(12), tone="dim")
        self._cancel = Button("Cancel all", lambda: do(workers.cancel_own(chat())), style="quiet")
        self._clean_up = Button("Clean up…", lambda: do(workers.clean_up_own(chat())), style="quiet")
        keep_whole(self._cancel, self._clean_up)
        self._list = ShortList("This chat's workers", 5)
        self._list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._list.customContextMenuRequested.connect(self._on_menu)
        heading = row(self._fold, self._icon, self._summary, STRETCH, self._cancel, self._clean_up, spacing=6)
        self.setObjectName("header")
        self.setLayout(column(heading, self._list, spacing=2, margins=(10, 5, 16, 6)))
        self.hide()
        self._refresh_soon = Soon(self, self._refresh)
        current.switched.connect(self._on_switched)
        self._link.chat_changed.connect(self._refresh_soon.ask)

    def _on_switched(self) -> None:
        self._is_open = False
        self._refresh()

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self._refresh()

    def _refresh(self) -> None:
        chat, chats = self._current.chat, self._link.chats
        own = workers_of(chat, chats) if chat else []
        self.setVisible(bool(own))
        if not own:
            return
        family = with_their_own(own, chats)
        sign = summary(family)
        self._fold.icon_name = chevron(self._is_open)
        self._fold.setText(counted(len(family), "worker"))
        self._fold.setAccessibleDescription("expanded" if self._is_open else "collapsed")
        keep_whole(self._fold)
        self._fold.update()
        self._icon.show_as(sign.icon, sign.tone)
        self._summary.setText(sign.word)
        self._cancel.setVisible(any(each.status.is_open for each in family))
        self._clean_up.setVisible(not all(each.status.is_open for each in family))
        entries = [
            chat_entry(each, partial(self._actions.navigator.open_chat, each.id), chat_sign(each).word)
            for each in family
            if self._is_open or needs_you(each)
        ]
        self._list.set_entries(entries, keep_place=True)
        self._list.setVisible(bool(entries))

    def _on_menu(self, point: QPoint) -> None:
        index = self._list.indexAt(point)
        if index.isValid() and (chat := self._link.chats.get(self._list.entries[index.row()].key)):
            self._actions.menu.popup(chat, self._list.viewport().mapToGlobal(point))
