"""Roost's one list: the sidebar's chats, the palette, completions and pickers."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from roost.ui.widgets.entry import ROW_HEIGHT, Entry, paint_entry
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.text import plain_tip

Index = QModelIndex | QPersistentModelIndex


class _Model(QAbstractListModel):
    entries: Sequence[Entry] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        entry = self.entries[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return ", ".join(filter(None, (entry.text, entry.detail, entry.state)))
        if role == Qt.ItemDataRole.ToolTipRole and entry.state:
            return plain_tip(f"{entry.text}\n{entry.state}")
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_live = index.isValid() and self.entries[index.row()].is_live
        return Qt.ItemFlag.ItemIsEnabled if is_live else Qt.ItemFlag.NoItemFlags


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "EntryList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, self._view.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, entry = self._view, self._view.entries[index.row()]
        is_current = index == view.currentIndex()
        painter.save()
        paint_entry(
            *(painter, option.rect.adjusted(0, 8 if entry.is_heading else 0, 0, 0), entry, view.text_size),
            lit=is_current if view.lit_key is None else bool(entry.key) and entry.key == view.lit_key,
            hover=bool(option.state & QStyle.StateFlag.State_MouseOver),
            focus=is_current and view.hasFocus(),
        )
        painter.restore()


class EntryList(QListView):
    chosen = Signal()  # just before the entry's own function is called
    row_height = ROW_HEIGHT

    def __init__(self, name: str, text_size: int = 13) -> None:
        super().__init__()
        self.text_size = text_size
        self.lit_key: str | None = None  # None lights the keyboard's row
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._choose)

    @property
    def entries(self) -> Sequence[Entry]:
        return self._model.entries

    def set_entries(self, entries: Sequence[Entry], *, keep_place: bool = False) -> None:
        if keep_place and [entry.key for entry in entries] == [entry.key for entry in self.entries]:
            self._model.entries = entries
            self.viewport().update()
            return
        row, offset = self.currentIndex().row(), self.verticalScrollBar().value()
        kept_key = self.entries[row].key if keep_place and row >= 0 else None
        self._model.beginResetModel()
        self._model.entries = entries
        self._model.endResetModel()
        rows = (
            at for at, entry in enumerate(entries) if (entry.key == kept_key if kept_key else entry.is_live)
        )
        self.setCurrentIndex(self._model.index(next(rows, -1)))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(offset if keep_place else 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.choose_current()
        else:
            super().keyPressEvent(event)

    def take_key(self, event: QKeyEvent) -> bool:
        """For a list that is steered from a text field: use the key if it is the list's."""
        if event.key() in (
            Qt.Key.Key_Up,
            Qt.Key.Key_Down,
            Qt.Key.Key_PageUp,
            Qt.Key.Key_PageDown,
        ) or is_enter(event):
            self.keyPressEvent(event)
            return True
        return False

    def choose_current(self) -> None:
        self._choose(self.currentIndex())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and (choose := self.entries[index.row()].choose):
            self.chosen.emit()
            choose()


class ShortList(EntryList):
    """On a page: as tall as its rows, up to a limit, and with none of them lit."""

    row_height = 30

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__(name)
        self.lit_key = ""
        self._most_rows = most_rows

    def set_entries(self, entries: Sequence[Entry], *, keep_place: bool = False) -> None:
        self.setFixedHeight(min(len(entries), self._most_rows) * self.row_height)
        super().set_entries(entries, keep_place=keep_place)
