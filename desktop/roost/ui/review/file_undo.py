"""Undoing the file in view, or one of its hunks."""

from roost.model.changes import ChangedFile
from roost.ui.landing.actions import WorkActions
from roost.ui.link import Link
from roost.ui.review.file_bar import Command
from roost.ui.review.overlays import Overlays
from roost.ui.review.pane import DiffPane
from roost.ui.review.undone import Undone, can_undo
from roost.ui.review.watch import ChangesWatch
from roost.ui.widgets.fact import Fact

_PICK_A_TURN = "To undo a file or a hunk, first pick its turn under “Whole chat”."


class FileUndo:
    def __init__(
        self, link: Link, watch: ChangesWatch, work: WorkActions, pane: DiffPane, overlays: Overlays
    ) -> None:
        self.of_hunk = Command("U", self._undo_hunk, self._can_undo_hunk, otherwise=self._explain)
        self.of_file = Command("Shift+U", self._undo, self._can_undo_file, otherwise=self._explain)
        self._link, self._watch, self._work, self._overlays = link, watch, work, overlays
        self._pane, self._view = pane, pane.view
        self._path, self._offers_hunks = "", False
        overlays.hunk_undone.connect(self._undo)

    def follow(self, file: ChangedFile, undone: Undone) -> None:
        has_hunks = bool(file.old_blob and file.new_blob)  # where it came or went, its one hunk is the file
        self._path, self._view.undone = file.path, undone
        self._offers_hunks = has_hunks and not self._pane.is_whole and can_undo(self._watch)
        self._overlays.offer_undo(self._offers_hunks)
        self._view.viewport().update()

    def _can_undo_hunk(self) -> bool:
        sheet, undone = self._view.sheet, self._view.undone
        return self._offers_hunks and sheet.row_count > 0 and not undone.covers(sheet.patch, sheet.current)

    def _can_undo_file(self) -> bool:
        return can_undo(self._watch) and not self._view.undone.covers_all(self._view.sheet.patch)

    def _undo_hunk(self) -> None:
        self._undo(self._view.sheet.current)

    def _undo(self, index: int | None = None) -> None:
        if chat := self._watch.chat:
            hunk = None if index is None else self._view.sheet.patch.hunk(index)
            self._link.do(self._work.undo(chat, self._watch.number, self._path, hunk))

    def _explain(self) -> None:
        if self._watch.number is None:
            self._link.told.emit(Fact(_PICK_A_TURN, icon="info", tone="dim"))
