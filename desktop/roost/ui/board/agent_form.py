"""A form that asks which agent is to do something."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from roost.model.chats import Choice
from roost.ui.composer.choices import Choices
from roost.ui.link import Link
from roost.ui.parallel.task_agents import PlannedChat
from roost.ui.widgets.form import line
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.work_dialog import WorkDialog


class AgentForm(WorkDialog):
    def __init__(
        self, parent: QWidget, link: Link, project: str, title: str, action: str, working: str
    ) -> None:
        super().__init__(parent, link, title, title, action=action, working=working)
        self.was_in_view = True  # otherwise its new chat is not opened, since the user has moved on
        self._chat = PlannedChat(link, replace(link.projects[project].choice, mode=None))
        self._chat.setParent(self)
        self.agent_line = line("Agent", row(Choices(self._chat, self.picker, is_for_task=True), STRETCH))
        self._chat.show_new(project)

    @property
    def choice(self) -> Choice:
        return self._chat.choice

    def reject(self) -> None:
        self.was_in_view = False
        super().reject()
