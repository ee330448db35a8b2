"""The composer: lays out its parts."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from roost.model.agents import Capability
from roost.model.chats import Activity, Prompt, TurnStatus
from roost.model.operations.planning import Topic
from roost.ui.chat.actions import ChatActions
from roost.ui.composer.attachments import Attachments
from roost.ui.composer.choices import Choices
from roost.ui.composer.completion import Completion
from roost.ui.composer.draft import Draft
from roost.ui.composer.editor import Editor
from roost.ui.composer.editor_context import EditorContextBar
from roost.ui.composer.meter import ContextMeter
from roost.ui.composer.recall import Recall
from roost.ui.composer.sender import Sender
from roost.ui.composer.slash import Slash, as_typed
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, column, row

_ROOMY = 600


class Composer(Card):
    def __init__(self, current: OpenChat, actions: ChatActions, page: QWidget) -> None:
        super().__init__(can_glow=True)
        self._current, self._link = current, current.link
        self.attachments = Attachments(current)
        self.attachments.take_drops_on(page)
        self.editor = Editor("Message", self.attachments)
        self.draft = Draft(current, self.editor, self.attachments)
        self.choices = Choices(current, actions.picker)
        self.slash = Slash(current, actions, self.choices, self.take_back, self._consult)
        ambient = EditorContextBar(current)
        self.sending = Sender(self, current, self.draft, self.slash, ambient)
        self.completion = Completion(current, self.editor, self.slash, self, page)
        self.editor.key_takers = [self.completion.take_key, Recall(current, self.editor).take_key]
        self._meter = ContextMeter()
        self._send = Button("Send", self.sending.submit, style="primary", icon="arrow-up")
        self._stop = Button("Stop", actions.stop, style="primary", icon="square")
        self._attach = Button(
            on_click=self.attachments.browse, style="quiet", icon="paperclip", tip="Attach files"
        )
        self._worktree = Button(icon="git-branch", tone="dim", tip="Work in a new worktree")
        self._worktree.setCheckable(True)
        self._worktree.clicked.connect(lambda is_on: self._link.do(current.set_wants_worktree(is_on)))
        self._private = Button(icon="lock", tone="dim", tip="Private: save nothing of this chat")
        self._private.setAccessibleName("Private")
        self._private.setCheckable(True)
        self._private.clicked.connect(current.set_private)
        self._tools = row(
            self._attach,
            self.choices,
            self._private,
            self._worktree,
            STRETCH,
            self._meter,
            self._send,
            self._stop,
            spacing=6,
        )
        writing = column(ambient, self.attachments, self.editor, margins=(6, 0, 0, 0))
        self.setLayout(column(writing, self._tools, margins=(9, 13, 15, 10)))
        self.editor.submitted.connect(self.sending.submit)
        self.editor.focus_changed.connect(self.set_glowing)
        self.editor.textChanged.connect(self._refresh_buttons)
        self.attachments.edited.connect(self._refresh_buttons)
        current.changed.connect(self._refresh)

    def take_back(self, prompt: Prompt) -> None:
        self.draft.put_first(replace(prompt, text=as_typed(prompt)))
        self.editor.setFocus()

    def setFocus(self, reason: Qt.FocusReason = Qt.FocusReason.OtherFocusReason, /) -> None:
        """Not by a focus proxy, which would catch Tab and skip whatever lies between the two."""
        self.editor.setFocus(reason)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.editor.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _consult(self, topic: Topic) -> None:
        self.sending.consult(topic)

    def _refresh(self) -> None:
        chat = self._current.chat
        self.editor.show_hint(self._placeholder())
        self.choices.set_compact(self.width() < _ROOMY)
        self._worktree.setText("" if self.width() < _ROOMY else "Worktree")
        self._worktree.setVisible(self._current.may_ask_for_worktree)
        self._worktree.setChecked(self._current.wants_worktree)
        self._private.setText("" if self.width() < _ROOMY or self._current.is_quick else "Private")
        self._private.setVisible(not chat)
        self._private.setChecked(self._current.is_private)
        self._meter.show_use(chat.context if chat else None, is_short=self.width() < _ROOMY)
        self._refresh_buttons()

    def _placeholder(self) -> str:
        chat, agent = self._current.chat, self._current.agent
        can_steer = agent and Capability.STEER in agent.info.capabilities
        if self._current.is_worker:
            return f"{'Queue' if self._current.is_working else 'Send'} a follow-up, or type / for commands"
        if chat and chat.status is TurnStatus.RUNNING and can_steer:
            return "Steer the agent, or type / for commands"
        if self._current.is_working:
            return "Queue a message, or type / for commands"
        return "Ask for a change. @ names a file, / lists commands"

    def _refresh_buttons(self) -> None:
        chat, is_working = self._current.chat, self._current.is_working
        has_draft = not self.editor.document().isEmpty() or bool(self.attachments.files)
        self._send.setVisible(not is_working or (has_draft and self.width() >= _ROOMY))
        self._send.setEnabled(has_draft)
        self._send.variant = "outline" if is_working else "primary"
        self._send.update()
        self._stop.setVisible(is_working)
        self._stop.setEnabled(not chat or chat.activity is not Activity.STOPPING)
