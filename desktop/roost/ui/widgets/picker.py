"""A search field over a list, floating near the top of the window."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from roost.host.tasks import LatestTask
from roost.model.errors import RoostError
from roost.model.text import match_rank
from roost.ui.theme import look
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.card import Card
from roost.ui.widgets.entry import ROW_HEIGHT, Entry
from roost.ui.widgets.entry_list import EntryList
from roost.ui.widgets.field import Field, is_enter
from roost.ui.widgets.layout import column, row
from roost.ui.widgets.text import Icon

Source = Callable[[str], AsyncIterator[Sequence[Entry]]]  # yields ever fuller answers to what is typed

_WIDTH = 620
_TOP = 70
_TOP_IN_A_DIALOG = 18
_ROOMY = 420
_MOST_ROWS = 11


def matching(entries: Iterable[Entry], typed: str) -> list[Entry]:
    """The best first. An entry that has the text only in its detail comes last."""
    typed = typed.strip().casefold()
    ranks = (
        (match_rank(typed, entry.text) or 4 * (typed in entry.detail.casefold()), entry) for entry in entries
    )
    ranked = [(rank, entry) for rank, entry in ranks if rank]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


class Picker(QWidget):
    """It covers its parent, so that a click anywhere else closes it."""

    def __init__(self, parent: QWidget, work: LatestTask) -> None:
        super().__init__(parent)
        self._work = work
        self._source: Source | None = None
        self._return_to: QWidget | None = None
        self._is_answered = False
        self._enter_is_waiting = False
        self.field = Field()
        self.field.setFont(text_font(15))
        self.field.setStyleSheet("border: none; background: transparent")
        self.field.textChanged.connect(self._search)
        self.list = EntryList("Results")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.chosen.connect(self.dismiss)
        search = row(Icon("search"), self.field, spacing=0, margins=(8, 2, 0, 2))
        self._card = Card(column(search, self.list, spacing=4, margins=(8, 8, 8, 8)), can_glow=True)
        self._card.setParent(self)
        self._card.set_glowing(True)
        self.hide()

    def ask(self, placeholder: str, source: Source, typed: str = "") -> None:
        if self.isHidden():
            self._return_to = QApplication.focusWidget()
        self._source = None
        self.field.setText(typed)
        self.field.setPlaceholderText(placeholder)
        self.field.setAccessibleName(placeholder)
        self._source = source
        self._show([Entry("Looking…")])
        self.show()
        self.raise_()
        self.field.setFocus()
        self._search()

    def pick(self, placeholder: str, entries: Sequence[Entry], typed: str = "") -> None:
        async def source(text: str) -> AsyncIterator[Sequence[Entry]]:
            yield matching((entry for entry in entries if not entry.is_heading), text) if text else entries

        self.ask(placeholder, source, typed)

    def dismiss(self) -> None:
        self._work.cancel()
        self._enter_is_waiting = False
        return_to, self._return_to = self._return_to, None
        if return_to in QApplication.allWidgets() and return_to:
            return_to.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif is_enter(event) and not self._is_answered:
            self._enter_is_waiting = True  # typed faster than the list could follow
        else:
            self.list.take_key(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._card.geometry().contains(event.position().toPoint()):
            self.dismiss()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.color("sidebar", 0.6))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _search(self) -> None:
        if self._source:
            self._is_answered = False
            self._work.start(self._fill(self._source(self.field.text())))

    async def _fill(self, answers: AsyncIterator[Sequence[Entry]]) -> None:
        try:
            async for entries in answers:
                self._show(entries or [Entry("Nothing matches")])
                self._is_answered = True
                if self._enter_is_waiting:
                    self._enter_is_waiting = False
                    self.list.choose_current()
        except RoostError as error:
            self._show([Entry(error.problem.message, icon="triangle-alert", tone="error")])

    def _show(self, entries: Sequence[Entry]) -> None:
        self.list.set_entries(entries)
        self._place()

    def _place(self) -> None:
        top = _TOP if self.height() >= _ROOMY else _TOP_IN_A_DIALOG
        rows = min(len(self.list.entries), _MOST_ROWS, (self.height() - 2 * top - 40) // ROW_HEIGHT)
        self.list.setFixedHeight(max(rows, 1) * ROW_HEIGHT)
        width = min(_WIDTH, self.width() - 40)
        if layout := self._card.layout():
            layout.activate()
        self._card.setGeometry((self.width() - width) // 2, top, width, self._card.sizeHint().height())
