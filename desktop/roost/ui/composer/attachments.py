"""The files attached to the draft, as removable chips."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent, QImage, QImageWriter
from PySide6.QtWidgets import QFileDialog, QWidget

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.items import Attachment
from roost.model.operations.writing import Attach
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import cross
from roost.ui.widgets.chip import Chip, chip_rows
from roost.ui.widgets.dialogs import ask_paths
from roost.ui.widgets.layout import column, replace_contents

_CHIPS_IN_A_ROW = 4


class Attachments(QWidget):
    edited = Signal()

    def __init__(self, current: OpenChat) -> None:
        super().__init__()
        self.files: tuple[Attachment, ...] = ()
        self.busy = asyncio.Lock()  # held while snapshots are being taken
        self._current, self._link = current, current.link
        self._rows = column(spacing=4)
        self.setLayout(self._rows)
        self.hide()

    def set_files(self, files: Sequence[Attachment]) -> None:
        self.files = tuple(files)
        replace_contents(self._rows, *chip_rows([self._chip(file) for file in files], _CHIPS_IN_A_ROW))
        self.setVisible(bool(files))

    def browse(self) -> None:
        async def choose() -> None:
            mode = QFileDialog.FileMode.ExistingFiles
            await self._add(
                [Attach(path) for path in await ask_paths(self, "Attach files", mode, self._current.folder)]
            )

        self._link.do(choose())

    def can_take(self, data: QMimeData) -> bool:
        # Spreadsheets and word processors put a picture of the selection beside its text.
        is_picture = data.hasImage() and (data.hasUrls() or not data.text().strip())
        return is_picture or any(address.isLocalFile() for address in data.urls())

    def take(self, data: QMimeData) -> None:
        files = [Attach(address.toLocalFile()) for address in data.urls() if address.isLocalFile()]
        self._link.do(self._add(files or [Attach("Pasted image.png", _png(QImage(data.imageData())))]))

    def take_drops_on(self, page: QWidget) -> None:
        page.setAcceptDrops(True)
        page.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and self.can_take(event.mimeData())):
            return False
        if event.type() == QEvent.Type.Drop:  # a drag's entry and its moves are drop events too
            self.take(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have its source delete the file
        event.accept()
        return True

    async def _add(self, sources: Sequence[Attach]) -> None:
        key, refusals = self._current.key, []
        async with self.busy:
            for source in sources:
                if len(self.files) >= limits.ATTACHMENTS:
                    refusals.append(f"A message can have at most {limits.ATTACHMENTS} attachments.")
                    break
                try:
                    file = await self._link.run(replace(source, private=self._current.is_private))
                except RoostError as error:
                    refusals.append(error.problem.message)
                    continue
                if key != self._current.key:
                    raise RoostError(
                        f"{file.name} was not attached, since another chat was opened meanwhile."
                    )
                self._edit([*self.files, file])
        if refusals:
            raise RoostError(" ".join(refusals))

    def _edit(self, files: Sequence[Attachment]) -> None:
        self.set_files(files)
        self.edited.emit()

    def _remove(self, file: Attachment) -> None:
        self._edit([each for each in self.files if each != file])

    def _chip(self, file: Attachment) -> Chip:
        chip = Chip(cross(f"Remove {file.name}", partial(self._remove, file)))
        chip.show_as(
            file.name, "image" if file.is_image else "paperclip", f"{file.name}, {file.size:,} bytes"
        )
        return chip


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
