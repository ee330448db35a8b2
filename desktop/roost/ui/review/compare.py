"""The Compare page: the tasks that got the same prompt, side by side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from roost.host.tasks import Tasks
from roost.ui.pages.frame import Header
from roost.ui.review.candidate import Candidate
from roost.ui.review.wording import one_line
from roost.ui.theme.fonts import text_font, title_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.dropdown import CHOSEN, Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, column, holding, keep_whole, row
from roost.ui.widgets.text import KEEP_ENDS, Label

if TYPE_CHECKING:
    from roost.ui.shell import Shell

_STEPS = {Qt.Key.Key_J: 1, Qt.Key.Key_K: -1}
_HUNK_STEPS = {Qt.Key.Key_N: 1, Qt.Key.Key_P: -1}


class ComparePage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.candidates: dict[str, Candidate] = {}
        self._shell, self._tasks = shell, Tasks()
        self._chosen = ""  # until the user picks a file, it is the one that most of them changed
        self._path = ""
        self._paths: dict[str, int] = {}  # how many changed each
        self._prompt = Label(font=text_font(12), tone="dim")
        self._file = Dropdown("File", self._entries, shell.picker)
        self._file.icon_name, self._file.cut = "file-diff", KEEP_ENDS
        self._file.setMaximumWidth(320)
        back = Button(on_click=self._leave, style="quiet", icon="arrow-left", tip="Back to the chat")
        title = Label("Compare", title_font())
        keep_whole(title)
        header = Header(back, title, self._prompt, STRETCH, self._file)
        header.setContentsMargins(-8, 0, 0, 0)
        self._columns = row(spacing=10, margins=(12, 12, 12, 12))
        area = QScrollArea()
        area.setWidgetResizable(True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(holding(self._columns))
        self.setLayout(column(header, area, spacing=0))
        shell.link.chat_changed.connect(self._on_chat)
        shell.closers.push_async_callback(self._tasks.close)

    def showEvent(self, event: QShowEvent) -> None:
        self._gather()
        for each in self.candidates.values():
            each.watch.set_awake(True)

    def hideEvent(self, event: QHideEvent) -> None:
        for each in self.candidates.values():
            each.watch.set_awake(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, paths = Qt.Key(event.key()), list(self._paths)
        if key == Qt.Key.Key_Escape:
            self._leave()
        elif key in _STEPS and paths:
            self._choose(paths[(paths.index(self._path) + _STEPS[key]) % len(paths)])
        elif key in _HUNK_STEPS:
            for each in self.candidates.values():
                each.pane.view.step_hunk(_HUNK_STEPS[key])
        else:
            event.ignore()

    def _leave(self) -> None:
        self._shell.navigator.open_chat(self._shell.current.require().id)

    def _on_chat(self, chat: str) -> None:
        self._gather()
        if chat in self.candidates:
            self.candidates[chat].refresh()

    def _gather(self) -> None:
        link, own = self._shell.link, self._shell.current.chat
        if not own or not self.isVisible():
            return
        self._prompt.setText(own.title)
        kind = (own.project, own.prompt_key or None)
        peers = [
            each for each in link.chats.values() if each is own or (each.project, each.prompt_key) == kind
        ]
        wanted = [each.id for each in sorted(peers, key=lambda each: each.created_at)]
        if wanted == list(self.candidates):
            return
        for gone in self.candidates.keys() - set(wanted):
            self.candidates.pop(gone).retire()
        self.candidates = {chat: self.candidates.get(chat) or self._add(chat) for chat in wanted}
        self._show_files()

    def _add(self, chat: str) -> Candidate:
        candidate = Candidate(chat, self._shell.link, self._shell.actions, self._tasks)
        self._columns.addWidget(candidate, 1)
        candidate.changed.connect(self._show_files)
        candidate.watch.set_awake(True)
        return candidate

    def _entries(self) -> Iterator[Entry]:
        for path, changers in self._paths.items():
            text = f"{one_line(path)} ({changers} of {len(self.candidates)})"
            yield Entry(text, partial(self._choose, path), end_icon=CHOSEN * (path == self._path))

    def _choose(self, path: str) -> None:
        self._chosen = path
        self._show_files()

    def _show_files(self) -> None:
        found = (each.watch.changes for each in self.candidates.values())
        self._paths = Counter(sorted(file.path for changes in found if changes for file in changes.files))
        commonest = max(self._paths, key=self._paths.__getitem__, default="")
        self._path = self._chosen if self._chosen in self._paths else commonest
        self._file.setText(one_line(self._path))
        keep_whole(self._file, up_to=220)
        self._file.setVisible(bool(self._paths))
        for each in self.candidates.values():
            each.show_file(self._path)
