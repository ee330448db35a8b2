"""Dialogs that are awaited. `exec()` and Qt's static dialogs would nest an event loop, which kills tasks."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QIcon
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog, QWidget

from roost.ui.theme import look
from roost.ui.theme.fonts import text_font
from roost.ui.theme.icons import icon_pixmap
from roost.ui.widgets.button import Button
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, Part, column, row
from roost.ui.widgets.text import Paragraph

_FILE_DIALOG_ICONS = {
    "backButton": "chevron-left",
    "forwardButton": "chevron-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "plus",
    "listModeButton": "columns-2",
    "detailModeButton": "list",
}


class Dialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        *body: Part,
        action: str,
        can_cancel: bool,
        width: int = 440,
        others: Sequence[QWidget] = (),
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        buttons = [Button("Cancel", self.reject)] if can_cancel else []
        buttons.append(Button(action, self.accept, style="primary"))
        heading = Paragraph(title, text_font(16, QFont.Weight.DemiBold))
        layout = column(
            heading, *body, 4, row(*others, STRETCH, *buttons), spacing=12, margins=(22, 20, 22, 18)
        )
        self.setLayout(layout)
        self.setMinimumWidth(min(width, 440))
        self.resize(width, layout.totalHeightForWidth(width))
        self.cancel_button, self.action_button = buttons[0], buttons[-1]
        self.cancel_button.setFocus()  # a stray Enter cancels

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show) and (layout := self.layout()):
            self._fit(layout.totalHeightForWidth(self.width()))
        return is_handled

    def _fit(self, height: int) -> None:
        """Wrapped code knows its height only once it has a width."""
        self.resize(self.width(), max(self.height(), min(height, self.screen().availableSize().height())))


@contextmanager
def opened(dialog: QDialog) -> Iterator[None]:
    dialog.open()
    try:
        yield
    finally:
        dialog.hide()
        dialog.deleteLater()
        if parent := dialog.parentWidget():
            parent.activateWindow()


async def is_accepted(dialog: QDialog) -> bool:
    finished = asyncio.Event()
    dialog.finished.connect(lambda: finished.set())
    with opened(dialog):
        await finished.wait()
        return dialog.result() == QDialog.DialogCode.Accepted


async def confirm(parent: QWidget, title: str, *paragraphs: str | QWidget, action: str) -> bool:
    body = (Paragraph(each, tone="dim") if isinstance(each, str) else each for each in paragraphs)
    return await is_accepted(Dialog(parent, title, *body, action=action, can_cancel=True))


async def inform(parent: QWidget, title: str, *body: Part, width: int = 440) -> None:
    await is_accepted(Dialog(parent, title, *body, action="Close", can_cancel=False, width=width))


async def ask_text(parent: QWidget, title: str, text: str, action: str) -> str | None:
    field = Field(name=title)
    field.setText(text)
    field.selectAll()
    dialog = Dialog(parent, title, field, action=action, can_cancel=True)
    field.returnPressed.connect(dialog.accept)
    field.setFocus()
    return field.text() if await is_accepted(dialog) else None


async def ask_paths(parent: QWidget, title: str, mode: QFileDialog.FileMode, start: str = "") -> list[str]:
    """AnyFile asks where to save."""
    dialog = QFileDialog(parent.window(), title, start or str(Path.home()))
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    _dress(dialog)
    return dialog.selectedFiles() if await is_accepted(dialog) else []


def _dress(dialog: QFileDialog) -> None:
    """Where the desktop has no file dialog, Qt shows its own, whose arrows are black in every theme."""
    for button in dialog.findChildren(QAbstractButton):
        if icon := _FILE_DIALOG_ICONS.get(button.objectName()):
            button.setIcon(QIcon(icon_pixmap(icon, look.colors["text"], 16, dialog.devicePixelRatio())))
