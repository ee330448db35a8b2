"""Each project's level and rules."""

from functools import partial

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from roost.model.chats import Project
from roost.model.errors import RoostError
from roost.model.operations.permitting import AddRule, RevokeRule, SetLevel
from roost.model.permissions import Level, Rule
from roost.ui.chat_list import named_projects
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import Growing, column, holding, order_tabs, replace_contents, row, tab_stops
from roost.ui.widgets.text import Icon, Label, Paragraph, note, plain_tip
from roost.ui.widgets.toggles import Segments

_LEVELS = {
    Level.ASK: ("Always ask", "Roost asks you whenever the agent does."),
    Level.EDITS: ("Accept edits", "Edits inside the chat's folder are accepted unasked."),
    Level.SANDBOXED: (
        "Also sandboxed commands",
        "Edits inside the chat's folder are accepted unasked, and so are commands that stay inside the "
        "agent's own sandbox.",
    ),
}
_ABOUT_RULES = (
    "A rule holds for every agent and worktree of its project. End it with ... to allow any further words. "
    "A command with chaining, substitution or redirection never matches one."
)


class Permissions(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._projects: dict[str, _ProjectPermissions] = {}  # kept, with what is being typed in them
        self._column = column(spacing=20)
        self._note = note()
        self.setLayout(column(self._column, self._note, spacing=14))
        link.projects_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for closed in self._projects.keys() - self._link.projects.keys():
            self._column.removeWidget(self._projects[closed])
            self._projects[closed].hide()
            self._projects.pop(closed).deleteLater()
        for place, (name, project) in enumerate(named_projects(self._link)):
            if project.folder not in self._projects:
                self._projects[project.folder] = _ProjectPermissions(self._link, project.folder)
                self._column.insertWidget(place, self._projects[project.folder])
            self._projects[project.folder].follow(name, project)
        self._note.setText(
            _ABOUT_RULES if self._projects else "Open a project to set what it may do unasked."
        )


class _ProjectPermissions(QWidget):
    def __init__(self, link: Link, folder: str) -> None:
        super().__init__()
        self._link, self._folder = link, folder
        self._shown: tuple[Rule, ...] = ()
        self._name = Label(font=text_font(13, QFont.Weight.DemiBold))
        self._name.setToolTip(plain_tip(folder))
        self._levels = Segments({level: words[0] for level, words in _LEVELS.items()}, self._set_level)
        self._meaning, self._refusal = note(), note(tone="error")
        self._rules = column(spacing=0)
        self._command = Field("Always allow a command, such as: pytest ...")
        self._command.returnPressed.connect(lambda: link.do(self._add()))
        self._command.textChanged.connect(self._on_edit)
        self._add_button = Button("Add rule", lambda: link.do(self._add()), icon="plus")
        adding = row(self._command, self._add_button, spacing=6)
        self._column = column(
            self._name, self._levels, self._meaning, self._rules, adding, self._refusal, spacing=6
        )
        self.setLayout(self._column)
        self._on_edit()

    def follow(self, name: str, project: Project) -> None:
        self._name.setText(name)
        self._command.setAccessibleName(f"New rule for {name}")
        self._levels.light(project.level)
        self._meaning.setText(_LEVELS[project.level][1])
        if project.rules != self._shown:
            if len(project.rules) < len(self._shown) and self.isAncestorOf(
                self.window().focusWidget() or self.window()
            ):
                self._command.setFocus()  # a second Enter must not revoke the next rule
            self._shown = project.rules
            replace_contents(self._rules, *map(self._row, project.rules))
            order_tabs(tab_stops(self._column))

    def _row(self, rule: Rule) -> QWidget:
        revoke = Button("Revoke", partial(self._link.do, RevokeRule(self._folder, rule)), style="quiet")
        revoke.setAccessibleName(f"Revoke: {rule.text}")
        return holding(
            row(Icon("shield-check", size=14), Growing(Paragraph(rule.text, code_font(12))), revoke)
        )

    def _set_level(self, level: Level) -> None:
        self._levels.light(self._link.projects[self._folder].level)  # the click has toggled a button
        self._link.do(SetLevel(self._folder, level))

    def _on_edit(self) -> None:
        self._refusal.hide()
        self._add_button.setEnabled(bool(self._command.text().strip()))

    async def _add(self) -> None:
        if not (command := self._command.text().strip()):
            return
        try:
            await self._link.run(AddRule(self._folder, command))
        except RoostError as error:
            self._refusal.setText(error.problem.message)
            self._refusal.show()
        else:
            self._command.clear()
