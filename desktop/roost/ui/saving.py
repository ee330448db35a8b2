"""Saving a text to a file that the user picks."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from roost.model.errors import RoostError
from roost.ui.widgets.dialogs import ask_paths


async def save_text(parent: QWidget, title: str, start: Path, read: Callable[[], Awaitable[str]]) -> None:
    for path in await ask_paths(parent, title, QFileDialog.FileMode.AnyFile, str(start)):
        try:
            await asyncio.to_thread(Path(path).write_text, await read(), "utf-8")
        except OSError as error:
            raise RoostError(f"{path} cannot be saved: {error.strerror}.") from error
