"""One file's diff, read when it is wanted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from roost.host.tasks import Tasks
from roost.model.changes import ChangedFile
from roost.model.errors import RoostError
from roost.model.operations.reviewing import ReadDiff
from roost.ui.link import Link
from roost.ui.review.diff_view import DiffView
from roost.ui.review.patch import Patch
from roost.ui.review.wording import READING, without_lines
from roost.ui.widgets.layout import column
from roost.ui.widgets.placeholder import Placeholder


class DiffPane(QWidget):
    loaded = Signal()

    def __init__(self, name: str, link: Link, tasks: Tasks, *, offers_comments: bool = False) -> None:
        super().__init__()
        self.view = DiffView(name, tasks, offers_comments=offers_comments)
        self.placeholder = Placeholder()  # over the view, which so keeps the focus from file to file
        self.file: ChangedFile | None = None  # the one whose lines are in the view
        self.is_split = self.is_whole = False
        self._link, self._reading = link, link.latest()
        self._wanted: ReadDiff | None = None
        self.view.setLayout(column(self.placeholder))
        self.setLayout(column(self.view, self.view.across, spacing=0))

    def show_file(self, chat: str, file: ChangedFile) -> None:
        last = self._wanted
        is_same_file = last and (last.chat, last.file.path) == (chat, file.path)
        if last and is_same_file and (last.file.version, last.is_whole) == (file.version, self.is_whole):
            return
        if not is_same_file:
            self.clear()
            self.placeholder.wait(READING)
        self._wanted = ReadDiff(chat, file, self.is_whole)
        self._reading.start(self._read(self._wanted))

    def clear(self) -> None:
        self._reading.cancel()
        self._wanted = self.file = None
        self.view.show_patch(Patch(), "", self.is_split)
        self.placeholder.clear()
        self.placeholder.show()

    def set_split(self, is_split: bool) -> None:
        self.is_split = is_split
        self.view.show_patch(self.view.sheet.patch, self.view.sheet.path, is_split)

    async def _read(self, read: ReadDiff) -> None:
        try:
            diff = await self._link.run(read)
        except RoostError as error:
            self.clear()
            self.placeholder.fail(error.problem, lambda: self.show_file(read.chat, read.file))
            return
        self.file = read.file
        self.placeholder.clear()
        self.placeholder.setVisible(not diff.hunks)
        if not diff.hunks:
            self.placeholder.say(*without_lines(read.file, diff))
        self.view.show_patch(Patch(diff.hunks), read.file.path, self.is_split)
        self.loaded.emit()
