"""A running command's output, in its colours. Only what is new is laid out."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QSizePolicy

from roost.model.text import unseen_part
from roost.ui.theme import look
from roost.ui.theme.fonts import code_font
from roost.ui.transcript.text.ansi import terminal_pieces, terminal_runs
from roost.ui.transcript.text.runs import CODE, Style
from roost.ui.widgets.code_view import CodeView, displayable

_MOST_LINES = 5000
_LONGEST_OPEN_LINE = 5000  # its end is shown until it is whole


class Log(CodeView):
    def __init__(self) -> None:
        super().__init__("Log", font=code_font(12))
        self._output = ""
        self._whole_lines = ""  # the last line is drawn again until it ends, as a progress bar needs
        self._style = CODE  # in force after those lines
        self._open_length = 0
        self._is_following = True
        self.verticalScrollBar().valueChanged.connect(self._note_place)
        self.verticalScrollBar().rangeChanged.connect(self._follow)  # also when it is resized, or lines wrap
        self.setMaximumBlockCount(_MOST_LINES)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        look.changed.connect(self._redraw)

    def sizeHint(self) -> QSize:
        return QSize(200, 280)

    def show_output(self, output: str) -> None:
        was_following = self._is_following
        if (unseen := unseen_part(self._whole_lines, output)) is None:
            self._forget()
            unseen = output
        lines, newline, open_line = unseen.rpartition("\n")
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.setPosition(max(cursor.position() - self._open_length, 0), QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        self._style = _write(cursor, lines + newline, self._style)
        start = cursor.position()
        _write(cursor, open_line[-_LONGEST_OPEN_LINE:], self._style)
        self._open_length = cursor.position() - start
        cursor.endEditBlock()
        self._output, self._whole_lines = output, output[: len(output) - len(open_line)]
        self._is_following = was_following
        self._follow()

    def _note_place(self, position: int) -> None:
        self._is_following = position == self.verticalScrollBar().maximum()

    def _follow(self) -> None:
        if self._is_following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _forget(self) -> None:
        self.clear()
        self._whole_lines, self._style, self._open_length = "", CODE, 0

    def _redraw(self) -> None:
        self._forget()
        self.show_output(self._output)


def _write(cursor: QTextCursor, output: str, style: Style) -> Style:
    runs = terminal_runs("".join(piece for piece, _ in terminal_pieces(output)), style)
    for run in runs:
        cursor.insertText(displayable(run.text), _format(run.style))
    return runs[-1].style if runs else style


def _format(style: Style) -> QTextCharFormat:
    form = QTextCharFormat()
    form.setForeground(look.color(style.tone))
    if style.tint:
        form.setBackground(look.color(style.tint, 0.2))
    form.setFontWeight(QFont.Weight.Bold if style.bold else QFont.Weight.Normal)
    form.setFontItalic(style.italic)
    form.setFontUnderline(style.underline)
    form.setFontStrikeOut(style.struck)
    return form
