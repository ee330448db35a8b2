"""The log, and what Roost is made of."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QWidget

import roost
from roost.host.folders import Folders
from roost.model.errors import RoostError
from roost.ui.theme.fonts import code_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.dialogs import inform
from roost.ui.widgets.layout import STRETCH, row
from roost.ui.widgets.text import Label, Paragraph

_LOG_LINES = 300


def open_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


async def show_log(parent: QWidget, folders: Folders) -> None:
    try:
        text = await asyncio.to_thread(folders.log.read_text, "utf-8", "replace")
    except OSError as error:
        raise RoostError(f"The log {folders.log} cannot be read: {error.strerror}.") from error
    view = CodeView("Log", 22, code_font(12))
    view.show_text("\n".join(text.splitlines()[-_LOG_LINES:]))
    asyncio.get_running_loop().call_soon(view.moveCursor, QTextCursor.MoveOperation.End)  # once it has a size
    reveal = Button("Show folder", lambda: open_folder(folders.data), icon="folder-open")
    await inform(
        parent, "Log", row(Label(str(folders.log), code_font(12), "dim"), STRETCH, reveal), view, width=700
    )


async def show_about(parent: QWidget) -> None:
    credits = (
        f"Built on Qt {qVersion()} (LGPL). Advent Pro, Inter and JetBrains Mono are under the SIL Open Font "
        "License; the Lucide icons are under the ISC licence."
    )
    summary = Paragraph("Runs several coding agents at once, on this computer, with no telemetry.")
    await inform(parent, f"Roost {roost.__version__}", summary, Paragraph(credits, tone="dim"))
