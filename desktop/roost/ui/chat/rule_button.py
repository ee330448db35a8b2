"""The offer to make a rule of the project from a command that waits."""

from functools import partial

from PySide6.QtCore import QPoint

from roost.model.chats import first_line, folder_name
from roost.model.operations.permitting import AddRule
from roost.model.permissions import Rule
from roost.ui.link import Link
from roost.ui.widgets.button import Button
from roost.ui.widgets.menu import PopupMenu


class RuleButton(Button):
    def __init__(self, link: Link, project: str, offers: tuple[Rule, ...]) -> None:
        super().__init__("Always in this project", self._open, trailing_icon="chevron-down")
        self._link, self._project, self._offers = link, project, offers

    def _open(self) -> None:
        menu = PopupMenu(self)
        menu.add(f"Always allow in {folder_name(self._project)}, for every agent")
        for rule in self._offers:
            adding = AddRule(self._project, " ".join(rule.words), rule.is_prefix)
            shown = first_line(rule.text, 80)
            menu.add(shown if rule.is_prefix else f"Exactly {shown}", partial(self._link.do, adding))
        menu.popup(self.mapToGlobal(QPoint(0, self.height() + 4)))
