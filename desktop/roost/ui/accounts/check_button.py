"""The button that asks every agent how it is."""

from roost.model.operations.system import CheckAgents, ReadSettings
from roost.ui.link import Link
from roost.ui.widgets.button import Button


class CheckButton(Button):
    """It stays enabled while it works, since a disabled button loses the focus."""

    def __init__(self, link: Link, text: str) -> None:
        super().__init__(text, icon="refresh-cw")
        self._link, self._text = link, text
        self._checking = link.latest()
        self.clicked.connect(lambda: self.check(fully=True))

    def check(self, *, fully: bool) -> None:
        self._show("Checking…", "loader-circle")
        self._checking.start(self._check(fully))

    async def _check(self, fully: bool) -> None:
        try:
            await self._link.run(ReadSettings())
            await self._link.run(CheckAgents(fully=fully))
        finally:
            self._show(self._text, "refresh-cw")

    def _show(self, text: str, icon: str) -> None:
        self.icon_name = icon
        self.setText(text)
