"""The Processes page: its header, and the canvas or the list beneath."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from roost.model.operations.parallel import WaitFor
from roost.ui.canvas.describe import describe
from roost.ui.canvas.survey import Survey
from roost.ui.canvas.table import ListView
from roost.ui.canvas.view import CanvasView
from roost.ui.canvas.wording import summary
from roost.ui.chat.actions import ChatActions
from roost.ui.link import Link
from roost.ui.pages.frame import Header
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, column, keep_whole, row
from roost.ui.widgets.placeholder import Placeholder
from roost.ui.widgets.soon import Soon
from roost.ui.widgets.text import Label
from roost.ui.wording import Sign

if TYPE_CHECKING:
    from roost.ui.window import MainWindow

_ROOMY = 760


class ProcessesPage(QWidget):
    def __init__(self, window: MainWindow, link: Link, actions: ChatActions) -> None:
        super().__init__()
        self._window, self._link, self._actions = window, link, actions
        self.survey = Survey(link, self)
        self.view, self.list = CanvasView(), ListView()
        self._hint = ""
        self._ready = 0
        self._is_list = False
        self._summary = Label(font=text_font(12), tone="dim")
        self._fit = Button(on_click=self.view.fit, style="quiet", icon="maximize", tip="Fit to view (F)")
        self._fit.setAccessibleName("Fit to view")
        self._switches = {
            name: Button(name, partial(self._switch, name == "List"), style="quiet", icon=icon, tip=name)
            for name, icon in (("Canvas", "workflow"), ("List", "list"))
        }
        for name, switch in self._switches.items():
            switch.setCheckable(True)
            switch.setAccessibleName(name)
        self._new_task = Button("New task", lambda: actions.new_task(), style="primary", icon="plus")
        title = Label("Processes", title_font())
        keep_whole(title, self._new_task)  # so that only the summary gives way
        switches = row(*self._switches.values(), spacing=2)
        header = Header(title, self._summary, STRETCH, self._fit, switches, self._new_task)
        self._no_project = _invitation(
            Sign("No project is open", "folder-open"),
            "Open one, and its branches and agents appear here.",
            Button("Open a project", actions.navigator.choose_project, style="primary", icon="folder-open"),
        )
        self._no_chat = _invitation(
            Sign("No chats yet", "workflow"),
            "Give agents a task, and watch them work here.",
            Button("Start a task", lambda: actions.new_task(), icon="plus"),
        )
        self._stack = QStackedWidget()
        for each in (self.view, self.list, self._no_project, self._no_chat):
            self._stack.addWidget(each)
        self.setLayout(column(header, self._stack, spacing=0))
        self.setFocusProxy(self.view)
        self._redraw_soon = Soon(self, self._redraw, 60)
        for signal in (link.chat_changed, link.projects_changed, link.agents_changed, self.survey.changed):
            signal.connect(self._on_change)
        self.view.wait_drawn.connect(lambda chat, parent: link.do(WaitFor(chat, parent)))
        self.view.moved.connect(self._offer_fit)
        self.view.hinted.connect(self._show_hint)
        actions.workers.folds.changed.connect(self._on_change)
        actions.added_task.connect(self._reveal)
        window.activated.connect(self.survey.look_again)
        window.state_changed.connect(self._follow_visibility)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_visibility()
        self.view.frame()

    def hideEvent(self, event: QHideEvent) -> None:
        self._follow_visibility()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for name, switch in self._switches.items():
            switch.setText(name if self.width() >= _ROOMY else "")

    def _follow_visibility(self) -> None:
        self.survey.set_awake(self.isVisible() and not self._window.isMinimized())
        self._redraw_soon.stop()
        if self.survey.is_awake:
            self._redraw()

    def _on_change(self) -> None:
        if self.survey.is_awake:
            self._redraw_soon.ask()

    def _reveal(self, chat: str) -> None:
        if self.survey.is_awake:
            self._redraw()
            if node := self.view.canvas.nodes.get(chat):
                self.view.reveal(node.scene_area)

    def _switch(self, is_list: bool) -> None:
        self._is_list = is_list
        self._redraw()
        self.view.frame()
        self.setFocus()

    def _offer_fit(self) -> None:
        """Cards added elsewhere never move the view, so the button says when there is more to see."""
        self._fit.setText("Show all" if self.view.is_cropped and self.width() >= _ROOMY else "")

    def _show_hint(self, hint: str) -> None:
        self._hint = hint
        self._summary.tone = "link" if hint else "dim"
        self._summary.setText(hint or summary(self.survey.chats, self._ready))

    def _redraw(self) -> None:
        picture = describe(self._link, self.survey, self._actions, is_list=self._is_list)
        self.survey.attend_to(line.chat for line in picture.rows)
        self._ready = len(picture.ready)
        shown: QWidget = self.list if self._is_list else self.view
        (self.list if self._is_list else self.view).show_picture(picture)
        if not picture.trees:
            shown = self._no_project
        elif self._is_list and not picture.rows:
            shown = self._no_chat
        self._stack.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        self._offer_fit()
        self._fit.setVisible(shown is self.view)
        self._new_task.setEnabled(bool(picture.trees))
        for name, switch in self._switches.items():
            switch.setChecked(self._is_list == (name == "List"))
        self._show_hint(self._hint)


def _invitation(sign: Sign, text: str, button: Button) -> QWidget:
    invitation = Placeholder()
    invitation.say(sign, text, button)
    return invitation
