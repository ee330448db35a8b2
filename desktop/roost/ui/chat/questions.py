"""The sheet for an agent's questions: one step each, all sent together."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEasingCurve, QPropertyAnimation
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from roost.model.decisions import Answer, Question
from roost.ui.chat.options import OptionRow
from roost.ui.theme import look
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.scroller import Scroller
from roost.ui.widgets.text import Icon, Label, Paragraph, note

_TALLEST = 460


class _Step(QWidget):
    def __init__(
        self, question: Question, on_change: Callable[[], None], on_enter: Callable[[], None]
    ) -> None:
        super().__init__()
        self.question = question
        self._on_change = on_change
        self._options = [OptionRow(option, question.multiple) for option in question.options]
        self._field = Field("Or write your own answer" if self._options else "Your answer")
        self._field.setEchoMode(QLineEdit.EchoMode.Password if question.secret else QLineEdit.EchoMode.Normal)
        self._field.textEdited.connect(lambda: self._keep_only(None))
        self._field.returnPressed.connect(on_enter)
        for option in self._options:
            option.clicked.connect(lambda _=False, chosen=option: self._keep_only(chosen))
        self.setLayout(
            column(Paragraph(question.text, text_font(14)), 2, *self._options, 2, self._field, spacing=3)
        )
        self.setFocusProxy(self._options[0] if self._options else self._field)

    @property
    def replies(self) -> tuple[str, ...]:
        chosen = (option.label for option in self._options if option.isChecked())
        return tuple(filter(None, (*chosen, self._field.text().strip())))

    def _keep_only(self, chosen: OptionRow | None) -> None:
        if not self.question.multiple:
            for option in self._options:
                option.setChecked(option is chosen)
            if chosen:
                self._field.clear()
        self._on_change()


class QuestionSheet(Card):
    def __init__(
        self, questions: Sequence[Question], answer: Callable[[Answer], None], asked_by: str = ""
    ) -> None:
        super().__init__(edge="waiting")
        self._answer = answer
        self._position = 0
        self._steps = [_Step(question, self._refresh, self._go_on) for question in questions]
        self._title = Label(font=text_font(14, QFont.Weight.DemiBold))
        self._count = Label(font=text_font(12), tone="dim")
        self._fold = Button("Hide", self._toggle, style="quiet")
        self._back = Button("Back", lambda: self._go_to(self._position - 1))
        self._next = Button("Next", self._go_on, style="primary")
        cancel = Button("Cancel", lambda: answer(Answer(False, "The user chose not to answer.")))
        steps = Scroller(column(*self._steps), most_height=320)
        # Laid out from the right, so that Tab reaches Next before Cancel.
        buttons = row(self._next, self._back, STRETCH, cancel)
        buttons.setDirection(QBoxLayout.Direction.RightToLeft)
        asker = [note(asked_by)] if asked_by else []
        self._body = holding(column(*asker, steps, buttons, spacing=10, margins=(0, 0, 8, 4)))
        title = row(
            Icon("message-circle-question-mark", "waiting"), self._title, self._count, STRETCH, self._fold
        )
        self.setLayout(column(title, self._body, spacing=4, margins=(15, 7, 7, 7)))
        self._slide = QPropertyAnimation(self._body, b"maximumHeight", self)
        self._slide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._slide.setStartValue(0)
        self._slide.setEndValue(_TALLEST)
        self._refresh()
        self._slide_up()

    def take_focus(self) -> None:
        if self._body.isHidden():
            self._toggle()
        self._steps[self._position].setFocus()

    def _toggle(self) -> None:
        if self._body.isHidden():
            self._slide_up()
        else:
            self._body.hide()
            self._fold.setText("Show")

    def _slide_up(self) -> None:
        self._fold.setText("Hide")
        self._slide.setDuration(220 if look.is_decorated else 0)
        self._slide.start()
        self._body.show()

    def _go_on(self) -> None:
        if not self._steps[self._position].replies:
            return
        if self._position + 1 < len(self._steps):
            self._go_to(self._position + 1)
        else:
            self._answer(Answer(True, replies={step.question.id: step.replies for step in self._steps}))

    def _go_to(self, position: int) -> None:
        self._position = position
        self._refresh()
        self.take_focus()

    def _refresh(self) -> None:
        step, total = self._steps[self._position], len(self._steps)
        for each in self._steps:
            each.setVisible(each is step)
        self._title.setText(step.question.header or "A question")
        notes = [f"{self._position + 1} of {total}"] * (total > 1) + ["choose any"] * step.question.multiple
        self._count.setText(" · ".join(notes))
        self._back.setVisible(total > 1)
        self._back.setEnabled(self._position > 0)
        self._next.setText(
            "Next" if self._position + 1 < total else "Send answers" if total > 1 else "Send answer"
        )
        self._next.setEnabled(bool(step.replies))
