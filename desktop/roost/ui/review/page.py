"""The Changes page: what a chat, or one of its turns, did to the files."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from roost.host.tasks import Tasks
from roost.model.errors import Problem, RoostError
from roost.ui.chat.work_facts import recent_undo, undo_fact
from roost.ui.review.browser import Browser
from roost.ui.review.comments import CommentBar
from roost.ui.review.header import ChangesHeader
from roost.ui.review.undone import undos_of
from roost.ui.review.watch import ChangesWatch
from roost.ui.review.wording import READING, one_line
from roost.ui.widgets.layout import column, holding, replace_contents
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.wording import Sign

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_NAMED_FILES = 3


class ChangesPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, link, self._tasks = shell, shell.link, Tasks()
        self.watch = watch = ChangesWatch(link, self)
        self._header = ChangesHeader(link, watch, shell.actions)
        self._comments = CommentBar(link, shell.picker, shell.navigator.open_chat)
        self.browser = Browser(link, watch, shell.actions, self._comments, self._tasks)
        self._placeholder, self._stack = Placeholder(), QStackedWidget()
        for each in (self._placeholder, self.browser):
            self._stack.addWidget(each)
        self._notes = column(spacing=6, margins=(12, 8, 12, 8))
        self._notes_holder = holding(self._notes)
        self._noted: object = None
        self.setLayout(column(self._header, self._notes_holder, self._stack, self._comments, spacing=0))
        self._unsubscribe = link.runtime.subscribe(watch.take)
        watch.changed.connect(self._show)
        self._comments.done_writing.connect(self.setFocus)
        shell.navigator.changes_wanted.connect(self._follow)
        shell.window.activated.connect(watch.look_again)  # back from an editor, a terminal or a dialog
        shell.closers.push_async_callback(self._dispose)

    def showEvent(self, event: QShowEvent) -> None:
        self.watch.set_awake(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.watch.set_awake(False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._stack.currentWidget() is self.browser:
            self.browser.pane.view.setFocus()  # as a focus proxy, Tab would skip all that comes before it

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._shell.navigator.open_chat(self.watch.id)
        else:
            event.ignore()

    def _follow(self, number: int | None) -> None:
        chat = self._shell.current.require().id
        self._shell.link.told.emit(None)  # it was about other changes
        self._comments.follow(chat)
        self.watch.follow(chat, number)
        self._header.ask_about_pull_requests()

    def _show(self) -> None:
        changes = self.watch.changes
        shown = self.browser if changes and changes.files else self._placeholder
        if self.watch.problem:
            self._placeholder.fail(self.watch.problem, self.watch.look_again)
        elif not changes:
            self._placeholder.wait(READING)
        elif self.watch.chat and self.watch.chat.is_private:
            self._placeholder.say(Sign("Not recorded", "lock", "link"), changes.why_empty)
        elif not changes.files:
            why = changes.why_empty or "The files are as they were before."
            self._placeholder.say(Sign("No changes", "file-diff", "link"), why)
        else:
            self._placeholder.clear()
        self.browser.show_changes(changes)
        if shown is not self._stack.currentWidget():
            focus = self.window().focusWidget()
            had_focus = focus is self or self._stack.isAncestorOf(focus)
            self._stack.setCurrentWidget(shown)
            if had_focus:
                (self.browser.pane.view if shown is self.browser else self).setFocus()
        self._show_notes()
        self._comments.offer_keys(shown is self.browser)

    def _show_notes(self) -> None:
        chat, changes = self.watch.chat, self.watch.changes
        is_of_a_turn = self.watch.number is not None
        undo = next(reversed(undos_of(self.watch)), None) if is_of_a_turn or not chat else recent_undo(chat)
        left_out = changes.left_out if changes else ()
        if (noted := (undo, left_out, is_of_a_turn, chat and chat.worktree)) == self._noted:
            return
        self._noted, notes = noted, []
        if chat and undo:
            fact = undo_fact(chat, undo, self._shell.link, self._shell.actions.work)
            if is_of_a_turn and not undo.part:
                fact = replace(fact, message="This turn has been undone. These were its changes.")
            notes.append(fact.notice())
        if left_out:
            names, has_more = [one_line(path) for path in left_out], len(left_out) > _NAMED_FILES
            named = ", ".join(names[:_NAMED_FILES]) + " and more" * has_more
            said = Problem(
                f"Left out as too large, ignored or a repository of its own: {named}",
                "\n".join(names) * has_more,
            )
            notes.append(Notice(said, icon="info", tone="dim"))
        replace_contents(self._notes, *notes)
        self._notes_holder.setVisible(bool(notes))

    async def _dispose(self) -> None:
        self._unsubscribe()
        self._comments.watch.close()
        await self._tasks.close()
        with suppress(RoostError):  # the window that could have said why is gone
            await self._comments.save_draft()
