"""Find in this chat. The store does the finding, since most of a long chat is never loaded."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from roost.model.operations.reading import FindInChat, Match
from roost.ui.open_chat import OpenChat
from roost.ui.theme.fonts import text_font
from roost.ui.transcript.view import TranscriptView
from roost.ui.widgets.button import Button, cross
from roost.ui.widgets.field import Field, is_enter
from roost.ui.widgets.layout import row
from roost.ui.widgets.text import Label


class FindBar(QFrame):
    def __init__(self, current: OpenChat, transcript: TranscriptView, return_to: QWidget) -> None:
        super().__init__()
        self._current, self._transcript, self._return_to = current, transcript, return_to
        self._work = current.link.latest()
        self._shown: tuple[int, int, int] | None = None  # a turn, an item and an occurrence in it
        self._field = Field("Find in this chat")
        self._count = Label(font=text_font(12), tone="dim")
        buttons = (
            Button(on_click=lambda: self.step(-1), style="quiet", icon="chevron-up", tip="Earlier match"),
            Button(on_click=lambda: self.step(1), style="quiet", icon="chevron-down", tip="Later match"),
            cross("Close find", self._dismiss),
        )
        self.setObjectName("header")
        self.setLayout(row(self._field, 4, self._count, *buttons, spacing=4, margins=(20, 6, 16, 6)))
        self.hide()
        self._field.textEdited.connect(lambda: self._work.start(self._find(0)))
        current.switched.connect(self._dismiss)

    def open(self) -> None:
        self.show()
        self._field.setFocus()
        self._field.selectAll()
        self._transcript.highlight(self._field.text())

    def open_at(self, match: Match, words: str) -> None:
        """Show a result of the search across chats, whose words need not stand together."""
        is_phrase = words.casefold() in match.excerpt.casefold()
        self._field.setText(words if is_phrase else words.split()[0])
        self._shown = (match.number, match.index, 0)
        self.open()
        self._transcript.jump_to(match.number, match.index)
        self._work.start(self._find(0))

    def step(self, by: int) -> None:
        if self.isHidden():
            self.open()
        self._work.start(self._find(by))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif is_enter(event):  # a chat is searched from its end, upwards
            self.step(1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else -1)
        else:
            super().keyPressEvent(event)

    async def _find(self, step: int) -> None:
        text = self._field.text()
        self._transcript.highlight(text)
        matches = await self._current.link.run(FindInChat(self._current.require().id, text))
        if not matches:
            self._count.setText("No matches" if text else "")
            return
        ends = list(accumulate(match.count for match in matches))
        starts = {
            (match.number, match.index): end - match.count for match, end in zip(matches, ends, strict=True)
        }
        start = starts.get(self._shown[:2]) if self._shown else None
        position = (
            (start + self._shown[2] + step) % ends[-1] if self._shown and start is not None else ends[-1] - 1
        )
        match = matches[bisect_right(ends, position)]
        self._shown = (match.number, match.index, position - starts[match.number, match.index])
        self._count.setText(f"{position + 1:,} of {ends[-1]:,}")
        self._transcript.jump_to(*self._shown)

    def _dismiss(self) -> None:
        self._work.cancel()
        self._shown = None
        if not self.isHidden():
            self._return_to.setFocus()
            self.hide()
            self._count.setText("")
            self._transcript.highlight("")
