"""The offer to stop asking in this project: by a rule for the command that waits, or by accepting edits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint

from roost.model.chats import first_line, folder_name
from roost.model.decisions import Decision, RequestKind
from roost.model.operations import Operation
from roost.model.operations.permitting import AddRule, SetLevel
from roost.model.permissions import Level
from roost.ui.link import Link
from roost.ui.widgets.button import Button
from roost.ui.widgets.menu import PopupMenu

Settle = Callable[[Operation[Any]], None]


class RuleButton(Button):
    def __init__(self, link: Link, decision: Decision, settle: Settle) -> None:
        super().__init__("Always in this project", self._open, trailing_icon="chevron-down")
        self._link, self._decision, self._settle = link, decision, settle
        self._project = link.chats[decision.chat].project
        link.projects_changed.connect(self.refresh)

    def refresh(self) -> None:
        self.setVisible(bool(self._offers()))

    def _offers(self) -> dict[str, Operation[Any]]:
        request, project = self._decision.request, self._link.projects.get(self._project)
        if not project:
            return {}
        is_plain_edit = request.kind is RequestKind.EDIT and not (request.needs_a_person or request.removes)
        if is_plain_edit and project.level is Level.ASK:
            return {"Edits inside the chat's folder": SetLevel(project.folder, Level.EDITS)}
        return {
            "Exactly " * (not rule.is_prefix) + first_line(rule.text, 80): AddRule(
                project.folder, " ".join(rule.words), rule.is_prefix
            )
            for rule in self._decision.offers
        }

    def _open(self) -> None:
        menu = PopupMenu(self)
        menu.add(f"Always allow in {folder_name(self._project)}, for every agent")
        for text, operation in self._offers().items():
            menu.add(text, partial(self._settle, operation))
        menu.popup(self.mapToGlobal(QPoint(0, self.height() + 4)))
