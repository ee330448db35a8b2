"""The strip across the tour's window: the steps, what is happening, and what to do next."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame

from roost.model.tour import Tour
from roost.ui.shell import Shell
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.tour.advice import Advice, Adviser
from roost.ui.tour.opening import OPENING, OpeningPage
from roost.ui.tour.progress import Progress, Step
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, Growing, column, keep_whole, order_tabs, row
from roost.ui.widgets.text import Icon, Label, Paragraph


class Guide(QFrame):
    def __init__(self, shell: Shell, tour: Tour) -> None:
        super().__init__()
        self.setObjectName("guide")
        self.setAccessibleName("Tour guide")
        self._progress = progress = Progress(shell.link, tour, self)
        self._adviser = Adviser(shell, progress)
        self._advice = Advice("")
        self._is_behind_a_dialog = False
        self._signs = {step: (Icon("circle", size=14), Label(step.value, text_font(12))) for step in Step}
        self._text = Paragraph()
        self._text.setMinimumHeight(2 * self._text.fontMetrics().lineSpacing())  # so the page does not jump
        self._action = Button("", self._act, style="primary")
        self._skip = Button("Skip step", progress.skip, style="quiet")
        self._end = Button("End the tour", shell.window.ask_to_quit, style="quiet")
        title = Label("Tour", title_font(18))
        steps = (row(*sign, spacing=5) for sign in self._signs.values())
        top = row(title, 2, *steps, STRETCH, row(self._skip, self._end, spacing=0), spacing=14)
        bottom = row(Growing(self._text), self._action, spacing=16)
        self.setLayout(column(top, bottom, spacing=2, margins=(18, 6, 16, 8)))
        order_tabs((self._action, self._skip, self._end))
        for changed in (progress.changed, shell.link.decisions_changed, shell.navigator.moved):
            changed.connect(self._refresh)
        shell.navigator.builders[OPENING] = lambda: OpeningPage(tour, self._adviser.begin)
        shell.navigator.show(OPENING)

    def stand_back(self, is_behind_a_dialog: bool) -> None:
        """A dialog takes every click, and has the button to press."""
        self._is_behind_a_dialog = is_behind_a_dialog
        self._refresh()

    def _act(self) -> None:
        if self._advice.act:
            self._advice.act()

    def _refresh(self) -> None:
        progress, is_free = self._progress, not self._is_behind_a_dialog
        self._advice = advice = self._adviser.advice()
        current = progress.step if progress.has_begun else None
        self._text.setText(advice.text)
        self._action.setText(advice.action)
        keep_whole(self._action)
        self._action.setVisible(bool(advice.action) and is_free)
        self._skip.setVisible(current is not None and is_free)
        self._end.setEnabled(is_free)
        self._end.variant = "quiet" if progress.step else "primary"
        self._end.update()
        for step, (icon, label) in self._signs.items():
            if step in progress.done:
                icon.show_as("circle-check", "ok")
            elif step is current:
                icon.show_as("circle-dot", "link")
            else:
                icon.show_as("minus" if step in progress.skipped else "circle", "dim")
            label.tone = "text" if step is current else "dim"
            label.setFont(text_font(12, QFont.Weight.DemiBold if step is current else QFont.Weight.Normal))
            label.update()
