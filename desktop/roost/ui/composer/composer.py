"""The composer: lays out its parts, and sends."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from roost.model.agents import Capability
from roost.model.chats import Activity, Prompt, Turn, TurnStatus
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.parallel import FindRival
from roost.ui.chat.actions import ChatActions
from roost.ui.composer.attachments import Attachments
from roost.ui.composer.choices import Choices
from roost.ui.composer.completion import Completion
from roost.ui.composer.draft import Draft
from roost.ui.composer.editor import Editor
from roost.ui.composer.meter import ContextMeter
from roost.ui.composer.recall import Recall
from roost.ui.composer.slash import Slash, as_typed
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, column, row

_ROOMY = 600


class Composer(Card):
    accepted = Signal()
    sent = Signal()

    def __init__(self, current: OpenChat, actions: ChatActions, page: QWidget) -> None:
        super().__init__(can_glow=True)
        self._current, self._link = current, current.link
        self.is_sending = False
        self.attachments = Attachments(current)
        self.editor = Editor("Message", self.attachments)
        self.draft = Draft(current, self.editor, self.attachments)
        self.choices = Choices(current, actions.picker)
        self.slash = Slash(current, actions, self.choices, self.take_back)
        self.completion = Completion(current, self.editor, self.slash, self, page)
        self.editor.key_takers = [self.completion.take_key, Recall(current, self.editor).take_key]
        self._meter = ContextMeter()
        self._send = Button("Send", self._submit, style="primary", icon="arrow-up")
        self._stop = Button("Stop", actions.stop, style="primary", icon="square")
        attach = Button(on_click=self.attachments.browse, style="quiet", icon="paperclip", tip="Attach files")
        self._worktree = Button(icon="git-branch", tone="dim", tip="Work in a new worktree")
        self._worktree.setCheckable(True)
        self._worktree.clicked.connect(lambda is_on: self._link.do(current.set_wants_worktree(is_on)))
        tools = row(
            attach, self.choices, self._worktree, STRETCH, self._meter, self._send, self._stop, spacing=6
        )
        writing = column(self.attachments, self.editor, margins=(6, 0, 0, 0))
        self.setLayout(column(writing, tools, margins=(9, 13, 15, 10)))
        self.setFocusProxy(self.editor)
        self.editor.submitted.connect(self._submit)
        self.editor.focus_changed.connect(self.set_glowing)
        self.editor.textChanged.connect(self._refresh_buttons)
        self.attachments.edited.connect(self._refresh_buttons)
        current.changed.connect(self._refresh)

    def take_back(self, prompt: Prompt) -> None:
        self.draft.put_first(replace(prompt, text=as_typed(prompt)))
        self.editor.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.editor.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _submit(self) -> None:
        if not self.is_sending:
            self.is_sending = True
            self._link.do(self._send_draft()).add_done_callback(lambda _: setattr(self, "is_sending", False))

    async def _send_draft(self) -> None:
        await self.draft.loading.finished()
        async with self.attachments.busy:
            typed = self.draft.prompt
        if not typed.text.strip() and not typed.attachments:
            return
        current, key = self._current, self._current.key
        ask = Ask(typed, current.id, current.folder, current.choice, current.is_read_only, steer=True)
        self.draft.set_aside()
        try:
            resolved = await self.slash.resolve(replace(typed, text=typed.text.strip("\n").rstrip()))
            turn = await self._ask(replace(ask, prompt=resolved)) if isinstance(resolved, Prompt) else None
        except RoostError:
            if key == current.key:
                self.draft.put_first(typed)
            raise
        if not turn and isinstance(resolved, Prompt):  # the proposal was cancelled
            if key == current.key:
                self.draft.put_first(typed)
            return
        if not turn:
            self.draft.put_first(Prompt(attachments=typed.attachments))
        if turn and not ask.chat and key == current.key:
            following = self.draft.prompt  # typed in the instant that the new chat took to appear
            self.draft.clear()
            current.show(self._link.chats[turn.chat])
            self.draft.put_first(following)
        self.accepted.emit()
        if turn:
            self.sent.emit()
        await self.draft.forget_sent(key)
        if not isinstance(resolved, Prompt):
            self._link.do(resolved())

    async def _ask(self, ask: Ask) -> Turn | None:
        project, folder, is_wanted = self._current.project, self._current.folder, self._current.wants_worktree
        may_collide = not (ask.chat or ask.read_only or is_wanted)
        rival = await self._link.run(FindRival(folder)) if may_collide else None
        if not is_wanted and not rival:
            return await self._link.run(ask)
        from roost.ui.parallel.proposal import propose_worktree

        return await propose_worktree(self, self._link, project, folder, ask, rival)

    def _refresh(self) -> None:
        chat, agent = self._current.chat, self._current.agent
        if (
            chat
            and chat.status is TurnStatus.RUNNING
            and agent
            and Capability.STEER in agent.info.capabilities
        ):
            self.editor.setPlaceholderText("Steer the agent, or type / for commands")
        elif self._current.is_working:
            self.editor.setPlaceholderText("Queue a message, or type / for commands")
        else:
            self.editor.setPlaceholderText("Ask for a change. @ names a file, / lists commands")
        self.editor.viewport().update()  # Qt does not repaint a new placeholder
        self.choices.set_compact(self.width() < _ROOMY)
        self._worktree.setText("" if self.width() < _ROOMY else "Worktree")
        self._worktree.setVisible(self._current.may_ask_for_worktree)
        self._worktree.setChecked(self._current.wants_worktree)
        self._meter.show_use(chat.context if chat else None, is_short=self.width() < _ROOMY)
        self._refresh_buttons()

    def _refresh_buttons(self) -> None:
        chat, is_working = self._current.chat, self._current.is_working
        has_draft = not self.editor.document().isEmpty() or bool(self.attachments.files)
        self._send.setVisible(not is_working or (has_draft and self.width() >= _ROOMY))
        self._send.setEnabled(has_draft)
        self._send.variant = "outline" if is_working else "primary"
        self._send.update()
        self._stop.setVisible(is_working)
        self._stop.setEnabled(not chat or chat.activity is not Activity.STOPPING)
