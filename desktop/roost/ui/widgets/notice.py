"""Something that the user should know, with its diagnostic and what can be done about it."""

from PySide6.QtWidgets import QWidget

from roost.model.errors import Problem
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font
from roost.ui.transcript.text.ansi import plain_output
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.layout import Growing, column, keep_whole, row
from roost.ui.widgets.text import Icon, Paragraph


class TechnicalDetails:
    """A button and the text that it reveals, for the caller to place."""

    def __init__(self, text: str = "") -> None:
        self.view = CodeView("Technical details", 8, code_font(12))
        self.button = Button("Technical details", style="quiet")
        keep_whole(self.button)
        self.button.setCheckable(True)
        self.button.toggled.connect(self._reveal)
        self.reset(text)

    def reset(self, text: str) -> None:
        self._text = text
        self.button.setChecked(False)
        self.view.hide()
        if self.button.parentWidget() or not text:
            self.button.setVisible(bool(text))

    def _reveal(self, is_open: bool) -> None:
        self.view.show_text(plain_output(self._text) if is_open else "")  # it is often what a program printed
        self.view.setVisible(is_open)


class Notice(Card):
    def __init__(
        self, problem: Problem, *actions: QWidget, icon: str = "triangle-alert", tone: Token = "error"
    ) -> None:
        details = TechnicalDetails(problem.diagnostic)
        line = row(Icon(icon, tone), Growing(Paragraph(problem.message)), details.button, *actions)
        super().__init__(column(line, details.view, margins=(14, 8, 8, 8)), "line" if tone == "dim" else tone)
        self.problem, self._details = problem, details
        self.setAccessibleName(problem.message)

    def reveal(self) -> None:
        self._details.button.setChecked(bool(self.problem.diagnostic))
