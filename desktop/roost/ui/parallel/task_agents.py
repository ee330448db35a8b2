"""Who answers a new task: a row for each agent that gets the prompt."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from roost.model.chats import Choice
from roost.ui.composer.choices import Choices
from roost.ui.link import Link
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button, cross
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.picker import Picker


class PlannedChat(OpenChat):
    """Its choice is its own, and is not remembered for the project."""

    def __init__(self, link: Link, choice: Choice) -> None:
        super().__init__(link)
        self._choice = choice

    @property
    def choice(self) -> Choice:
        return self._choice

    def choose(self, choice: Choice) -> None:
        self._choice = choice
        self.changed.emit()
        self.ask_for_catalog(choice.agent)


class _Row(QWidget):
    def __init__(self, chat: PlannedChat, picker: Picker) -> None:
        super().__init__()
        chat.setParent(self)
        self.chat = chat
        self.choices = Choices(chat, picker, is_for_task=True)
        self.remove = cross("Remove this agent")
        self.setLayout(row(self.choices, self.remove, STRETCH, spacing=4))


class TaskAgents(QWidget):
    def __init__(self, link: Link, picker: Picker, project: str) -> None:
        super().__init__()
        self._link, self._picker = link, picker
        self._project, self._is_read_only = project, False
        self._rows: list[_Row] = []
        self._column = column(spacing=4)
        self._more = Button("Add an agent, to compare", self._add_another, style="quiet", icon="plus")
        self.setLayout(column(self._column, row(self._more, STRETCH), spacing=2))
        self._add(replace(link.projects[project].choice, mode=None))

    @property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(each.chat.choice for each in self._rows)

    def follow(self, project: str, is_read_only: bool) -> None:
        self._project, self._is_read_only = project, is_read_only
        for each in self._rows:
            each.chat.show_new(project)
            each.chat.set_read_only(is_read_only)
            each.remove.setVisible(len(self._rows) > 1)

    def _add_another(self) -> None:
        able = [
            agent.info.id
            for agent in self._link.agents.values()
            if agent.is_usable and agent.asks_permission and agent.can_see(self._project)
        ]
        if able and not (first := self._rows[0].chat).choice.agent:
            first.choose(Choice(able[0]))  # left to Roost, both rows could go to the same agent
        taken = [choice.agent for choice in self.choices]
        self._add(Choice(min(able, key=taken.count, default=None)))

    def _add(self, choice: Choice) -> None:
        added = _Row(PlannedChat(self._link, choice), self._picker)
        added.remove.clicked.connect(partial(self._remove, added))
        self._rows.append(added)
        self._column.addWidget(added)
        self.follow(self._project, self._is_read_only)

    def _remove(self, removed: _Row) -> None:
        self._rows.remove(removed)
        self._more.setFocus()
        removed.hide()
        removed.deleteLater()
        self.follow(self._project, self._is_read_only)
