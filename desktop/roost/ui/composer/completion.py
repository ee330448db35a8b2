"""The list beside the composer that completes /commands and @files."""

import re
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from roost.model.operations.writing import CompleteFile
from roost.ui.composer.editor import Editor
from roost.ui.composer.slash import Slash
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.card import GLOW, Card
from roost.ui.widgets.entry import ROW_HEIGHT, Entry
from roost.ui.widgets.entry_list import EntryList
from roost.ui.widgets.field import is_enter
from roost.ui.widgets.layout import column
from roost.ui.widgets.picker import matching

_FILE = re.compile(r"(?<!\S)@\S*$")
_COMMAND = re.compile(r"/[^\s/]*")
_MOST_ROWS = 8


class Completion(Card):
    def __init__(
        self, current: OpenChat, editor: Editor, slash: Slash, below: QWidget, page: QWidget
    ) -> None:
        super().__init__()
        self._current, self._editor, self._slash, self._below = current, editor, slash, below
        self._work = current.link.latest()
        self._listed_for = ""
        self.list = EntryList("Completions")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.list, margins=(6, 6, 6, 6)))
        self.setParent(page)
        self.hide()
        editor.textChanged.connect(self._on_edit)
        editor.cursorPositionChanged.connect(self._on_move)
        editor.focus_changed.connect(self._dismiss)

    def take_key(self, event: QKeyEvent) -> bool:
        if self.isHidden():
            return False
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event.key() == Qt.Key.Key_Tab:
            self.list.choose_current()
        elif is_enter(event) and not self._enter_completes(event):
            self._dismiss()
            return False
        else:
            return self.list.take_key(event)
        return True

    def _enter_completes(self, event: QKeyEvent) -> bool:
        word = self._word()
        is_whole_command = self.list.entries[self.list.currentIndex().row()].text == word
        is_plain = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        return is_plain and word == self._listed_for and not is_whole_command

    def _word(self) -> str:
        """What is being typed, if it can be completed."""
        cursor = self._editor.textCursor()
        is_first_line = cursor.blockNumber() == 0
        cursor.clearSelection()
        cursor.movePosition(
            QTextCursor.MoveOperation.Left,
            QTextCursor.MoveMode.KeepAnchor,
            min(cursor.positionInBlock(), 200),
        )
        before = cursor.selectedText()
        found = (is_first_line and _COMMAND.fullmatch(before)) or _FILE.search(before)
        return found[0] if found else ""

    def _on_edit(self) -> None:
        if (word := self._word()) and self._editor.hasFocus():
            self._work.start(self._fill(word))
        else:
            self._dismiss()

    def _on_move(self) -> None:
        if not self.isHidden() and not self._word():
            self._dismiss()

    def _dismiss(self) -> None:
        self._work.cancel()
        self.hide()

    async def _fill(self, word: str) -> None:
        if word.startswith("/"):
            commands = await self._slash.commands()
            offered = (
                Entry(f"/{each.name}", partial(self._insert, f"/{each.name}"), each.description)
                for each in commands
            )
            entries = sorted(matching(offered, word), key=lambda entry: entry.text != word)
        else:
            files = await self._current.link.run(CompleteFile(self._current.folder, word[1:]))
            entries = [
                Entry(
                    file, partial(self._insert, f'@"{file}"' if " " in file else f"@{file}"), icon="file-text"
                )
                for file in files
            ]
        self._listed_for = word
        self.list.set_entries(entries)
        self.setVisible(bool(entries))
        page = self.parentWidget() or self
        corner = self._below.mapTo(page, QPoint(GLOW, 0))
        under = corner.y() + self._below.height() + 2
        room_above, room_under = corner.y(), page.height() - under
        rows = min(len(entries), _MOST_ROWS, (max(room_above, room_under) - 20) // ROW_HEIGHT)
        self.list.setFixedHeight(height := rows * ROW_HEIGHT)
        top = corner.y() - height - 14 if room_above >= room_under else under
        self.setGeometry(corner.x(), top, self._below.width() - 2 * GLOW, height + 12)
        self.raise_()

    def _insert(self, text: str) -> None:
        cursor = self._editor.textCursor()
        cursor.clearSelection()
        length = len(self._word().encode("utf-16-le")) // 2  # Qt counts UTF-16 units
        cursor.setPosition(cursor.position() - length, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(f"{text} ")
