"""The changed files beside the diff of one of them, and what can be done to that one."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from roost.host.tasks import Tasks
from roost.model.changes import ChangedFile, Changes
from roost.model.editors import window_on
from roost.model.operations.editing import OpenDiff
from roost.model.operations.reviewing import MarkViewed
from roost.model.operations.system import OpenInEditor
from roost.model.review import Comment
from roost.ui.chat.actions import ChatActions
from roost.ui.link import Link
from roost.ui.pages.frame import Header
from roost.ui.review.comments import CommentBar, comment_on
from roost.ui.review.file_bar import (
    BAR_HEIGHT,
    OPEN,
    OPEN_DIFF,
    SPLIT,
    UNDO_FILE,
    VIEWED,
    WHOLE,
    Command,
    FileBar,
)
from roost.ui.review.file_tree import FileTree, in_order
from roost.ui.review.file_undo import FileUndo
from roost.ui.review.overlays import Overlays, line_of
from roost.ui.review.pane import DiffPane
from roost.ui.review.undone import NOTHING, Undone, undone_files
from roost.ui.review.watch import ChangesWatch
from roost.ui.review.wording import one_line, size_of
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.dropdown import CHOSEN
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, column, holding, row
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.text import Label

_TREE_WIDTH = 250
_ROOM_FOR_THE_TREE = 760


class Browser(QWidget):
    def __init__(
        self, link: Link, watch: ChangesWatch, actions: ChatActions, bar: CommentBar, tasks: Tasks
    ) -> None:
        super().__init__()
        self.tree, self.pane = FileTree(), DiffPane("Diff", link, tasks, offers_comments=True)
        self._link, self._watch, self._comments = link, watch, bar
        self._files: dict[str, ChangedFile] = {}
        self._undone: dict[str, Undone] = {}
        self._path = ""
        self._sought: Comment | None = None
        self._overlays = Overlays(view := self.pane.view, bar.card_for)
        self._undo = FileUndo(link, watch, actions.work, self.pane, self._overlays)
        self._commands = self._list_commands()
        self._bar = FileBar(self._commands, self._entries, actions.picker)
        self._size, self._progress = Label(font=text_font(12)), Label(font=text_font(12), tone="dim")
        summary = Header(self._size, STRETCH, self._progress)
        summary.setFixedHeight(BAR_HEIGHT)
        summary.setContentsMargins(-5, 0, -4, 0)
        edge = QFrame()
        edge.setObjectName("edge")
        edge.setFixedWidth(1)
        files = column(summary, column(self.tree, margins=(6, 6, 4, 0)), spacing=0)
        self._side = holding(row(files, edge, spacing=0))
        self._side.setFixedWidth(_TREE_WIDTH)
        self.setLayout(row(self._side, column(self._bar, self.pane, spacing=0), spacing=0))
        for command in self._commands.values():
            shortcut = QShortcut(QKeySequence(command.key), self)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(lambda command=command: command.attempt())
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(
            lambda at: self._menu().popup(view.viewport().mapToGlobal(at))
        )
        bar.keys.clicked.connect(lambda: self._menu().popup_above(bar.keys))
        view.lines_picked.connect(self._comment)
        self.tree.picked.connect(self._go_to)
        self.pane.loaded.connect(self._reach_sought)
        self.pane.loaded.connect(self._bar.show_buttons)
        self._link.editors_changed.connect(self._follow_editors)
        bar.changed.connect(self._show_comments)
        bar.sought.connect(self._seek)

    def show_changes(self, changes: Changes | None) -> None:
        files = {file.path: file for file in in_order(changes.files if changes else ())}
        if files and self._path not in files:
            later = (
                list(self._files)[list(self._files).index(self._path) :] if self._path in self._files else []
            )
            unviewed = (path for path, file in files.items() if not file.is_viewed)
            self._path = next(each for each in (*later, *unviewed, *files) if each in files)
        self._files, self._undone = files, undone_files(self._watch)
        self._size.setText(size_of(changes) if changes else "")
        self._progress.setText(f"{sum(file.is_viewed for file in files.values()):,} viewed")
        self._show_tree()
        if files:
            self._go_to(self._path)
        else:
            self.pane.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._side.setVisible(self.width() >= _ROOM_FOR_THE_TREE)

    @property
    def _file(self) -> ChangedFile:
        return self._files[self._path]

    def _follow_editors(self) -> None:
        if self._path in self._files:
            self._bar.show_buttons()

    def _list_commands(self) -> dict[str, Command]:
        pane, view = self.pane, self.pane.view

        def has_both() -> bool:
            return "" != self._file.old_blob != self._file.new_blob != "" and not self._file.is_binary

        def has_editor() -> bool:
            chat = self._link.chats.get(self._watch.id)
            folders = (chat.folder, chat.home) if chat and not self._file.is_binary else ()
            return any(window_on(folder, self._link.editors) for folder in folders)

        return {
            "Comment": Command("C", self._comment, lambda: bool(view.sheet.selected())),
            OPEN: Command("O", self._open, lambda: bool(self._file.new_blob)),
            OPEN_DIFF: Command("D", lambda: self._link.do(OpenDiff(self._watch.id, self._file)), has_editor),
            "Undo hunk": self._undo.of_hunk,
            UNDO_FILE: self._undo.of_file,
            VIEWED: Command("V", self._toggle_viewed, is_on=lambda: self._file.is_viewed),
            SPLIT: Command("S", self._toggle_split, has_both, lambda: pane.is_split),
            WHOLE: Command("W", self._toggle_whole, has_both, lambda: pane.is_whole),
            "Next hunk": Command("N", partial(self._step_hunk, 1)),
            "Previous hunk": Command("P", partial(self._step_hunk, -1)),
            "Next file": Command("J", partial(self._step, 1)),
            "Previous file": Command("K", partial(self._step, -1)),
        }

    def _go_to(self, path: str) -> None:
        self._path = path
        self.tree.light(path)
        self.pane.show_file(self._watch.id, self._file)
        self._undo.follow(self._file, undone := self._undone.get(path, NOTHING))
        self._bar.show_file(self._file, undone.in_words)

    def _step(self, step: int) -> None:
        paths = list(self._files)
        if 0 <= (place := paths.index(self._path) + step) < len(paths):
            self._go_to(paths[place])

    def _step_hunk(self, step: int) -> None:
        if not self.pane.view.step_hunk(step):
            self._step(step)

    def _entries(self) -> Iterator[Entry]:
        for path, file in self._files.items():
            text = one_line(path) + " (viewed)" * file.is_viewed
            yield Entry(text, partial(self._go_to, path), end_icon=CHOSEN * (path == self._path))

    def _toggle_viewed(self) -> None:
        self._link.do(MarkViewed(self._watch.id, self._file, not self._file.is_viewed))

    def _toggle_split(self) -> None:
        self.pane.set_split(not self.pane.is_split)
        self._go_to(self._path)

    def _toggle_whole(self) -> None:
        self.pane.is_whole = not self.pane.is_whole
        self._go_to(self._path)

    def _open(self) -> None:
        assert self._watch.changes
        sheet = self.pane.view.sheet
        line = sheet.patch.number(sheet.current, is_old=False) if sheet.row_count else 1
        self._link.do(
            OpenInEditor(self._watch.id, str(PurePath(self._watch.changes.checkout, self._path)), line)
        )

    def _comment(self) -> None:
        if comment := comment_on(self.pane.view.sheet, self._watch.id):
            self._comments.write(comment)

    def _show_comments(self) -> None:
        self._overlays.show_comments(self._comments.comments)
        self._show_tree()

    def _show_tree(self) -> None:
        self.tree.show_files(
            self._files, dict(Counter(each.path for each in self._comments.comments)), self._undone
        )

    def _seek(self, comment: Comment) -> None:
        if comment.path not in self._files or self._files[comment.path].is_binary:
            self._comments.write(comment)
            return
        self._sought = comment
        self._go_to(comment.path)
        if self.pane.file:
            self._reach_sought()

    def _reach_sought(self) -> None:
        sought, self._sought, view = self._sought, None, self.pane.view
        if sought and sought.path == view.sheet.path and view.sheet.row_count:
            view.show_line(line_of(sought, view.sheet.patch) or 0)
            view.setFocus()

    def _menu(self) -> PopupMenu:
        menu = PopupMenu(self)
        menu.add("Copy", self.pane.view.copy)
        for text, command in self._commands.items():
            act = command.act if command.applies() else None
            menu.add(f"{text}\t{command.key}", act, command.is_on() if command.is_on else None)
        return menu
