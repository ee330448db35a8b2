"""What the user's editor shows of the chat's folder: a chip that goes with the message, and a warning."""

from pathlib import PurePath

from PySide6.QtWidgets import QWidget

from roost.model.editors import EditorContext, context_of, unsaved_in, unsaved_warning
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import cross
from roost.ui.widgets.chip import Chip
from roost.ui.widgets.layout import STRETCH, Growing, column, holding, row
from roost.ui.widgets.text import Icon, note


class EditorContextBar(QWidget):
    def __init__(self, current: OpenChat) -> None:
        super().__init__()
        self.context: EditorContext | None = None  # as the chip shows it
        self._current, self._link = current, current.link
        self._removed_from: set[str] = set()  # drafts, until each is sent
        self._chip = Chip(cross("Remove editor context", self._remove))
        self._unsaved = note(tone="waiting")
        self._warning = holding(
            row(Icon("triangle-alert", "waiting", size=14), Growing(self._unsaved), spacing=6)
        )
        self.setLayout(column(self._warning, row(self._chip, STRETCH), spacing=4))
        self.hide()
        for signal in (current.changed, self._link.editors_changed, self._link.settings_changed):
            signal.connect(self._refresh)

    def offer_again(self, key: str) -> None:
        self._removed_from.discard(key)
        self._refresh()

    def _remove(self) -> None:
        self._removed_from.add(self._current.key)
        self._refresh()

    def _refresh(self) -> None:
        current = self._current
        windows = self._link.editors if current.folder and not current.wants_worktree else ()
        is_wanted = self._link.settings.editor_context and current.key not in self._removed_from
        self.context = context = context_of(current.folder, windows) if is_wanted else None
        unsaved = () if current.is_read_only else unsaved_in(current.folder, windows)
        if context:
            lines = f":{context.selection.lines}" if context.selection else ""
            name = PurePath(context.active_file or context.root).name
            self._chip.show_as(f"Editor: {name}{lines}", "file-text", context.describe())
        self._unsaved.setText(unsaved_warning(unsaved) if unsaved else "")
        self._chip.setVisible(bool(context))
        self._warning.setVisible(bool(unsaved))
        self.setVisible(bool(context or unsaved))
