"""One of the tasks that are compared: who did it, at what cost, what it says and what it changed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea

from roost.host.tasks import Tasks
from roost.model.operations.reviewing import ReadOutcome
from roost.model.review import Outcome
from roost.ui.agent_words import UNREPORTED
from roost.ui.chat.actions import ChatActions
from roost.ui.chat_list import chat_sign
from roost.ui.checkouts import has_worktree_on_disk
from roost.ui.link import Link
from roost.ui.review.pane import DiffPane
from roost.ui.review.watch import ChangesWatch
from roost.ui.review.wording import READING, size_of
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import STRETCH, Growing, column, keep_whole, row
from roost.ui.widgets.prose import Prose
from roost.ui.widgets.text import KEEP_ENDS, Icon, Label, plain_tip
from roost.ui.wording import Sign, duration

_REPLY_LINES = 4
_REPLY_CHARACTERS = 10_000  # a label lays out all its text at once; the chat has the rest


class Candidate(Card):
    changed = Signal()

    def __init__(self, chat: str, link: Link, actions: ChatActions, tasks: Tasks) -> None:
        super().__init__()
        self.watch, self.pane = ChangesWatch(link, self), DiffPane("Diff", link, tasks)
        self._link, self._reading = link, link.latest()
        self._outcome = Outcome("", None, None, "")
        self._agent = Label(font=text_font(14, QFont.Weight.DemiBold))
        self._sign, self._state = Icon("circle", size=14), Label(font=text_font(12))
        self._facts = {
            name: Label(font=text_font(12)) for name in ("Model", "Branch", "Changes", "Time", "Tokens")
        }
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(2, 1)
        for line, (name, value) in enumerate(self._facts.items()):
            label = Label(name, text_font(12), "dim")
            keep_whole(label)
            value.cut = KEEP_ENDS
            grid.addWidget(label, line, 0)
            grid.addWidget(value, line, 1)
        self._reply = Prose()
        self._land = Button(
            "Land", lambda: link.do(actions.work.land(link.chats[chat])), style="primary", icon="git-merge"
        )
        buttons = row(
            Button("Open", lambda: actions.navigator.open_chat(chat)),
            Button("Review", lambda: actions.navigator.show_changes(chat)),
            STRETCH,
            self._land,
        )
        heading = row(self._agent, STRETCH, self._sign, self._state, spacing=6)
        below = QFrame()
        below.setObjectName("footer")
        below.setLayout(column(self.pane))
        top = column(heading, grid, _scrolling(self._reply), buttons, spacing=10, margins=(14, 12, 14, 12))
        self.setLayout(column(top, Growing(below), spacing=0, margins=(1, 0, 1, 4)))
        self.setMinimumWidth(242)
        self.watch.changed.connect(self._on_changes)
        self.watch.follow(chat)

    def show_file(self, path: str) -> None:
        changes, pane = self.watch.changes, self.pane
        if file := next((each for each in changes.files if each.path == path), None) if changes else None:
            pane.show_file(self.watch.id, file)
            return
        pane.clear()
        if self.watch.problem:
            pane.placeholder.fail(self.watch.problem, self.watch.look_again)
        elif not changes:
            pane.placeholder.wait(READING)
        elif changes.files:
            pane.placeholder.say(Sign("Not changed", "file-text"), "This task left the file as it was.")
        else:
            pane.placeholder.say(Sign("No changes", "file-diff"), changes.why_empty)

    def refresh(self) -> None:
        chat, outcome, changes = self.watch.chat, self._outcome, self.watch.changes
        if not chat:
            return
        agent, tokens = self._link.agents.get(chat.next_agent or ""), outcome.tokens
        sign = Sign("Landed", "git-merge", "ok") if chat.is_landed else chat_sign(chat)
        self._agent.setText(outcome.agent_name or (agent.info.name if agent else "No agent yet"))
        self._sign.show_as(sign.icon, sign.tone)
        self._state.setText(sign.word)
        for name, value in {
            "Model": chat.model or UNREPORTED,
            "Branch": chat.branch or "none",
            "Changes": size_of(changes) if changes else "…",
            "Time": "not finished" if outcome.seconds is None else duration(outcome.seconds),
            "Tokens": f"{tokens.input:,} in, {tokens.output:,} out" if tokens else UNREPORTED,
        }.items():
            self._facts[name].setText(value)
            self._facts[name].setToolTip(plain_tip(value))
        keep_whole(self._agent, up_to=100)
        self._land.setVisible(has_worktree_on_disk(chat))
        self._land.variant = "outline" if chat.is_landed or (changes and not changes.files) else "primary"
        self._land.update()
        self.setAccessibleName(self._agent.text())
        self.pane.view.setAccessibleName(f"Diff by {self._agent.text()}")

    def retire(self) -> None:
        self._reading.cancel()
        self.watch.stop()
        self.pane.clear()
        self.hide()
        self.deleteLater()

    def _on_changes(self) -> None:
        self.refresh()
        self.changed.emit()
        self._reading.start(self._read_outcome())

    async def _read_outcome(self) -> None:
        if self.watch.chat:
            before, self._outcome = self._outcome, await self._link.run(ReadOutcome(self.watch.id))
            if before.reply != self._outcome.reply or not before.reply:
                reply = self._outcome.reply or "No reply yet."
                self._reply.show_text(reply[:_REPLY_CHARACTERS] + "…" * (len(reply) > _REPLY_CHARACTERS))
            self.refresh()


def _scrolling(reply: Prose) -> QScrollArea:
    reply.setAlignment(Qt.AlignmentFlag.AlignTop)
    area = QScrollArea()
    area.setAccessibleName("Final reply")
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(reply)
    reply.setAutoFillBackground(False)  # setWidget turned it on
    area.setFixedHeight(_REPLY_LINES * reply.fontMetrics().lineSpacing() + 3)  # diffs stay level
    return area
