"""The small lines that a task and its checks are told in."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.layout import Growing, Part, column, holding, row
from roost.ui.widgets.text import Icon, Paragraph, note


def beside(mark: QWidget, *parts: Part, drop: int = 1) -> QWidget:
    """These parts, one under another, with the mark level with the first."""
    marks = column(mark, margins=(0, drop, 0, 0))
    layout = row(marks, Growing(column(*parts, spacing=2)))
    layout.setAlignment(marks, Qt.AlignmentFlag.AlignTop)
    return holding(layout)


def signed(icon: str, tone: Token, name: str, said: str = "", said_tone: Token = "dim") -> QWidget:
    """A name from the code, and under it what was found."""
    found = [note(said, said_tone)] if said else []
    return beside(Icon(icon, tone, 14), Paragraph(name, code_font(12)), *found)
