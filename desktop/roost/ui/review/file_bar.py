"""The bar above one file's diff."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QResizeEvent

from roost.model.changes import ChangedFile
from roost.ui.pages.frame import Header
from roost.ui.review.wording import facts_of, one_line, sign_of
from roost.ui.theme.fonts import text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.chip import Chip
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, keep_whole, row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.text import Label, plain_tip
from roost.ui.wording import in_a_line

BAR_HEIGHT = 42
UNDO_FILE, OPEN, WHOLE, SPLIT, VIEWED = "Undo file", "Open in editor", "Whole file", "Side by side", "Viewed"
OPEN_DIFF = "Diff in editor"

_ICONS = {
    UNDO_FILE: "undo-2",
    OPEN: "external-link",
    OPEN_DIFF: "file-diff",
    WHOLE: "unfold-vertical",
    SPLIT: "columns-2",
    VIEWED: "square",
}
_ROOMY = 640
_YOURS = "No action of the agent accounts for this change. You may have made it during the turn."


class Command(NamedTuple):
    key: str
    act: Callable[[], object]
    applies: Callable[[], bool] = lambda: True
    is_on: Callable[[], bool] | None = None
    otherwise: Callable[[], object] = lambda: None

    def attempt(self) -> None:
        (self.act if self.applies() else self.otherwise)()


class FileBar(Header):
    def __init__(
        self, commands: Mapping[str, Command], files: Callable[[], Iterable[Entry]], picker: Picker
    ) -> None:
        name, facts, yours = Dropdown("File", files, picker), Label(font=text_font(12), tone="dim"), Chip()
        buttons = {
            text: Button(on_click=commands[text].act, style="quiet", icon=icon, tip=text)
            for text, icon in _ICONS.items()
        }
        super().__init__(name, facts, STRETCH, yours, row(*buttons.values(), spacing=2))
        self.setFixedHeight(BAR_HEIGHT)
        self.setContentsMargins(-12, 0, -6, 0)
        self._commands, self._buttons = commands, buttons
        self._name, self._facts, self._yours = name, facts, yours
        name.variant, name.tone = "quiet", "text"
        name.setFont(text_font(13))
        yours.show_as("Possibly yours", "hand", _YOURS)
        keep_whole(yours)
        for text, button in buttons.items():
            button.setCheckable(commands[text].is_on is not None)
            button.setToolTip(plain_tip(f"{text} ({commands[text].key})"))

    def show_file(self, file: ChangedFile, undone: str) -> None:
        folder, _, name = one_line(file.path).rpartition("/")
        self._name.icon_name = sign_of(file).icon
        self._name.setText(name)
        keep_whole(self._name, up_to=170)
        facts = [undone, folder, sign_of(file).word.lower() * (not file.old_path), *facts_of(file)]
        self._facts.setText(in_a_line(*facts))
        self._facts.setToolTip(plain_tip(self._facts.text()))
        self._yours.setVisible(file.is_possibly_yours)
        self._buttons[VIEWED].icon_name = "square-check" if file.is_viewed else "square"
        self.show_buttons()

    def show_buttons(self) -> None:
        for text, button in self._buttons.items():
            command = self._commands[text]
            button.setVisible(command.applies())
            button.setChecked(bool(command.is_on and command.is_on()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for text in (UNDO_FILE, VIEWED):
            self._buttons[text].setText(text if self.width() >= _ROOMY else "")
            keep_whole(self._buttons[text])
