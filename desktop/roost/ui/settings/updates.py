"""The version, and the check for a newer one."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

import roost
from roost.host.updates import latest_release
from roost.model.errors import RoostError
from roost.ui.link import Link
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import STRETCH, column, row
from roost.ui.widgets.text import Label, note


class Updates(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._address = QUrl()
        self._check = Button("Check for updates", lambda: link.do(self._run_check()), icon="refresh-cw")
        self._download = Button("Open download page", self._open, style="primary", icon="external-link")
        self._state = note("Roost checks only when you ask, and installs nothing.")
        buttons = row(self._check, self._download, STRETCH)
        self.setLayout(column(Label(f"Roost {roost.__version__}"), buttons, self._state, spacing=6))
        self._download.hide()

    async def _run_check(self) -> None:
        self._download.hide()
        self._check.setEnabled(False)
        self._state.setText("Checking…")
        try:
            self._state.setText(await self._outcome())
        except RoostError as error:
            self._state.setText(error.problem.message)
        finally:
            self._check.setEnabled(True)

    async def _outcome(self) -> str:
        if not (release := await latest_release()):
            return "This build has no release feed. Update it the way that you installed it."
        if not release.is_newer:
            return "Roost is up to date."
        self._address = QUrl(release.link)
        self._download.show()
        return f"Roost {release.version} is available from {self._address.host()}."

    def _open(self) -> None:
        if not QDesktopServices.openUrl(self._address):
            self._state.setText(f"No browser could be opened. The page is {self._address.toString()}")
