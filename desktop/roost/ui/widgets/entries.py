"""Roost's one list: the sidebar's chats, the palette, completions and pickers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.text import plain_tip

Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 34


@dataclass(frozen=True)
class Entry:
    text: str
    choose: Callable[[], object] | None = None
    detail: str = ""
    icon: str = ""
    tone: Token = "dim"
    key: str = ""
    state: str = ""  # in words, for a tool tip and a screen reader
    end_icon: str = ""
    is_heading: bool = False
    is_unread: bool = False


def paint_entry(
    painter: QPainter, box: QRect, entry: Entry, size: int, *, lit: bool, hover: bool, focus: bool
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    hover = hover and entry.choose is not None
    is_outlined = focus or (lit and not look.is_decorated)
    painter.setPen(QPen(look.color("link"), 1) if is_outlined else Qt.PenStyle.NoPen)
    painter.setBrush(look.color("user") if lit else look.color("text", 0.06 if hover else 0))
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 7, 7)
    area, top = box.adjusted(8, 0, -8, 0), box.center().y() - 7
    if entry.icon:
        paint_icon(painter, entry.icon, QRect(area.left(), top, 16, 16), entry.tone)
        area.adjust(23, 0, 0, 0)
    if entry.is_unread:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color("link"))
        painter.drawEllipse(area.right() - 9, top + 4, 7, 7)
        area.adjust(0, 0, -16, 0)
    elif entry.end_icon:
        paint_icon(painter, entry.end_icon, QRect(area.right() - 12, top + 1, 14, 14), "dim")
        area.adjust(0, 0, -18, 0)
    if entry.is_heading:
        _paint_text(painter, area, entry.text.upper(), text_font(11), "dim")
        return
    font = text_font(size, QFont.Weight.DemiBold if entry.is_unread else QFont.Weight.Normal)
    detail_width = entry.detail and QFontMetrics(text_font(12)).horizontalAdvance(entry.detail) + 14
    text_area = area.adjusted(0, 0, -min(detail_width or 0, area.width() * 2 // 5), 0)
    area.setLeft(_paint_text(painter, text_area, entry.text, font, "text" if entry.choose else "dim") + 12)
    _paint_text(painter, area, entry.detail, text_font(12), "dim", Qt.AlignmentFlag.AlignRight)


def _paint_text(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    tone: Token,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """Gives where the text ends."""
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(look.color(tone))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return area.left() + metrics.horizontalAdvance(shown)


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
        can_choose = index.isValid() and self.entries[index.row()].choose
        return Qt.ItemFlag.ItemIsEnabled if can_choose else Qt.ItemFlag.NoItemFlags


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "EntryList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, ROW_HEIGHT)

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
            at for at, entry in enumerate(entries) if (entry.key == kept_key if kept_key else entry.choose)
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
