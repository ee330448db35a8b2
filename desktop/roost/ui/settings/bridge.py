"""The settings of the VS Code bridge."""

from PySide6.QtWidgets import QWidget

from roost.model.editors import listed
from roost.model.operations.editing import InstallBridge
from roost.model.settings import Settings
from roost.ui.link import Link
from roost.ui.settings.tick import Change, SettingTick
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import note

_SHARED = "Its folder, the names of its open and unsaved files, and the selected range. Never a file's text."


class BridgeSettings(QWidget):
    def __init__(self, link: Link, change: Change) -> None:
        super().__init__()
        self._link = link
        self._install = Button("Install extension", lambda: link.do(self._run_installer()), icon="plus")
        self._state = note()
        self._context = SettingTick("Tell agents what the editor shows", "editor_context", change)
        installing = column(row(self._install, STRETCH), self._state, spacing=6)
        sharing = column(row(self._context, STRETCH), note(_SHARED), spacing=6)
        self.setLayout(column(installing, sharing, spacing=16))
        link.editors_changed.connect(self._show_windows)
        self._show_windows()

    def follow(self, settings: Settings) -> None:
        self._context.follow(settings)

    def _show_windows(self) -> None:
        names = listed([*dict.fromkeys(window.name for window in self._link.editors)])
        absent = "No editor is connected. The extension works in VS Code, Cursor and VSCodium."
        self._state.setText(f"Connected: {names}." if names else absent)

    async def _run_installer(self) -> None:
        self._install.setEnabled(False)
        self._state.setText("Installing…")
        try:
            said = await self._link.run(InstallBridge())
        finally:
            self._install.setEnabled(True)
            self._show_windows()
        self._state.setText(said)
