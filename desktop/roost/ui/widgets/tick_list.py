"""Files to tick, however many there are."""

from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QWidget

from roost.model.text import printable
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.entry_list import EntryList
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import Label

_ROW_HEIGHT = 26


class _List(EntryList):
    row_height = _ROW_HEIGHT

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.choose_current()
        else:
            super().keyPressEvent(event)


class TickList(QWidget):
    changed = Signal()

    def __init__(
        self,
        name: str,
        details: Mapping[str, str],
        ticked: Iterable[str],
        *,
        most_rows: int = 7,
        tone: Token = "text",
        explanation: QWidget | None = None,
    ) -> None:
        """`details` has a few words for each path."""
        super().__init__()
        self._details, self._ticked = details, set(ticked)
        self._list = _List(name)
        self._list.lit_key = ""
        self._list.setFixedHeight(min(len(details), most_rows) * _ROW_HEIGHT)
        self._count = Label(font=text_font(12), tone="dim")
        self._all = Button(on_click=self._tick_all, style="quiet", tone="link")
        heading = row(Label(name, text_font(13, QFont.Weight.Medium), tone), self._count, STRETCH, self._all)
        card = Card(column(self._list, margins=(4, 4, 4, 4)), "line" if tone == "text" else tone)
        self.setLayout(column(heading, *filter(None, [explanation]), card, spacing=4))
        self._show()

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(path for path in self._details if path in self._ticked)

    @property
    def unticked(self) -> tuple[str, ...]:
        return tuple(path for path in self._details if path not in self._ticked)

    def _tick_all(self) -> None:
        self._ticked = set(self._details) if self.unticked else set()
        self._show()

    def _toggle(self, path: str) -> None:
        self._ticked ^= {path}
        self._show()

    def _show(self) -> None:
        self._list.set_entries([self._entry(path) for path in self._details], keep_place=True)
        self._count.setText(f"{len(self._ticked):,} of {len(self._details):,} ticked")
        self._all.setText("Tick all" if self.unticked else "Tick none")
        self.changed.emit()

    def _entry(self, path: str) -> Entry:
        is_on = path in self._ticked
        return Entry(
            printable(path),
            partial(self._toggle, path),
            self._details[path],
            icon="square-check" if is_on else "square",
            tone="link" if is_on else "dim",
            key=path,
            state="ticked" if is_on else "not ticked",
            is_path=True,
        )
