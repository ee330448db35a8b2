"""The composer as quick-ask has it: with a project to choose, and a hint where Send would be."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import folder_name
from roost.ui.chat.actions import ChatActions
from roost.ui.chat_list import named_projects
from roost.ui.composer.composer import Composer
from roost.ui.open_chat import OpenChat
from roost.ui.places import choose_place
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.text import Label, plain_tip


class QuickComposer(Composer):
    def __init__(self, current: OpenChat, actions: ChatActions, page: QWidget) -> None:
        super().__init__(current, actions, page)
        self._project = Dropdown("Project", self._projects, actions.picker)
        self._project.icon_name, self._project.tone = "folder-git-2", "dim"
        self._project.setMaximumWidth(170)
        self._hint = Label("Enter asks · Esc hides", text_font(12), "dim")
        self._tools.insertWidget(0, self._project)
        self._tools.setContentsMargins(6, 0, 0, 0)
        self._tools.addWidget(self._hint)
        self._attach.hide()

    def _refresh(self) -> None:
        super()._refresh()
        current = self._current
        self._project.setText(folder_name(current.project) or "Choose a project")
        self._project.setToolTip(plain_tip(current.folder))
        self._meter.hide()
        self._worktree.setVisible(current.wants_worktree)
        self._fit_hint()

    def _fit_hint(self) -> None:
        """It goes before any choice is shortened."""
        room = self._tools.geometry().width()
        self._hint.hide()
        self._tools.invalidate()
        wanted = self._tools.sizeHint().width() + self._tools.spacing() + self._hint.sizeHint().width()
        self._hint.setVisible(not self._current.is_working and wanted <= room)

    def _refresh_buttons(self) -> None:
        super()._refresh_buttons()
        self._send.hide()

    def _placeholder(self) -> str:
        if self._current.is_working:
            return super()._placeholder()
        return "Ask a follow-up" if self._current.id else "Ask about this project"

    def _projects(self) -> Iterator[Entry]:
        for name, project in named_projects(self._link):
            is_chosen = project.folder == self._current.project
            yield Entry(name, partial(self._current.show_new, project.folder), end_icon=CHOSEN * is_chosen)
        yield Entry("Open a project…", lambda: self._link.do(self._open_project()))

    async def _open_project(self) -> None:
        if place := await choose_place(self, self._link):
            self._current.show_new(place.project, place.folder)
