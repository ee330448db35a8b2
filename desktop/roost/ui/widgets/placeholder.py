"""What stands where there is nothing to show, or nothing yet."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from roost.model.errors import Problem
from roost.ui.theme.fonts import title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, centred, column, holding, replace_contents, row
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.text import Icon, Label, Paragraph
from roost.ui.wording import Sign

_PATIENCE_MILLISECONDS = 200  # a shorter wait would only flicker


class Placeholder(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._contents = column(spacing=10)
        self.setLayout(column(STRETCH, centred(holding(self._contents)), STRETCH))
        self._awaited = ""
        self._say_wait = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._say_wait.timeout.connect(lambda: self.say(Sign(self._awaited, "loader-circle")))

    def clear(self) -> None:
        self._say_wait.stop()
        replace_contents(self._contents)

    def wait(self, saying: str) -> None:
        self.clear()
        self._awaited = saying
        self._say_wait.start()

    def say(self, sign: Sign, text: str = "", *offers: Button) -> None:
        self.clear()
        parts = (Icon(sign.icon, sign.tone, 30), Label(sign.word, title_font(24)))
        paragraph = Paragraph(text, tone="dim")
        paragraph.setAlignment(Qt.AlignmentFlag.AlignCenter)
        replace_contents(self._contents, *(holding(row(STRETCH, part, STRETCH)) for part in parts), paragraph)
        if offers:
            self._contents.addWidget(holding(row(STRETCH, *offers, STRETCH, margins=(0, 6, 0, 0))))

    def fail(self, problem: Problem, retry: Callable[[], object]) -> None:
        self.clear()
        replace_contents(self._contents, Notice(problem, Button("Try again", retry)))
