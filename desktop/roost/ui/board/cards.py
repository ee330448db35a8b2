"""The tasks by wave. Only the cards in view are drawn, and none is a widget, so a long plan costs little."""

from collections.abc import Mapping
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from roost.model.plans import TaskStatus
from roost.ui.board.faces import Face
from roost.ui.board.progress import Tally, in_words, paint_progress, tally_of
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.theme.icons import paint_icon
from roost.ui.widgets.entry import Entry, paint_text
from roost.ui.widgets.entry_list import Index
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.keyed_list import KeyedList
from roost.ui.wording import in_a_line

_HEADING, _CARD, _LINE, _GAP = 36, 62, 20, 6
_TEXT_LEFT, _BAR = 38, 72
_RIGHT = Qt.AlignmentFlag.AlignRight


class TaskCards(KeyedList):
    opened = Signal()  # by a click or Enter, where the arrows only select
    chat_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__("Tasks", _CARD)
        self.faces: Mapping[str, Face] = {}
        self.waves: dict[str, Tally] = {}  # by heading
        self.setItemDelegate(_Painter(self))

    def show_faces(self, faces: Mapping[str, Face], wanted: str, *, with_done: bool) -> None:
        entries: list[Entry] = []
        words, heights = wanted.casefold().split(), self._heights()
        self.faces = faces
        for wave, group in groupby(faces.values(), key=lambda face: face.task.wave):
            members, name = list(group), f"Wave {wave}"
            self.waves[name] = tally = tally_of(face.task for face in members)
            if shown := [_entry(face) for face in members if _is_wanted(face, words, with_done)]:
                entries += (Entry(name, detail=in_words(tally), is_heading=True), *shown)
        self.fill(entries)
        if heights != self._heights():
            self.doItemsLayout()

    def chat_link(self, key: str) -> QRect:
        """Empty if the task has no chat."""
        row = next(at for at, entry in enumerate(self.entries) if entry.key == key)
        return _chat_box(self.visualRect(self.model().index(row, 0)), self.faces[key])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and self.selected:
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_on_link = self._chat_at(event.position().toPoint())
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_on_link else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if event.button() != Qt.MouseButton.LeftButton or not self._key_at(point):
            return
        if chat := self._chat_at(point):
            self.chat_wanted.emit(chat)
        else:
            self.opened.emit()

    def _heights(self) -> list[int]:
        return [len(face.warnings) for face in self.faces.values()]

    def _key_at(self, point: QPoint) -> str:
        return self.entries[index.row()].key if (index := self.indexAt(point)).isValid() else ""

    def _chat_at(self, point: QPoint) -> str | None:
        face = self.faces.get(self._key_at(point))
        return face.chat.id if face and face.chat and self.chat_link(face.task.id).contains(point) else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: TaskCards) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        face = self._view.faces.get(self._view.entries[index.row()].key)
        return QSize(60, _CARD + _LINE * len(face.warnings) if face else _HEADING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, entry = self._view, self._view.entries[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.is_heading:
            _paint_wave(painter, option.rect.adjusted(2, 6, -4, 0), entry, view.waves[entry.text])
        else:
            is_lit, is_hovered = entry.key == view.selected, option.state & QStyle.StateFlag.State_MouseOver
            box = QRectF(option.rect).adjusted(1, 1, -1, 1 - _GAP)
            edge: Token = "link" if is_lit else "wire" if is_hovered else "line"
            painter.setPen(QPen(look.color(edge), 2 if is_lit and view.hasFocus() else 1))
            painter.setBrush(look.color("user" if is_lit else "card"))
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)
            _paint_card(painter, option.rect, view.faces[entry.key])
        painter.restore()


def _is_wanted(face: Face, words: list[str], with_done: bool) -> bool:
    if not with_done and face.task.status is TaskStatus.DONE and not face.trouble:
        return False
    text = f"{face.task.name} {face.sign.word}".casefold()
    return all(word in text for word in words)


def _entry(face: Face) -> Entry:
    said = ("Next" * face.is_next, face.sign.word, face.remark, face.chat_name, *face.warnings)
    return Entry(face.task.name, key=face.task.id, state=in_a_line(*said))


def _paint_wave(painter: QPainter, box: QRect, entry: Entry, tally: Tally) -> None:
    paint_text(painter, box, entry.text.upper(), text_font(11, QFont.Weight.Medium), "dim")
    paint_text(painter, box.adjusted(0, 0, -_BAR - 10, 0), entry.detail, text_font(12), "dim", _RIGHT)
    paint_progress(painter, QRectF(box.right() - _BAR, box.center().y() - 1, _BAR, 4), tally)


def _paint_card(painter: QPainter, box: QRect, face: Face) -> None:
    first, second = _line(box, 0), _line(box, 1)
    paint_icon(painter, face.sign.icon, QRect(box.left() + 13, first.top() + 2, 16, 16), face.sign.tone)
    if face.is_next:
        pill = QRect(first.right() - 42, first.top() + 1, 42, 18)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(look.color("accent"))
        painter.drawRoundedRect(pill, 9, 9)
        paint_text(
            painter,
            pill,
            "Next",
            text_font(11, QFont.Weight.DemiBold),
            "on_accent",
            Qt.AlignmentFlag.AlignHCenter,
        )
        first.setRight(pill.left() - 8)
    first.setLeft(paint_text(painter, first, face.task.id, code_font(12), "dim") + 8)
    paint_text(painter, first, face.task.title, text_font(13, QFont.Weight.DemiBold), "text")
    if face.chat:
        link = _chat_box(box, face)
        paint_icon(painter, "message-square", QRect(link.left(), link.top() + 4, 13, 13), "link")
        paint_text(painter, link.adjusted(18, 0, 0, 0), face.chat_name, text_font(12), "link")
        second.setRight(link.left() - 8)
    second.setLeft(paint_text(painter, second, face.sign.word, text_font(12), face.sign.tone))
    paint_text(painter, second, f" · {face.remark}" * bool(face.remark), text_font(12), "dim")
    for at, warning in enumerate(face.warnings, 2):
        line = _line(box, at)
        paint_icon(painter, "triangle-alert", QRect(box.left() + 14, line.top() + 3, 14, 14), "waiting")
        paint_text(painter, line, warning, text_font(12), "waiting")


def _line(box: QRect, number: int) -> QRect:
    return QRect(
        box.left() + _TEXT_LEFT, box.top() + 9 + number * _LINE, box.width() - _TEXT_LEFT - 12, _LINE
    )


def _chat_box(box: QRect, face: Face) -> QRect:
    if not face.chat:
        return QRect()
    line = _line(box, 1)
    width = min(QFontMetrics(text_font(12)).horizontalAdvance(face.chat_name) + 20, line.width() * 2 // 5)
    return line.adjusted(line.width() - width, 0, 0, 0)
