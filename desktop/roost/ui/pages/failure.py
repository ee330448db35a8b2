"""Shown in place of everything else when the runtime cannot start."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut

from roost.host.folders import Folders
from roost.model.errors import Problem
from roost.ui.pages.about import open_folder
from roost.ui.pages.frame import ScrollingColumn
from roost.ui.theme.fonts import title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Label


class FailurePage(ScrollingColumn):
    def __init__(self, problem: Problem, folders: Folders, quit_roost: Callable[[], None]) -> None:
        show_folder = Button("Show the data folder", lambda: open_folder(folders.data), icon="folder-open")
        quit_button = Button("Quit", quit_roost, style="primary")
        buttons = row(quit_button, show_folder, STRETCH)
        super().__init__(
            STRETCH, Label("Roost cannot start", title_font(30)), Notice(problem), buttons, STRETCH
        )
        self.setFocusProxy(quit_button)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(quit_roost)
