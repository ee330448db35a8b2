"""The changed files, in their folders."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from roost.model.changes import ChangedFile
from roost.model.text import counted
from roost.ui.review.undone import NOTHING, Undone
from roost.ui.review.wording import facts_of, one_line, sign_of
from roost.ui.theme import look
from roost.ui.theme.colors import Token
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import paint_icon
from roost.ui.widgets.entry import Entry, paint_entry
from roost.ui.widgets.entry_list import EntryList, Index

_HEIGHT, _INDENT, _DEEPEST = 28, 12, 6


def in_order(files: Sequence[ChangedFile]) -> list[ChangedFile]:
    """As the tree lists them: a folder's folders come before its files."""
    return sorted(files, key=lambda file: _rank(file.path))


def _rank(path: str) -> list[tuple[bool, str, str]]:
    *folders, name = path.split("/")
    return [*((False, each.casefold(), each) for each in folders), (True, name.casefold(), name)]


class FileTree(EntryList):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__("Changed files")
        self.lit_key = ""
        self.depths: dict[str, int] = {}
        self.files: dict[str, ChangedFile] = {}
        self.comments: Mapping[str, int] = {}
        self.undone: Mapping[str, Undone] = {}
        self._folded: set[str] = set()
        self.setItemDelegate(_Painter(self))

    def show_files(
        self, files: Mapping[str, ChangedFile], comments: Mapping[str, int], undone: Mapping[str, Undone]
    ) -> None:
        if (files, comments, undone) != (self.files, self.comments, self.undone):
            self.files, self.comments, self.undone = dict(files), comments, undone
            self._rebuild()

    def light(self, path: str) -> None:
        if path == self.lit_key:
            return
        self.lit_key = path
        if hiding := {folder for folder in self._folded if path.startswith(folder)}:
            self._folded -= hiding
            self._rebuild()
        row = next((at for at, entry in enumerate(self.entries) if entry.key == path), -1)
        self.setCurrentIndex(self.model().index(row, 0))
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_sideways = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if not is_sideways:
            super().keyPressEvent(event)
        key = self.entries[self.currentIndex().row()].key if self.currentIndex().isValid() else ""
        if key in self.files:
            self.picked.emit(key)
        elif key and is_sideways and (key in self._folded) == (event.key() == Qt.Key.Key_Right):
            self._fold(key)

    def _fold(self, folder: str) -> None:
        self._folded ^= {folder}
        self._rebuild()

    def _rebuild(self) -> None:
        self.depths = {}
        self.set_entries(list(self._entries(list(self.files), "", 0)), keep_place=True)

    def _entries(self, paths: list[str], folder: str, depth: int) -> Iterator[Entry]:
        for name, group in groupby(paths, lambda path: "".join(path[len(folder) :].partition("/")[:2])):
            inside = list(group)
            if not name.endswith("/"):
                self.depths[inside[0]] = depth
                yield self._file_entry(self.files[inside[0]], name)
                continue
            key = inside[0].rpartition("/")[0] + "/"
            while not inside[-1].startswith(key):  # folders that hold only one another share a row
                key = key[:-1].rpartition("/")[0] + "/"
            self.depths[key], is_folded = depth, key in self._folded
            icon, state = ("chevron-right", "folded") if is_folded else ("chevron-down", "unfolded")
            state = f"{counted(len(inside), 'file')}, {state}"
            yield Entry(
                one_line(key[len(folder) : -1]), partial(self._fold, key), "", icon, "dim", key, state
            )
            if not is_folded:
                yield from self._entries(inside, key, depth + 1)

    def _file_entry(self, file: ChangedFile, name: str) -> Entry:
        word, icon, tone = sign_of(file)
        states = [word, *facts_of(file), "possibly yours" * file.is_possibly_yours, "viewed" * file.is_viewed]
        states.append(counted(self.comments[file.path], "comment") if file.path in self.comments else "")
        states.append(self.undone.get(file.path, NOTHING).in_words)
        detail = (
            "binary"
            if file.is_binary
            else f"+{file.added:,} −{file.removed:,}" * bool(file.added + file.removed)
        )
        choose, state = partial(self._pick, file.path), ", ".join(filter(None, states))
        return Entry(one_line(name), choose, detail, icon, tone, file.path, state)

    def _pick(self, path: str) -> None:
        self.picked.emit(path)


class _Painter(QStyledItemDelegate):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, _HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tree, entry = self._tree, self._tree.entries[index.row()]
        file = tree.files.get(entry.key)
        painter.save()
        paint_entry(
            *(painter, option.rect, Entry("", entry.choose), tree.text_size),
            lit=entry.key == tree.lit_key,
            hover=bool(option.state & QStyle.StateFlag.State_MouseOver),
            focus=index == tree.currentIndex() and tree.hasFocus(),
        )
        area = option.rect.adjusted(7 + _INDENT * min(tree.depths[entry.key], _DEEPEST), 0, -8, 0)
        is_viewed = bool(file and file.is_viewed)
        icon = QRect(area.left(), area.center().y() - 6, 14, 14)
        paint_icon(painter, "check" if is_viewed else entry.icon, icon, "ok" if is_viewed else entry.tone)
        area.adjust(20, 0, 0, 0)
        if file:
            self._paint_marks(painter, area, file)
        painter.setFont(text_font(tree.text_size))
        painter.setPen(look.color("text" if file and not is_viewed else "dim"))
        name = painter.fontMetrics().elidedText(entry.text, Qt.TextElideMode.ElideMiddle, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        painter.restore()

    def _paint_marks(self, painter: QPainter, area: QRect, file: ChangedFile) -> None:
        """From the right. They take their room out of `area`."""
        counts: list[tuple[str, Token, int]] = [
            ("binary", "dim", file.is_binary),
            (f"−{file.removed:,}", "error", file.removed),
            (f"+{file.added:,}", "ok", file.added),
        ]
        painter.setFont(text_font(11))
        if self._tree.undone.get(file.path, NOTHING).is_whole:
            counts = [("undone", "dim", True)]
        for text, tone, is_there in counts:
            if is_there:
                painter.setPen(look.color(tone))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, text)
                area.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(text) - 5, 0)
        icons: list[tuple[str, Token, bool]] = [
            ("message-square", "link", file.path in self._tree.comments),
            ("undo-2", "waiting", file.path in self._tree.undone),
            ("hand", "waiting", file.is_possibly_yours),
        ]
        for icon, tone, is_there in icons:
            if is_there:
                paint_icon(painter, icon, QRect(area.right() - 13, area.center().y() - 5, 13, 13), tone)
                area.adjust(0, 0, -18, 0)
